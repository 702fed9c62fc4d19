package driver

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// Reason says why some of a package's earlier result was not reused. It is empty
// for what was.
type Reason string

// The reasons for analysing every file.
const (
	FirstVersion        Reason = "there is no earlier version"
	NoRecords           Reason = "the earlier version came from disk or did not compile"
	Indivisible         Reason = "it has cgo, or a file that speaks for another"
	SyntaxError         Reason = "a file does not parse"
	FrameChanged        Reason = "an import fails, or a file that is not built or not Go changed"
	FilesChanged        Reason = "a file has gone, or a new one's header speaks for the package"
	FactsInReach        Reason = "an import that came or went has facts on its methods' parameters"
	ImportChanged       Reason = "an import changed in more than its declarations' names can tell"
	OtherLinters        Reason = "the earlier version was analysed for other linters"
	HeaderChanged       Reason = "a file's header or dot import changed"
	BuiltInRedeclared   Reason = "a changed declaration has the name of a built-in"
	DeclarationBroken   Reason = "the edit broke a declaration"
	InitialisationCycle Reason = "variables' initialisers refer to each other"
	InstantiationCycle  Reason = "generics may instantiate each other without end"
	SharedInstance      Reason = "two files instantiate generics with one type literal"
	FactsLinked         Reason = "an analyzer with facts began or ceased to need other files"
	CallOrder           Reason = "facts depend on the order in which functions are visited"
)

// The reasons for analysing one file.
const (
	Rewritten      Reason = "its text changed"
	Doubtful       Reason = "it had a compile error"
	MentionsChange Reason = "it mentions something that changed"
	MindsImports   Reason = "it depends on which packages are imported"
	FixCaptured    Reason = "a fix there brings in a name that changed"
	UsesNewFacts   Reason = "it has or uses a function whose facts changed"
)

// The reasons for showing an analyzer the whole package.
const (
	WideScope      Reason = "its scope is the package"
	NoNotes        Reason = "it has no notes from the earlier version"
	HasLink        Reason = "some code takes it past its scope"
	MindsMakeup    Reason = "it minds a new file, or an import that came or went"
	RequiresLinked Reason = "it requires an analyzer that sees the whole package"
	NoIssues       Reason = "it has no result for the earlier version"
	SpansFiles     Reason = "an issue speaks of another file"
	AskedForWhole  Reason = "it found its notes to be of no use"
	SharesWork     Reason = "what it requires is built for the whole package anyway"
)

// Plan is the decision on how much of a package to analyse, with its reasons.
// Everything that it does not name is taken from an earlier version's result.
type Plan struct {
	Package *workspace.Package
	// Whole is why every file is analysed, whatever Files says.
	Whole Reason
	// Files has why each is analysed, in the order of the package's files.
	Files []Reason
	// Linked has the analyzers that see the whole package all the same.
	Linked map[*analysis.Analyzer]Reason
}

// reuses reports whether any file is left out.
func (p *Plan) reuses() bool { return p.Whole == "" && slices.Contains(p.Files, "") }

func (p *Plan) links(analyzer *analysis.Analyzer) bool { return p.Linked[analyzer] != "" }

// edited says of each file whether it is analysed.
func (p *Plan) edited() []bool {
	edited := make([]bool, len(p.Files))
	for i, reason := range p.Files {
		edited[i] = p.Whole != "" || reason != ""
	}
	return edited
}

// add has a file analysed. It keeps the first reason for that.
func (p *Plan) add(file int, reason Reason) { p.Files[file] = cmp.Or(p.Files[file], reason) }

// String gives the decision on one line.
func (p *Plan) String() string {
	if p.Whole != "" {
		return "every file, as " + string(p.Whole)
	}
	files, analyzers := map[Reason][]string{}, map[Reason][]string{}
	for i, reason := range p.Files {
		files[reason] = append(files[reason], baseName(p.Package.Files[i]))
	}
	for analyzer, reason := range p.Linked {
		analyzers[reason] = append(analyzers[reason], analyzer.Name)
	}
	text := fmt.Sprintf("%d of %d files", len(p.Files)-len(files[""]), len(p.Files)) + listByReason(files, "")
	if p.reuses() {
		text += listByReason(analyzers, "all files for ")
	}
	return text
}

func listByReason(names map[Reason][]string, lead string) (text string) {
	for _, reason := range slices.Sorted(maps.Keys(names)) {
		if reason != "" {
			slices.Sort(names[reason])
			text += fmt.Sprintf("; %s%s (%s)", lead, strings.Join(names[reason], " "), reason)
		}
	}
	return text
}
