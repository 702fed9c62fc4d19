package hook_test

import (
	"strings"
	"testing"
)

const fromFix = "brought about by hotlint's fixes, not by you"

// fixing starts a session with --fix, under a config of some linters and gofmt.
func (a *agent) fixing(linters, settings string) {
	a.write(".golangci.yml", "", "version: \"2\"\nlinters: {default: none, enable: ["+linters+"], settings: {"+settings+"}}\nformatters: {enable: [gofmt]}\n")
	a.flags = append(a.flags, "--fix")
	a.batching()
}

// blames checks which findings a text calls the agent's, and which the fixes'.
func (a *agent) blames(text string, agents, fixes []string) {
	a.t.Helper()
	own, others, _ := strings.Cut(text, fromFix)
	if got, want := marshal([][]string{listed(toldLine, own), listed(toldLine, others)}), marshal([][]string{agents, fixes}); got != want {
		a.t.Errorf("\n got %s\nwant %s\nin the text:\n%s", got, want, text)
	}
}

// gofmt aligns the fields, which takes the last one past the limit.
const (
	narrow   = "lll: {line-length: 50}"
	unpadded = "type Item struct {\n\tRecommendedRetailPrice int\n\tID int // as the catalogue gives it\n}\n\nfunc Price() {"
)

// indentedNotice deprecates nothing until gofmt has taken the indent away.
const indentedNotice = "//   Deprecated: use Price.\nfunc Total()"

var fixScenarios = map[string]func(a *agent){
	"a line that the formatter made long": func(a *agent) {
		a.fixing("errcheck, lll", narrow)
		text := a.edit("price.go", "func Price() {", unpadded+"\n\tsave()")
		a.blames(text, []string{"price.go:11 errcheck"}, []string{"price.go:7 lll"})
		a.hears(a.edit("price.go", "package shop\n", "package shop\n\n// moved\n"))
		a.hears(a.finish(false), "price.go:13 errcheck again")
		a.newTurn()
		a.hears(a.edit("price.go", "// price", "// "+strings.Repeat("long ", 10)+"line"), "price.go:14 lll")
	},
	"an import that a linter's fix added": func(a *agent) {
		a.fixing("depguard, perfsprint", "depguard: {rules: {main: {deny: [{pkg: strconv, desc: banned}]}}}")
		text := a.edit("label.go", "", "package shop\n\nimport \"fmt\"\n\nfunc Label(n int) string { return fmt.Sprintf(\"%d\", n) }\n")
		a.blames(text, nil, []string{a.at("label.go", `"strconv"`) + " depguard"})
		a.hears(a.finish(false))
	},
	"a function that the formatter made long": func(a *agent) {
		a.fixing("funlen", "funlen: {lines: 3, statements: -1}")
		a.blames(a.edit("price.go", "// price", "println(1); println(2); println(3); println(4)"), nil, []string{"price.go:5 funlen"})
		a.hears(a.finish(false))
	},
	"a finding that a compile error hid when the fix was made": func(a *agent) {
		a.fixing("errcheck", "")
		a.write(".golangci.yml", "[gofmt]", "[gofmt], settings: {gofmt: {rewrite-rules: [{pattern: Open(), replacement: save()}]}}")
		a.blames(a.edit("price.go", "// price", "Open()\n\tmissing()"), []string{"price.go:7 typecheck"}, nil)
		a.says(a.read("price.go"), "save()")
		a.blames(a.edit("price.go", "missing()", "defer save()"), []string{"price.go:7 errcheck"}, []string{"price.go:6 errcheck"})
		a.hears(a.finish(false), "price.go:7 errcheck again")
	},
	"an importer's finding, which only the stop sees": func(a *agent) {
		a.fixing("errcheck, staticcheck", "")
		a.blames(a.edit("shop.go", "func Total()", indentedNotice), nil, nil)
		a.says(a.read("shop.go"), "// Deprecated:")
		a.hears(a.edit("shop.go", "// open", "save()"), "shop.go:6 errcheck")
		text := a.finish(false)
		a.blames(text, nil, []string{"till/till.go:5 staticcheck"})
		a.hears(a.finish(false))
	},
	"the agent is not held back for one": func(a *agent) {
		a.fixing("staticcheck", "")
		a.edit("shop.go", "func Total()", indentedNotice)
		a.blames(a.textIn(a.send(a.payload(a.stop)), toUser), nil, []string{"till/till.go:5 staticcheck"})
	},
	"the agent's finding on a line that a fix rewrote stays the agent's": func(a *agent) {
		a.fixing("lll, misspell", narrow)
		a.blames(a.edit("price.go", "// price", "// we recieve the price from the catalogue every night"), []string{"price.go:6 lll"}, nil)
		a.hears(a.finish(false), "price.go:6 lll again")
	},
	"an old finding on a line that a fix rewrote stays old": func(a *agent) {
		a.write("price.go", "func Price() {", "var Sizes = [][]int{[]int{1, 2}, []int{3, 4}, []int{5, 6}, []int{7, 8}, []int{9}}\n\nfunc Price() {")
		a.fixing("lll", narrow)
		a.blames(a.edit("price.go", "// price", "// cost"), nil, nil)
		a.says(a.read("price.go"), "{{1, 2}")
		a.hears(a.finish(false))
	},
}

func TestFindingsOfFixesAreNotTheAgents(t *testing.T) { playAll(t, fixScenarios) }
