package adapt

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/nishanths/exhaustive/passes/enumerated"
	"golang.org/x/tools/go/analysis"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/driver"
)

// aroundExhaustive: it lists missing constants by their token.Pos. Those from export
// data have no columns, and their files come in no fixed order.
func aroundExhaustive(run runner, p *driver.Pass, pass *analysis.Pass) (any, error) {
	p.Amend = func(issue *api.Issue) {
		says, list, _ := strings.Cut(issue.Text, ": ")
		if says != "missing cases in expression switch" && says != "missing keys in map literal" || !strings.Contains(list, ".") {
			return
		}
		groups := strings.Split(list, ", ") // of the constants with one value
		places := placesOfEnum(pass, strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' || r == '|' }))
		bySource := func(a, b string) int {
			a, _, _ = strings.Cut(a, "|")
			b, _, _ = strings.Cut(b, "|")
			return cmp.Or(cmp.Compare(places[a].Filename, places[b].Filename), cmp.Compare(places[a].Line, places[b].Line), cmp.Compare(a, b))
		}
		for i, group := range groups {
			groups[i] = strings.Join(slices.SortedFunc(strings.SplitSeq(group, "|"), bySource), "|")
		}
		slices.SortFunc(groups, bySource)
		issue.Text = says + ": " + strings.Join(groups, ", ")
	}
	return run(p, pass)
}

// placesOfEnum returns where an imported enum that has some names declares its
// constants. Packages may share a name, so the first by path wins.
func placesOfEnum(pass *analysis.Pass, names []string) (found map[string]token.Position) {
	var foundIn string
	for enum, constants := range pass.ResultOf[enumerated.Analyzer].(enumerated.Result) {
		pkg := enum.Obj().Pkg()
		if !strings.HasPrefix(names[0], pkg.Name()+".") || found != nil && foundIn < pkg.Path() {
			continue
		}
		places := map[string]token.Position{}
		for _, constant := range constants {
			places[pkg.Name()+"."+constant.Name()] = pass.Fset.Position(constant.Pos())
		}
		if !slices.ContainsFunc(names, func(name string) bool { return places[name].Line == 0 }) {
			found, foundIn = places, pkg.Path()
		}
	}
	return found
}
