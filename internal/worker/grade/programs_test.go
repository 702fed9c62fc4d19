package grade_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/report"
	"github.com/hotlint/hotlint/internal/worker/grade"
	"github.com/hotlint/hotlint/test/testenv"
)

var seed = flag.Uint64("seed", 1, "the seed of the programs' inputs")

// program is one section of testdata/programs.txtar, which describes the format.
type program struct {
	verdict      string // safe, unsafe or flawed
	linter, rule string
	file, text   string
}

func (p program) String() string {
	return fmt.Sprintf("%s %s %s (%s)", p.verdict, p.linter, p.rule, p.file)
}

// TestPrograms fixes small programs on both sides of each guard, and compares
// what they print before and after for seeded inputs.
func TestPrograms(t *testing.T) {
	programs := readPrograms(t)
	dir, environ := writeModule(t, programs), testenv.Env(t)
	hotlint := func(args ...string) (fixed report.Fix) {
		out := testenv.Run(t, dir, environ, "", append(args, "--format", "json")...)
		if err := json.Unmarshal([]byte(out.Stdout), &fixed); err != nil || !fixed.Summary.Complete {
			t.Fatalf("hotlint %v did not check everything: %v\n%s%+v", args, err, out.Stderr, fixed.Skipped)
		}
		return fixed
	}
	run := func() []string {
		out := testenv.RunProgram(t, "go", dir, environ, "", "run", "-ldflags=-w", ".", fmt.Sprint(*seed))
		if out.Status != 0 {
			t.Fatal(out.Stderr)
		}
		return strings.Split(out.Stdout, "\n")
	}

	before, found := run(), hotlint("check")
	fixed := hotlint("fix")
	after := run()
	if len(before) != len(after) || len(before) < len(programs) {
		t.Fatalf("%d programs printed %d lines, and then %d", len(programs), len(before), len(after))
	}
	for i := range before {
		if before[i] != after[i] {
			t.Fatalf("the safe fixes changed the output:\n%s\n%s", before[i], after[i])
		}
	}

	for _, p := range programs {
		offered, left := p.grades(found.Report), p.grades(fixed.Report)
		text := testenv.ReadFile(t, filepath.Join(dir, p.file))
		switch safe := p.verdict == "safe"; {
		case len(offered) == 0:
			t.Errorf("%s has no finding:\n%s", p, p.text)
		case safe && (!slices.Contains(offered, api.Safe) || len(left) > 0 || text == p.text):
			t.Errorf("%s had %s, and still has %s:\n%s", p, offered, left, text)
		case !safe && (slices.Contains(offered, api.Safe) || text != p.text):
			t.Errorf("%s had %s, and became:\n%s", p, offered, text)
		case p.verdict == "unsafe" && !slices.Contains(offered, api.Unsafe):
			t.Errorf("%s has no fix:\n%s", p, text)
		}
	}

	rejected := hotlint("fix", "--unsafe").Rejected
	for _, p := range programs {
		refused := slices.ContainsFunc(rejected, func(r report.Rejection) bool {
			return strings.HasPrefix(r.At, p.file+":") && r.Code == p.rule && !strings.Contains(r.Reason, "compile")
		})
		if text := testenv.ReadFile(t, filepath.Join(dir, p.file)); p.verdict == "flawed" && (!refused || text != p.text) {
			t.Errorf("%s was not refused with --unsafe:\n%s", p, text)
		}
	}
}

func TestEachSafeRuleHasAProgram(t *testing.T) {
	programs := readPrograms(t)
	for _, rule := range grade.SafeRules() {
		if !slices.ContainsFunc(programs, func(p program) bool { return p.verdict == "safe" && [2]string{p.linter, p.rule} == rule }) {
			t.Errorf("no program gets a safe fix from %s", rule)
		}
	}
}

// grades returns those of the findings that a program is about.
func (p program) grades(r *report.Report) (grades []api.Grade) {
	for _, file := range r.Files {
		for _, d := range file.Diagnostics {
			if file.Path == p.file && d.Source == p.linter && d.Code == p.rule {
				grades = append(grades, d.Data.Fix)
			}
		}
	}
	return grades
}

var (
	importable = strings.Fields("bytes errors fmt image io/fs math net/http reflect regexp sort strconv strings time unicode/utf8")
	selector   = regexp.MustCompile(`\b([a-z0-9]+)\.[A-Z]`)
)

func readPrograms(t *testing.T) []program {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", "programs.txtar"))
	testenv.Check(t, err)
	var programs []program
	for i, section := range archive.Files {
		words := strings.Fields(section.Name)
		p := program{verdict: words[0], linter: words[1], rule: words[len(words)-1], file: fmt.Sprintf("%s-%d.go", words[1], i)}
		if !slices.Contains([]string{"safe", "unsafe", "flawed"}, p.verdict) {
			t.Fatalf("%s: no such verdict", p)
		}
		body, declarations, _ := strings.Cut(string(section.Data), "---\n")
		p.text = "package main\n\n"
		if !strings.HasPrefix(declarations, "import") {
			uses := selector.FindAllStringSubmatch(string(section.Data), -1)
			for _, pkg := range importable {
				if slices.ContainsFunc(uses, func(use []string) bool { return use[1] == path.Base(pkg) }) {
					p.text += fmt.Sprintf("import %q\n", pkg)
				}
			}
		}
		p.text += fmt.Sprintf("%s\nvar _ = add(%q, program%d)\n\nfunc program%[3]d(a, b int, p, q bool, s, t string, list []int) {\n%[4]s}\n",
			declarations, p.file, i, body)
		programs = append(programs, p)
	}
	return programs
}

// writeModule makes one package of the programs. Each linter looks only at its own.
func writeModule(t *testing.T, programs []program) string {
	t.Helper()
	dir := testenv.Module(t, testenv.ReadFile(t, filepath.Join("testdata", "module.txtar")))
	exclusions := map[string]string{}
	for _, p := range programs {
		testenv.WriteFile(t, filepath.Join(dir, p.file), p.text)
		exclusions[p.linter] = fmt.Sprintf("      - {linters: [%s], path-except: '^%[1]s-'}\n", p.linter)
	}
	config := filepath.Join(dir, ".golangci.yml")
	testenv.WriteFile(t, config, testenv.ReadFile(t, config)+strings.Join(slices.Sorted(maps.Values(exclusions)), ""))
	return dir
}
