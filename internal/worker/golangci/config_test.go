package golangci_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	stock "github.com/golangci/golangci-lint/v2/pkg/config"
	"github.com/golangci/golangci-lint/v2/pkg/fsutils"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/golangci"
	"github.com/hotlint/hotlint/internal/worker/golangci/catalog"
	"github.com/hotlint/hotlint/internal/worker/golangci/config"
	"github.com/hotlint/hotlint/internal/worker/golangci/filter"
	"github.com/hotlint/hotlint/internal/worker/golangci/format"
	"github.com/hotlint/hotlint/test/testenv"
)

func TestMain(m *testing.M) {
	fsutils.UseWdCache(false) // a worker has one directory; the tests have many
	os.Exit(m.Run())
}

const goMod = "-- go.mod --\nmodule example.com/shop\n\ngo 1.24\n"

const versionLine = "version: \"2\"\n"

// parts are the packages below this one, joined as in a worker.
type parts struct {
	*config.Loaded
	*catalog.Catalog
	*filter.Filter
	*format.Formatters
}

// loadFile writes a config into a module and loads it there.
func loadFile(t *testing.T, dir, name, text string) (*parts, error) {
	t.Helper()
	testenv.WriteFile(t, filepath.Join(dir, name), text)
	t.Chdir(dir)
	loaded, err := config.Load(t.Context(), api.Spec{Dir: dir, Config: filepath.Join(dir, name), ScratchDir: t.TempDir()})
	if err != nil {
		return nil, err
	}
	p := &parts{Loaded: loaded, Catalog: catalog.New(loaded)}
	p.Filter, err = filter.New(loaded, p.Catalog)
	p.Formatters = format.New(loaded, p.Filter)
	return p, err
}

// loadIn loads a v2 config, given without its version.
func loadIn(t *testing.T, dir, text string) *parts {
	t.Helper()
	s, err := loadFile(t, dir, ".golangci.yml", versionLine+text)
	testenv.Check(t, err)
	return s
}

func load(t *testing.T, text string) *parts {
	t.Helper()
	return loadIn(t, testenv.Module(t, goMod), text)
}

func choose(t *testing.T, s *parts, selection api.Selection) *config.Choice {
	t.Helper()
	choice, err := s.Select(selection)
	testenv.Check(t, err)
	return choice
}

func TestPrivateParts(t *testing.T) {
	if golangci.ConstructorLogger() == nil {
		t.Error("the constructors' logger has moved")
	}
	lines := fsutils.NewLineCache(fsutils.NewFileCache())
	for _, text := range []string{"first", "second"} {
		golangci.ServeOnly(lines, "unsaved.go", []byte(text))
		line, err := lines.GetLine("unsaved.go", 1)
		testenv.Check(t, err)
		testenv.Equal(t, "line", line, text)
	}
	testenv.Equal(t, "analyzer", golangci.AnalyzersOf(load(t, "").Linter("misspell").Linter)[0].Name, "misspell")
}

func TestFormatsAndEncodings(t *testing.T) {
	configs := map[string]string{
		"v2.yml":  "version: 2\nlinters:\n  default: none\n  enable: [godox]\n  settings:\n    godox:\n      keywords: [ÄNDERN]\n",
		"v2":      "version: '2'\nLinters: {default: none, enable: godox, settings: {godox: {keywords: [ÄNDERN]}}}\n",
		"v2.toml": "version = '2'\n[linters]\ndefault = 'none'\nenable = ['godox']\n[linters.settings.godox]\nkeywords = ['ÄNDERN']\n",
		"v2.json": `{"$schema": "x", "version": "2",` + "\n\t" + `"linters": {"default": "none", "enable": ["godox"], "settings": {"godox": {"keywords": ["ÄNDERN"]}}}}`,
		"v1.yaml": "linters:\n  disable-all: true\n  enable: [godox]\nlinters-settings:\n  godox:\n    keywords: [ÄNDERN]\n",
		"v1.toml": "[linters]\ndisable-all = true\nenable = ['godox']\n[linters-settings.godox]\nkeywords = ['ÄNDERN']\n",
		"v1.json": `{"linters": {"disable-all": true, "enable": ["godox"]},` + "\n" + `"linters-settings": {"godox": {"keywords": ["ÄNDERN"]}}}`,
	}
	for name, clean := range configs {
		t.Run(name, func(t *testing.T) {
			for _, text := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n")} {
				s, err := loadFile(t, testenv.Module(t, goMod), name, text)
				testenv.Check(t, err)
				testenv.Equal(t, "linters", choose(t, s, api.Selection{}).Run, []string{"godox"})
				testenv.Equal(t, "keywords", s.Config.Linters.Settings.Godox.Keywords, []string{"ÄNDERN"})
				testenv.Equal(t, "tests", s.Config.Run.AnalyzeTests, true)
				testenv.Equal(t, "notices", len(s.Notices), strings.Count(name, "v1"))
				listed, err := s.Linters()
				testenv.Check(t, err)
				testenv.Contains(t, listed.Source, "ÄNDERN")
			}
		})
	}
}

func TestUnknownKeys(t *testing.T) {
	s := load(t, "colour: true\nlinters: {exclusions: {rules: [{path: a, text: b, linter: c}]}}")
	testenv.Equal(t, "notices", s.Notices, []string{".golangci.yml: unknown keys: colour, linter under linters.exclusions.rules[0]"})
}

func TestEmptyConfigIsNotV1(t *testing.T) {
	s, err := loadFile(t, testenv.Module(t, goMod), "c.yml", "# to do\n")
	testenv.Check(t, err)
	testenv.Equal(t, "notices", s.Notices, []string{"c.yml: it sets nothing, so the defaults apply"})
	testenv.Equal(t, "presets", s.Config.Linters.Exclusions.Presets, nil)
}

func TestUnusableConfigs(t *testing.T) {
	for _, test := range []struct {
		name, text, want string
		line             int
	}{
		{"c.yml", "version: '2'\nlinters:\n\tdefault: none\n", "line 3", 3},
		{"c.yml", "version: '2'\nrun: {}\nrun: {}\n", "already defined", 3},
		{"c.json", "{\n\"version\": \"2\",\n}\n", "line 3", 3},
		{"c.toml", "version = '2'\n[linters\n", "line 2", 2},
		{"c.ini", "version = 2", "use .yml", 0},
		{"c.yml", "version: '3'", "version 3 is not supported", 0},
		{"c.yml", "linters: {default: all}", `add the line version: "2"`, 0},
		{"c.yml", "linters: {enable: {a: b}}", "v1 file that cannot be converted", 0},
		{"c.yml", "version: '2'\nlinters: {default: most}", "unknown group: most", 0},
		{"c.yml", "version: '2'\nlinters: {enable: [gofmt]}", "gofmt is a formatter", 0},
		{"c.yml", "version: '2'\nlinters: {exclusions: {paths: ['(']}}", "can't compile regexp", 0},
		{"c.yml", "version: '2'\nlinters: {exclusions: {rules: [{text: '(', path: x}]}}", "invalid text regex", 0},
		{"c.yml", "version: '2'\nformatters: {exclusions: {paths: ['(']}}", "formatters.exclusions.paths", 0},
		{"c.yml", "version: '2'\nrun: {tests: perhaps}", "run.tests", 0},
		{"c.yml", "version: '2'\nrun: {relative-path-mode: gitroot}", "git finds no repository", 0},
	} {
		t.Run(test.want, func(t *testing.T) {
			_, err := loadFile(t, testenv.Module(t, goMod), test.name, test.text)
			bad, ok := errors.AsType[*api.ConfigError](err)
			if !ok {
				t.Fatalf("got %v, want a config error", err)
			}
			testenv.Contains(t, bad.Message, test.want)
			testenv.Equal(t, "line", bad.Line, test.line)
		})
	}
}

func TestBadSettingsCostOneLinter(t *testing.T) {
	bad := map[string]string{
		"asasalint":       "{exclude: ['(']}",
		"exhaustruct":     "{include: ['(']}",
		"exhaustruct_v5":  "{ignore-patterns: ['(']}",
		"godoclint":       "{default: all, enable: [max-len]}",
		"gomoddirectives": "{toolchain-pattern: '('}",
		"gomodguard_v2":   "{blocked: [{module: x, version: never}]}",
		"lll":             "{line-length: long}",
		"misspell":        "{extra-words: [{typo: '', correction: x}]}",
		"staticcheck":     "{checks: [inherit]}",
		"wsl_v5":          "{enable: [nothing]}",
	}
	text := "formatters:\n  enable: [gci]\n  settings:\n    gci: {sections: [nothing]}\nlinters:\n  default: all\n  settings:\n"
	want := []string{"gci"}
	for name, settings := range bad {
		text += "    " + name + ": " + settings + "\n"
		want = append(want, name)
	}
	s := load(t, text+"    funlen: {lines: 7}\n")
	choice := choose(t, s, api.Selection{})
	var failed []string
	for _, skip := range choice.Skipped {
		testenv.Equal(t, "kind", skip.Kind, api.Failed)
		failed = append(failed, skip.Linters...)
	}
	slices.Sort(want)
	testenv.Equal(t, "failed", failed, want)
	testenv.Equal(t, "the rest", len(choice.Run), len(choice.Wanted)-len(want))
	testenv.Equal(t, "a good setting", s.Config.Linters.Settings.Funlen.Lines, 7)
	testenv.Equal(t, "the defaults", stock.NewDefault().Formatters.Settings.Gci.Sections, []string{"standard", "default"})
}

func TestGoVersion(t *testing.T) {
	for directives, want := range map[string]string{"go 1.21": "1.21", "go 1.22.3\ntoolchain go1.24rc1": "1.24"} {
		s := loadIn(t, testenv.Module(t, "-- go.mod --\nmodule m\n"+directives), "linters: {default: none, enable: [intrange]}")
		testenv.Equal(t, "version", s.Config.Run.Go, want)
		testenv.Equal(t, "intrange runs", len(choose(t, s, api.Selection{}).Run) == 1, want != "1.21")
	}
	_, err := loadFile(t, testenv.Module(t, "-- go.mod --\nmodule m\ngo 1.99"), "c.yml", versionLine)
	if _, blamesConfig := errors.AsType[*api.ConfigError](err); blamesConfig || !errors.Is(err, config.ErrGoTooNew) {
		t.Errorf("got %v", err)
	}
}

func TestRelativePathModes(t *testing.T) {
	root := testenv.Module(t, "-- mod/go.mod --\nmodule m\ngo 1.24\n")
	testenv.Git(t, root, os.Environ(), "init", "-q")
	for mode, want := range map[string]string{"": "mod/conf", "cfg": "mod/conf", "wd": "mod", "gomod": "mod", "gitroot": ""} {
		s, err := loadFile(t, filepath.Join(root, "mod"), "conf/c.yml", versionLine+"run: {relative-path-mode: '"+mode+"'}")
		testenv.Check(t, err)
		testenv.Equal(t, mode, s.Config.GetBasePath(), filepath.Join(root, want))
	}
}

func TestSelect(t *testing.T) {
	s := load(t, "linters: {default: none, enable: [errcheck, lll], disable: [godox]}\nformatters: {enable: [gofmt]}")
	for _, test := range []struct {
		selection   api.Selection
		run, wanted string
	}{
		{api.Selection{}, "errcheck gofmt lll", "errcheck gofmt lll"},
		{api.Selection{Enable: []string{"godox", "gci"}}, "errcheck gci godox gofmt lll", "errcheck gci godox gofmt lll"},
		{api.Selection{Enable: []string{"mnd"}, Disable: []string{"gofmt", "mnd"}}, "errcheck lll", "errcheck gofmt lll mnd"},
		{api.Selection{EnableOnly: []string{"mnd"}}, "mnd", "errcheck gofmt lll mnd"},
		{api.Selection{EnableOnly: []string{"typecheck"}}, "", "errcheck gofmt lll"},
	} {
		choice := choose(t, s, test.selection)
		testenv.Equal(t, "run", strings.Join(choice.Run, " "), test.run)
		testenv.Equal(t, "wanted", strings.Join(choice.Wanted, " "), test.wanted)
	}
	all := choose(t, s, api.Selection{Enable: []string{"all"}}).Run
	for name, want := range map[string]bool{"godox": true, "wsl_v5": true, "gofmt": true, "wsl": false, "gci": false} {
		testenv.Equal(t, name, slices.Contains(all, name), want)
	}
	for name, want := range map[string]string{"statikcheck": "staticcheck?", "gosimple": "staticcheck?", "zzz": "`hotlint linters`", "typecheck": "always reported"} {
		_, err := s.Select(api.Selection{Disable: []string{name}})
		usage, ok := errors.AsType[*api.UsageError](err)
		if !ok {
			t.Fatalf("%s: got %v, want a usage error", name, err)
		}
		testenv.Contains(t, usage.Message, want)
	}
}

func TestFormat(t *testing.T) {
	s := load(t, "formatters:\n  enable: [goimports]\n  settings: {gofmt: {rewrite-rules: [{pattern: 'interface{}', replacement: any}]}}\n"+
		"  exclusions: {paths: [legacy]}")
	const messy = "package p\nimport \"os\"\nvar  x interface{}\n"
	for _, test := range []struct {
		request api.FormatRequest
		want    string
	}{
		{api.FormatRequest{Path: "p.go"}, "package p\n\nvar x interface{}\n"},
		{api.FormatRequest{Path: "p.go", KeepImports: true}, "package p\n\nimport \"os\"\n\nvar x interface{}\n"},
		{api.FormatRequest{Path: "p.go", Selection: api.Selection{Enable: []string{"gofmt"}}}, "package p\n\nvar x any\n"},
		{api.FormatRequest{Path: "legacy.go", Selection: api.Selection{Enable: []string{"gofmt"}}}, messy},
	} {
		test.request.Path, test.request.Text = filepath.Join(s.Spec.Dir, test.request.Path), []byte(messy)
		out, err := s.Format(&test.request)
		testenv.Check(t, err)
		testenv.Equal(t, "text", string(out.Text), test.want)
	}
	out, err := s.Format(&api.FormatRequest{Path: filepath.Join(s.Spec.Dir, "p.go"), Text: []byte("// Code generated by x. DO NOT EDIT.\n" + messy)})
	testenv.Check(t, err)
	testenv.Equal(t, "formatters of a generated file", out.Formatters, nil)
}
