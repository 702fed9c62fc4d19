package parity

import (
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/hotlint/hotlint/test/testenv"
)

// TestLinterFiles checks each of golangci-lint's linter test files in a module
// of its own, first as an overlay on other text and then saved.
func TestLinterFiles(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(testenv.ModuleDir(t, golangciLint), "pkg/golinters/*/testdata/*.go"))
	testenv.Check(t, err)
	if len(paths) < 340 {
		t.Fatalf("found only %d test files", len(paths))
	}
	environ := testenv.Env(t)
	for _, path := range paths {
		linter, name := filepath.Base(filepath.Dir(filepath.Dir(path))), filepath.Base(path)
		t.Run(linter+"/"+name, func(t *testing.T) {
			t.Parallel()
			file := testFile{path: path, text: testenv.ReadFile(t, path)}
			dir := file.newModule(t)
			want := oracle(t, dir, environ, file.oracleTarget())
			if clean := file.directive("expected_exitcode") == "0"; clean != (len(want) == 0) && !file.ignored() {
				t.Fatalf("golangci-lint has %d findings, which is not what the file expects", len(want))
			}

			// The overlay has a name of its own, or the worker would answer for the
			// saved file from memory.
			draft := "draft" + name
			testenv.Check(t, os.Remove(filepath.Join(dir, name)))
			testenv.WriteFile(t, filepath.Join(dir, draft), file.decoy(t))
			overlay := check(t, dir, environ, file.text, "--stdin-path", draft)
			for i, line := range overlay {
				overlay[i] = strings.ReplaceAll(line, draft, name)
			}
			slices.Sort(overlay)

			testenv.Check(t, os.Remove(filepath.Join(dir, draft)))
			testenv.WriteFile(t, filepath.Join(dir, name), file.text)
			saved := check(t, dir, environ, "", name)

			// golangci-lint misses compile errors when no linter needs types.
			if slices.ContainsFunc(saved, isCompileError) && !compiles(t, dir, environ) {
				for _, line := range saved {
					if isCompileError(line) {
						want = append(want, line)
					}
				}
				slices.Sort(want)
			}
			compare(t, "overlay", overlay, want)
			compare(t, "saved", saved, want)
		})
	}
}

func isCompileError(finding string) bool { return strings.HasSuffix(finding, " (typecheck)") }

func compiles(t *testing.T, dir string, environ []string) bool {
	return testenv.RunProgram(t, "go", dir, environ, "", "test", "-c", "-vet=off", "-o", os.DevNull).Status == 0
}

type testFile struct{ path, text string }

// directive returns the value of one of the file's //golangcitest: comments.
func (f testFile) directive(name string) string {
	_, rest, _ := strings.Cut(f.text, "//golangcitest:"+name+" ")
	value, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(value)
}

// ignored is true of the files that golangci-lint's own tests leave out, so
// their expectations do not hold. It checks such a file only if it is named.
func (f testFile) ignored() bool { return strings.Contains(f.text, "//go:build ignore\n") }

func (f testFile) oracleTarget() string {
	if f.ignored() {
		return filepath.Base(f.path)
	}
	return "."
}

var thirdPartyImport = regexp.MustCompile(`"(github\.com|golang\.org)/`)

func (f testFile) newModule(t *testing.T) string {
	dir := testenv.TempDir(t)
	config := f.config(t)
	testenv.WriteFile(t, filepath.Join(dir, ".golangci.yml"), config)
	testenv.WriteFile(t, filepath.Join(dir, filepath.Base(f.path)), f.text)
	testenv.WriteFile(t, filepath.Join(dir, "go.mod"), "module example.com/testdata\n\ngo 1.26.0\n")
	usesRules := strings.Contains(config, "/ruleguard/")
	if usesRules {
		testenv.Check(t, os.CopyFS(filepath.Join(dir, "ruleguard"), os.DirFS(filepath.Join(filepath.Dir(f.path), "ruleguard"))))
	}
	if usesRules || thirdPartyImport.MatchString(f.text) && !strings.Contains(f.text, golangciLint+"/internal/") {
		// hotlint's own requirements are golangci-lint's, and are at hand.
		for _, name := range []string{"go.mod", "go.sum"} {
			testenv.WriteFile(t, filepath.Join(dir, name), testenv.ReadFile(t, filepath.Join(testenv.Root(), name)))
		}
		testenv.Go(t, dir, "mod", "edit", "-module=example.com/testdata")
		testenv.Go(t, dir, "list", "-mod=mod", "-deps", "-test", f.oracleTarget())
	}
	return dir
}

// config is the one that the file names, with only the linters on that it and
// the file's arguments enable.
func (f testFile) config(t *testing.T) string {
	var config struct {
		Version string
		Linters struct {
			Default string
			Enable  []string
			Rest    map[string]yaml.Node `yaml:",inline"`
		}
		Rest map[string]yaml.Node `yaml:",inline"`
	}
	if name := f.directive("config_path"); name != "" {
		text := testenv.ReadFile(t, filepath.Join(filepath.Dir(f.path), filepath.Base(name)))
		testenv.Check(t, yaml.Unmarshal([]byte(text), &config))
	}
	config.Version, config.Linters.Default = "2", "none"
	for arg := range strings.FieldsSeq(f.directive("args")) {
		linter, ok := strings.CutPrefix(arg, "-E")
		if !ok {
			t.Fatalf("unknown argument %s", arg)
		}
		if !slices.Contains(config.Linters.Enable, linter) {
			config.Linters.Enable = append(config.Linters.Enable, linter)
		}
	}
	text, err := yaml.Marshal(&config)
	testenv.Check(t, err)
	return string(text)
}

// decoy is what the disk holds under the overlay. Whatever reads it finds other
// offsets, no declarations, and two reasons to drop every finding. It keeps the
// imports because an overlay may not change a cgo preamble.
func (f testFile) decoy(t *testing.T) string {
	file, err := parser.ParseFile(token.NewFileSet(), f.path, f.text, parser.ImportsOnly)
	testenv.Check(t, err)
	head := f.text[:file.End()-file.FileStart]
	clause := file.Package - file.FileStart
	return "// Code generated by nothing. DO NOT EDIT.\n\n" + head[:clause] + "//nolint:all // a decoy\n" + head[clause:] + "\n"
}
