package main

import (
	"context"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hotlint/hotlint/test/testenv"
)

// An upgrade of a dependency may rename a subject's file or function.
func TestEditsFitEverySubject(t *testing.T) {
	for _, sub := range subjects {
		t.Run(sub.name, func(t *testing.T) {
			text := shape{functions: 1}.source(editedPackage, 0)
			if strings.Contains(sub.module, "/") {
				text = testenv.ReadFile(t, filepath.Join(testenv.ModuleDir(t, sub.module), sub.file))
			}
			if !strings.Contains(text, "\t\"fmt\"\n") {
				t.Fatalf("%s does not import fmt", sub.file)
			}
			s := &site{subject: sub, root: t.TempDir()}
			testenv.WriteFile(t, s.path(), text)
			proofs := map[string]bool{}
			for i, edit := range []edit{editBody, editBody, addDeclaration, changeSignature, changeSignature, addImport, addFile, addFixable} {
				c, err := edit(t.Context(), s)
				testenv.Check(t, err)
				testenv.Check(t, c.save())
				_, err = parser.ParseFile(token.NewFileSet(), c.path, nil, parser.SkipObjectResolution)
				testenv.Check(t, err)
				if proofs[c.proof] || strings.Count(c.after, "\n") <= strings.Count(c.before, "\n") {
					t.Errorf("edit %d repeats a finding or adds no line", i)
				}
				proofs[c.proof] = true
			}
			if n := strings.Count(testenv.ReadFile(t, s.path()), "_ ...struct"); n != 1 {
				t.Errorf("two changes of signature left %d variadic parameters", n)
			}
		})
	}
}

func TestStaleAnswerFails(t *testing.T) {
	s := &site{subject: generated("small", shape{packages: 1}), root: t.TempDir()}
	testenv.Check(t, shape{packages: 1, files: 1, functions: 1}.write(s.root))
	var first string
	stale := &side{edit: editBody, program: os.DevNull, ask: func(_ context.Context, c *change) (answer, error) {
		if first == "" {
			first = c.proof
		}
		return answer{text: first}, nil
	}}
	testenv.Check(t, stale.measure(t.Context(), s))
	if err := stale.measure(t.Context(), s); err == nil {
		t.Error("the answer to an earlier edit was accepted")
	}
}

func TestTargets(t *testing.T) {
	const ms = time.Millisecond
	rows := []row{ // 8× and 50×, whose geometric mean is 20×
		{ours: sample{time: 100 * ms}, theirs: sample{time: 800 * ms}},
		{ours: sample{time: 20 * ms}, theirs: sample{time: 1000 * ms}},
	}
	slower := []row{{ours: sample{time: 100 * ms}, theirs: sample{time: 60 * ms}}}
	for _, c := range []struct {
		target target
		rows   []row
		want   string
	}{
		{target{mean: 19}, rows, "mean 19×: met"},
		{target{mean: 21}, rows, "mean 21×: **missed**"},
		{target{mean: 19, each: 10}, rows, "mean 19×, each 10×: **missed**"},
		{target{mean: 19, tenth: 7}, rows, "mean 19×, slowest tenth 7×: met"},
		{target{mean: 19, tenth: 9}, rows, "mean 19×, slowest tenth 9×: **missed**"},
		{target{slack: 50 * ms}, slower, "each within 50 ms: met"},
		{target{slack: 30 * ms}, slower, "each within 30 ms: **missed**"},
	} {
		if got := c.target.judge(c.rows); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestSlowestTenth(t *testing.T) {
	var rows []row
	for speed := time.Duration(20); speed > 0; speed-- {
		rows = append(rows, row{ours: sample{time: time.Second}, theirs: sample{time: speed * speed * time.Second}})
	}
	testenv.Equal(t, "the mean of 1× and 4×", times(mean(slowestTenth(rows)).speed()), "2.0×")
}

func TestOtherFindingsFail(t *testing.T) {
	const a, b = "a.go:1:2: one (govet)\n\tcode\n", "b.go:3: two (lll)\n"
	testenv.Check(t, sameFindings(a+b, b+a+"2 issues:\n"))
	for _, ours := range []string{a, a + b + b} {
		if sameFindings(ours, a+b) == nil {
			t.Errorf("%q was accepted", ours)
		}
	}
}

func TestMemoryGrowth(t *testing.T) {
	for _, c := range []struct {
		name  string
		size  func(edit int64) int64
		level bool
	}{
		{"rises, then swings", func(edit int64) int64 { return min(edit*10, 200) + edit%7*5 }, true},
		{"leaks", func(edit int64) int64 { return 200 + edit }, false},
		{"not measured", func(int64) int64 { return 0 }, false},
	} {
		samples := make([]sample, 100)
		for i := range samples {
			samples[i].all = c.size(int64(i))
		}
		if _, err := memoryGrowth(samples); (err == nil) != c.level {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
}
