package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-critic/go-critic/checkers/rulesdata"
	critic "github.com/go-critic/go-critic/linter"
	schemas "github.com/golangci/golangci-lint/v2/jsonschema"
	stock "github.com/golangci/golangci-lint/v2/pkg/config"
	"github.com/golangci/golangci-lint/v2/pkg/golinters/govet"
	"github.com/golangci/golangci-lint/v2/pkg/golinters/iface"
	revive "github.com/mgechev/revive/config"
	"github.com/mgechev/revive/lint"
	"github.com/securego/gosec/v2/analyzers"
	"github.com/securego/gosec/v2/issue"
	"github.com/securego/gosec/v2/rules"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/modernize"
	"honnef.co/go/tools/quickfix"
	"honnef.co/go/tools/simple"
	"honnef.co/go/tools/staticcheck"
	"honnef.co/go/tools/stylecheck"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/golangci"
	"github.com/hotlint/hotlint/internal/worker/golangci/config"
)

// rule is one of a linter's checks, with the documentation that it ships.
type rule struct {
	code string
	text string // Markdown; empty if none is compiled in
	url  string
	on   bool // by the linter's settings, whether or not the linter is on
}

// ruleSources lists the linters that start each message with a rule's name.
var ruleSources = map[string]func(*Catalog) []rule{
	"clickhouselint": func(c *Catalog) []rule { return c.analyzerRules("clickhouselint", c.analyzers("clickhouselint")) },
	"gocritic":       (*Catalog).gocriticRules,
	"gosec":          (*Catalog).gosecRules,
	"govet": func(c *Catalog) []rule {
		return c.analyzerRules("govet", golangci.AnalyzersOf(govet.New(&stock.GovetSettings{EnableAll: true})))
	},
	"iface": func(c *Catalog) []rule {
		all := schemaList("iface-analyzers", "enum")
		return c.analyzerRules("iface", golangci.AnalyzersOf(iface.New(&stock.IfaceSettings{Enable: all})))
	},
	"modernize":   func(c *Catalog) []rule { return c.analyzerRules("modernize", modernize.Suite) },
	"perfsprint":  (*Catalog).perfsprintRules,
	"revive":      (*Catalog).reviveRules,
	"staticcheck": (*Catalog).staticcheckRules,
	"testifylint": (*Catalog).testifylintRules,
}

// rulesOf returns a linter's rules, by code.
func (c *Catalog) rulesOf(name string) []rule {
	if list := c.ruleLists[name]; list != nil {
		return list()
	}
	return nil
}

// rulePrefix matches the rule's name at the start of a message.
var rulePrefix = regexp.MustCompile(`^([A-Za-z][\w-]*): `)

// CodeOf returns the rule behind an issue, or the linter if it has no rules.
func CodeOf(issue *api.Issue) string {
	if ruleSources[issue.Linter] != nil {
		if match := rulePrefix.FindStringSubmatch(issue.Text); match != nil {
			return match[1]
		}
	}
	return issue.Linter
}

// URL returns the page of a rule, or else the one that its analyzer offered, if any,
// or else that of its linter.
func (c *Catalog) URL(name, code, offered string) string {
	for _, r := range c.rulesOf(name) {
		if r.code == code && r.url != "" {
			return r.url
		}
	}
	return cmp.Or(offered, "https://golangci-lint.run/docs/"+golangci.SectionOf(name)+"/configuration/#"+name)
}

func (c *Catalog) analyzers(name string) []*analysis.Analyzer {
	return golangci.AnalyzersOf(c.config.Linter(name).Linter)
}

func (c *Catalog) runsAnalyzer(name, analyzer string) bool {
	return slices.ContainsFunc(c.analyzers(name), func(a *analysis.Analyzer) bool { return a.Name == analyzer })
}

func (c *Catalog) analyzerRules(name string, all []*analysis.Analyzer) (list []rule) {
	for _, a := range all {
		list = append(list, rule{a.Name, a.Doc, a.URL, c.runsAnalyzer(name, a.Name)})
	}
	return list
}

func (c *Catalog) staticcheckRules() (list []rule) {
	for _, check := range slices.Concat(staticcheck.Analyzers, stylecheck.Analyzers, simple.Analyzers, quickfix.Analyzers) {
		a := check.Analyzer
		list = append(list, rule{a.Name, check.Doc.Compile().FormatMarkdown(false), a.URL, c.runsAnalyzer("staticcheck", a.Name)})
	}
	return list
}

func (c *Catalog) gocriticRules() (list []rule) {
	checks := slices.Clone(config.GocriticChecks())
	// Registering these takes a second and can be done only once; their text is at hand.
	for _, group := range rulesdata.PrecompiledRules.RuleGroups {
		checks = append(checks, &critic.CheckerInfo{
			Name: group.Name, Tags: group.DocTags, Summary: group.DocSummary,
			Before: group.DocBefore, After: group.DocAfter, Note: group.DocNote,
		})
	}
	settings := &c.config.Config.Linters.Settings.Gocritic
	for _, check := range checks {
		text := paragraphs(check.Summary, check.Details,
			fenced("Before:", check.Before), fenced("After:", check.After),
			check.Note, "Tags: "+strings.Join(check.Tags, ", "))
		for _, name := range slices.Sorted(maps.Keys(check.Params)) {
			text = paragraphs(text, fmt.Sprintf("Setting `%s`: %s", name, check.Params[name].Usage))
		}
		list = append(list, rule{check.Name, text, "https://go-critic.com/overview.html#" + strings.ToLower(check.Name), config.RunsCheck(settings, check)})
	}
	return list
}

func (c *Catalog) gosecRules() (list []rule) {
	descriptions := map[string]string{}
	for id, definition := range rules.Generate(false).Rules {
		descriptions[id] = definition.Description
	}
	for id, definition := range analyzers.Generate(false).Analyzers {
		descriptions[id] = definition.Description
	}
	settings := &c.config.Config.Linters.Settings.Gosec
	for id, text := range descriptions {
		url := "https://github.com/securego/gosec/blob/master/RULES.md"
		if weakness := issue.GetCweByRule(id); weakness != nil {
			text = paragraphs(text, weakness.SprintID()+": "+weakness.Name, weakness.Description)
			url = weakness.SprintURL()
		}
		on := (len(settings.Includes) == 0 || slices.Contains(settings.Includes, id)) && !slices.Contains(settings.Excludes, id)
		list = append(list, rule{id, text, url, on})
	}
	return list
}

func (c *Catalog) reviveRules() (list []rule) {
	settings := &c.config.Config.Linters.Settings.Revive
	on := map[string]bool{}
	defaults := settings.EnableDefaultRules || reflect.DeepEqual(*settings, stock.ReviveSettings{Go: settings.Go})
	for _, r := range revive.AllRules() {
		on[r.Name()] = settings.EnableAllRules ||
			defaults && slices.ContainsFunc(revive.DefaultRules(), func(d lint.Rule) bool { return d.Name() == r.Name() })
	}
	for _, r := range settings.Rules {
		if _, known := on[r.Name]; known {
			on[r.Name] = !r.Disabled
		}
	}
	for name := range on {
		list = append(list, rule{code: name, url: "https://revive.run/r#" + name, on: on[name]})
	}
	for _, name := range []string{"specify-disable-reason", "specify-disable-rule"} {
		asked := slices.ContainsFunc(settings.Directives, func(d stock.ReviveDirective) bool { return d.Name == name })
		list = append(list, rule{code: name, on: asked})
	}
	return list
}

func (c *Catalog) testifylintRules() (list []rule) {
	settings := &c.config.Config.Linters.Settings.Testifylint
	enable := []string{"settings", "definitions", "testifylintSettings", "properties", "enable"}
	standard := schemaList(append(enable, "default")...)
	for _, name := range schemaList(append(enable, "items", "enum")...) {
		on := settings.EnableAll || !settings.DisableAll && slices.Contains(standard, name) || slices.Contains(settings.EnabledCheckers, name)
		list = append(list, rule{
			code: name, url: "https://github.com/Antonboom/testifylint#" + name,
			on: on && !slices.Contains(settings.DisabledCheckers, name),
		})
	}
	return list
}

func (c *Catalog) perfsprintRules() []rule {
	settings := &c.config.Config.Linters.Settings.PerfSprint
	return []rule{
		{code: "bool-format", on: settings.BoolFormat},
		{code: "concat-loop", on: settings.ConcatLoop},
		{code: "error-format", on: settings.ErrorFormat},
		{code: "hex-format", on: settings.HexFormat},
		{code: "integer-format", on: settings.IntegerFormat},
		{code: "string-format", on: settings.StringFormat},
	}
}

var schemaDefinitions = sync.OnceValue(func() map[string]any {
	schema, err := schemas.NewEmbedLoader().Load("file://" + schemas.NextSchema)
	if err != nil {
		panic(err) // the file is compiled in
	}
	return schema.(map[string]any)["definitions"].(map[string]any)
})

// schemaList returns a list of names from the definitions in golangci-lint's JSON schema.
func schemaList(keys ...string) (names []string) {
	last := len(keys) - 1
	list, _ := config.Descend(schemaDefinitions(), keys[:last]...)[keys[last]].([]any)
	for _, name := range list {
		names = append(names, fmt.Sprint(name))
	}
	return names
}

// paragraphs joins the parts that are not blank.
func paragraphs(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part = strings.TrimSpace(part); part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, "\n\n")
}

func fenced(title, code string) string {
	if code = strings.TrimSpace(code); code == "" {
		return ""
	}
	return title + "\n\n```go\n" + code + "\n```"
}
