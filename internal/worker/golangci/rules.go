package golangci

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/go-critic/go-critic/checkers/rulesdata"
	critic "github.com/go-critic/go-critic/linter"
	schemas "github.com/golangci/golangci-lint/v2/jsonschema"
	"github.com/golangci/golangci-lint/v2/pkg/config"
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
)

// rule is one of a linter's checks, with the documentation that it ships.
type rule struct {
	code string
	text string // Markdown; empty if none is compiled in
	url  string
	on   bool // by the linter's settings, whether or not the linter is on
}

// ruleSources lists the linters that start each message with a rule's name.
var ruleSources = map[string]func(*Setup) []rule{
	"clickhouselint": func(s *Setup) []rule { return s.analyzerRules("clickhouselint", s.analyzers("clickhouselint")) },
	"gocritic":       (*Setup).gocriticRules,
	"gosec":          (*Setup).gosecRules,
	"govet": func(s *Setup) []rule {
		return s.analyzerRules("govet", analyzersOf(govet.New(&config.GovetSettings{EnableAll: true})))
	},
	"iface": func(s *Setup) []rule {
		all := schemaList("iface-analyzers", "enum")
		return s.analyzerRules("iface", analyzersOf(iface.New(&config.IfaceSettings{Enable: all})))
	},
	"modernize":   func(s *Setup) []rule { return s.analyzerRules("modernize", modernize.Suite) },
	"perfsprint":  (*Setup).perfsprintRules,
	"revive":      (*Setup).reviveRules,
	"staticcheck": (*Setup).staticcheckRules,
	"testifylint": (*Setup).testifylintRules,
}

// indexRules prepares each linter's list of rules to be made when first needed.
func (s *Setup) indexRules() {
	builtInChecks()
	s.ruleLists = map[string]func() []rule{}
	for name, list := range ruleSources {
		s.ruleLists[name] = sync.OnceValue(func() []rule {
			return slices.SortedFunc(slices.Values(list(s)), func(a, b rule) int { return strings.Compare(a.code, b.code) })
		})
	}
}

// rulesOf returns a linter's rules, by code.
func (s *Setup) rulesOf(name string) []rule {
	if list := s.ruleLists[name]; list != nil {
		return list()
	}
	return nil
}

// url returns the page of a rule, or else of its linter.
func (s *Setup) url(name, code string) string {
	for _, r := range s.rulesOf(name) {
		if r.code == code && r.url != "" {
			return r.url
		}
	}
	return "https://golangci-lint.run/docs/" + sectionOf(name) + "/configuration/#" + name
}

func (s *Setup) analyzers(name string) []*analysis.Analyzer {
	return analyzersOf(s.Linter(name).Linter)
}

func (s *Setup) runsAnalyzer(name, analyzer string) bool {
	return slices.ContainsFunc(s.analyzers(name), func(a *analysis.Analyzer) bool { return a.Name == analyzer })
}

func (s *Setup) analyzerRules(name string, all []*analysis.Analyzer) (list []rule) {
	for _, a := range all {
		list = append(list, rule{a.Name, a.Doc, a.URL, s.runsAnalyzer(name, a.Name)})
	}
	return list
}

func (s *Setup) staticcheckRules() (list []rule) {
	for _, check := range slices.Concat(staticcheck.Analyzers, stylecheck.Analyzers, simple.Analyzers, quickfix.Analyzers) {
		a := check.Analyzer
		list = append(list, rule{a.Name, check.Doc.Compile().FormatMarkdown(false), a.URL, s.runsAnalyzer("staticcheck", a.Name)})
	}
	return list
}

// builtInChecks copies gocritic's registry. Load calls it before gocritic's
// set-up can write there.
var builtInChecks = sync.OnceValue(func() []*critic.CheckerInfo {
	return slices.DeleteFunc(critic.GetCheckersInfo(), func(check *critic.CheckerInfo) bool { return check.EmbeddedRuleguard })
})

func (s *Setup) gocriticRules() (list []rule) {
	checks := slices.Clone(builtInChecks())
	// Registering these takes a second and can be done only once; their text is at hand.
	for _, group := range rulesdata.PrecompiledRules.RuleGroups {
		checks = append(checks, &critic.CheckerInfo{
			Name: group.Name, Tags: group.DocTags, Summary: group.DocSummary,
			Before: group.DocBefore, After: group.DocAfter, Note: group.DocNote,
		})
	}
	settings := &s.Config.Linters.Settings.Gocritic
	for _, check := range checks {
		text := paragraphs(check.Summary, check.Details,
			fenced("Before:", check.Before), fenced("After:", check.After),
			check.Note, "Tags: "+strings.Join(check.Tags, ", "))
		for _, name := range slices.Sorted(maps.Keys(check.Params)) {
			text = paragraphs(text, fmt.Sprintf("Setting `%s`: %s", name, check.Params[name].Usage))
		}
		list = append(list, rule{check.Name, text, "https://go-critic.com/overview.html#" + strings.ToLower(check.Name), runsCheck(settings, check)})
	}
	return list
}

func runsCheck(settings *config.GoCriticSettings, check *critic.CheckerInfo) bool {
	tagged := func(tags ...string) bool { return slices.ContainsFunc(tags, check.HasTag) }
	standard := !tagged(critic.ExperimentalTag, critic.OpinionatedTag, critic.PerformanceTag, critic.SecurityTag)
	on := !settings.DisableAll && (settings.EnableAll || standard) ||
		tagged(settings.EnabledTags...) || slices.Contains(settings.EnabledChecks, check.Name)
	off := tagged(settings.DisabledTags...) || slices.Contains(settings.DisabledChecks, check.Name)
	return on && !off
}

func (s *Setup) gosecRules() (list []rule) {
	descriptions := map[string]string{}
	for id, definition := range rules.Generate(false).Rules {
		descriptions[id] = definition.Description
	}
	for id, definition := range analyzers.Generate(false).Analyzers {
		descriptions[id] = definition.Description
	}
	settings := &s.Config.Linters.Settings.Gosec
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

func (s *Setup) reviveRules() (list []rule) {
	settings := &s.Config.Linters.Settings.Revive
	on := map[string]bool{}
	defaults := settings.EnableDefaultRules || reflect.DeepEqual(*settings, config.ReviveSettings{Go: settings.Go})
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
		asked := slices.ContainsFunc(settings.Directives, func(d config.ReviveDirective) bool { return d.Name == name })
		list = append(list, rule{code: name, on: asked})
	}
	return list
}

func (s *Setup) testifylintRules() (list []rule) {
	settings := &s.Config.Linters.Settings.Testifylint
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

func (s *Setup) perfsprintRules() []rule {
	settings := &s.Config.Linters.Settings.PerfSprint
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
	list, _ := descend(schemaDefinitions(), keys[:last]...)[keys[last]].([]any)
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
