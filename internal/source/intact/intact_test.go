package intact

import (
	"bytes"
	"fmt"
	"go/format"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestKeep(t *testing.T) {
	const clause = "package p\n\n"
	for _, c := range []struct{ name, before, after, want, does string }{
		{name: "spacing", before: "var a=1 //nolint:mnd\n", after: "var a = 1 //nolint:mnd\n"},
		{name: "wrapped prose", before: "// one two\nvar a int\n", after: "// one\n// two\nvar a int\n"},
		{name: "aligned tag", before: "type T struct {\n\tA int `b:\"1\" c:\"2\"`\n}\n", after: "type T struct {\n\tA int `c:\"2\"  b:\"1\"`\n}\n"},
		{
			name: "lost prose", does: "delete the comment",
			before: "var a=1\nvar b int // why\n", after: "var a = 1\nvar b int\n", want: "var a = 1\nvar b int // why\n",
		},
		{
			name: "directive left behind by its code", does: "change the code that goes with the comment",
			before: "var a = f(b, c) //nolint:mnd\n", after: "var a = f(\n\tb,\n\tc,\n) //nolint:mnd\n", want: "var a = f(b, c) //nolint:mnd\n",
		},
		{
			name: "prose wrapped into a marker", does: "make a directive of the comment",
			before: "// ask @Ann\nvar a int\n", after: "// ask\n// @Ann\nvar a int\n", want: "// ask @Ann\nvar a int\n",
		},
		{
			name: "raw string", does: "change the string",
			before: "var a = `\n//  b\n`\n\nvar c=1\n", after: "var a = `\n// b\n`\n\nvar c = 1\n", want: "var a = `\n//  b\n`\n\nvar c = 1\n",
		},
		{
			name: "tag of a type without a name", does: "change the struct tag",
			before: "var a struct {\n\tA int `b:\"1\" c:\"2\"`\n}\n", after: "var a struct {\n\tA int `b:\"1\"  c:\"2\"`\n}\n",
			want: "var a struct {\n\tA int `b:\"1\" c:\"2\"`\n}\n",
		},
		{
			name: "joined constants", does: "change the value of iota",
			before: "const a = 1\nconst b = iota\n", after: "const (\n\ta = 1\n\tb = iota\n)\n", want: "const a = 1\nconst b = iota\n",
		},
		{
			name: "hidden result", does: "change the return under a hidden result",
			before: "func f() (n int) {\n\tif n := 1; n > 0 {\n\t\treturn\n\t}\n\treturn 0\n}\n",
			after:  "func f() (n int) {\n\tif n := 1; n > 0 {\n\t\treturn n\n\t}\n\treturn 0\n}\n",
			want:   "func f() (n int) {\n\tif n := 1; n > 0 {\n\t\treturn\n\t}\n\treturn 0\n}\n",
		},
		{
			name: "own len", does: "change the call",
			before: "var len, a = f, s[:len(s)]\n", after: "var len, a = f, s[:]\n", want: "var len, a = f, s[:len(s)]\n",
		},
		{name: "len in a slice", before: "var n = len(s[1:len(s)])\n", after: "var n = len(s[1:])\n"},
		{
			name: "len in a measured array", does: "change the call",
			before: "var n = cap([3]int(s[1:len(s)]))\n", after: "var n = cap([3]int(s[1:]))\n", want: "var n = cap([3]int(s[1:len(s)]))\n",
		},
		{
			name: "len in an array that is measured in parentheses", does: "change the call",
			before: "var n = (len)(a[s[1:len(s)][0]])\n", after: "var n = (len)(a[s[1:][0]])\n", want: "var n = (len)(a[s[1:len(s)][0]])\n",
		},
		{
			name: "len as a receiver's type parameter", does: "change the call",
			before: "func (T[len]) f() { _ = s[:len(s)] }\n", after: "func (T[len]) f() { _ = s[:] }\n", want: "func (T[len]) f() { _ = s[:len(s)] }\n",
		},
		{
			name: "carriage return in a constant", does: "split a statement or a member",
			before: "const (\n\tz = 7\n\ta\rint8 = 1\n)\n", after: "const (\n\tz = 7\n\ta\n\tint8 = 1\n)\n", want: "const (\n\tz = 7\n\ta\rint8 = 1\n)\n",
		},
		{
			name: "parentheses that hide a wrapper", does: "change the parentheses in a call with ...",
			before: "var n = (f)(a, b...)\n", after: "var n = f(a, b...)\n", want: "var n = (f)(a, b...)\n",
		},
		{
			name: "lines of a preamble change places", does: "change the code that goes with the comment",
			before: "// int a;\n// int b;\nimport \"C\"\n", after: "// int b;\n// int a;\nimport \"C\"\n", want: "// int a;\n// int b;\nimport \"C\"\n",
		},
		{name: "two new variables", before: "func f() { var a, b = 1, 2 }\n", after: "func f() { a, b := 1, 2 }\n"},
		{
			name: "parameter declared again", does: "change the declaration",
			before: "func f(a int) { var a, b = 1, 2 }\n", after: "func f(a int) { a, b := 1, 2 }\n", want: "func f(a int) { var a, b = 1, 2 }\n",
		},
		{
			name: "variable declared again", does: "change the declaration",
			before: "func f() { b := 0; var a, b = 1, 2 }\n", after: "func f() { b := 0; a, b := 1, 2 }\n", want: "func f() { b := 0; var a, b = 1, 2 }\n",
		},
		{name: "parentheses for Go", before: "var n = c.get((p))\n", after: "var n = c.get(p)\n"},
		{
			name: "parentheses for C", does: "change the argument for C",
			before: "var n = C.get((P(&r.n)))\n", after: "var n = C.get(P(&r.n))\n", want: "var n = C.get((P(&r.n)))\n",
		},
		{
			name: "inner parentheses for C", does: "change the argument for C",
			before: "var n = C.get(1, P((&a[0])))\n", after: "var n = C.get(1, P(&a[0]))\n", want: "var n = C.get(1, P((&a[0])))\n",
		},
		{
			name: "len in the array of a range", does: "change the call",
			before: "func f() {\n\tfor range a[s[:len(s)][0]] {\n\t}\n}\n", after: "func f() {\n\tfor range a[s[:][0]] {\n\t}\n}\n",
			want: "func f() {\n\tfor range a[s[:len(s)][0]] {\n\t}\n}\n",
		},
		{
			name: "blank over a field that is named as a map", does: "change the evaluation of the range",
			before: "type S struct{ m map[int]int }\n\nfunc f(t *T) {\n\tfor i, _ := range t.m {\n\t}\n}\n",
			after:  "type S struct{ m map[int]int }\n\nfunc f(t *T) {\n\tfor i := range t.m {\n\t}\n}\n",
			want:   "type S struct{ m map[int]int }\n\nfunc f(t *T) {\n\tfor i, _ := range t.m {\n\t}\n}\n",
		},
		{
			name: "a script's first line", does: "change the comment",
			before: "//usr/bin/env go run x; exit\nfunc f() {}\n", after: "// usr/bin/env go run x; exit\nfunc f() {}\n", want: "//usr/bin/env go run x; exit\nfunc f() {}\n",
		},
		{name: "blank over a name", before: "func f() {\n\tfor i, _ := range s {\n\t}\n}\n", after: "func f() {\n\tfor i := range s {\n\t}\n}\n"},
		{
			name: "blank over an element", does: "change the evaluation of the range",
			before: "func f() {\n\tfor i, _ := range s[5] {\n\t}\n}\n", after: "func f() {\n\tfor i := range s[5] {\n\t}\n}\n",
			want: "func f() {\n\tfor i, _ := range s[5] {\n\t}\n}\n",
		},
		{
			name: "blanks over a field", does: "change the evaluation of the range",
			before: "func f() {\n\tfor _, _ = range p.a {\n\t}\n}\n", after: "func f() {\n\tfor range p.a {\n\t}\n}\n",
			want: "func f() {\n\tfor _, _ = range p.a {\n\t}\n}\n",
		},
		{
			name: "blank over a field that is named as a parameter", does: "change the evaluation of the range",
			before: "func f(a []int) {\n\tfor i, _ := range p.a {\n\t}\n}\n", after: "func f(a []int) {\n\tfor i := range p.a {\n\t}\n}\n",
			want: "func f(a []int) {\n\tfor i, _ := range p.a {\n\t}\n}\n",
		},
		{
			name: "order of a repeated key", does: "change the struct tag",
			before: "type T struct{ A int `c:\"x\" c:\"z\" c:\"y\"` }\n", after: "type T struct{ A int `c:\"x\" c:\"y\" c:\"z\"` }\n",
			want: "type T struct{ A int `c:\"x\" c:\"z\" c:\"y\"` }\n",
		},
		{
			name: "blank import", does: "change the import",
			before: "import (\n\t_ \"embed\"\n\t\"os\"\n)\n", after: "import (\n\t\"os\"\n)\n", want: "import (\n\t_ \"embed\"\n\t\"os\"\n)\n",
		},
	} {
		got, harm := Keep("a.go", []byte(clause+c.before), []byte(clause+c.after), Frozen{})
		does := ""
		if harm != nil {
			does = harm.Does
		}
		if c.does == "" {
			c.want = c.after
		}
		if string(got) != clause+c.want || does != c.does {
			t.Errorf("%s:\n got %q, %q\nwant %q, %q", c.name, got, does, clause+c.want, c.does)
		}
	}
}

func TestKeepLeavesAMisplacedConstraintWithoutEffect(t *testing.T) {
	const before = "package p\n\n//go:build linux\n\nvar a int\n"
	got, harm := Keep("a.go", []byte(before), []byte("//go:build linux\n\npackage p\n\nvar a int\n"), Frozen{})
	if string(got) != before || harm == nil {
		t.Errorf("got %q, %v", got, harm)
	}
}

// The marker's quotes are harmed, so each text gets only part of its formatting.
func TestPartialFormattingKeepsAllCode(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	declarations := []string{"var _=f%d()\n", "func f%d(){\n    g()\n}\n", "type T%d=string\n", "func init(){\n  f%d()\n}\n", "// f%d is prose.\nvar  x int\n"}
	for range 500 {
		before, marked := "package p\n\n", random.IntN(5)
		for i := range 5 {
			if before += strings.Repeat("\n", random.IntN(3)); i == marked {
				before += "// +kubebuilder:rule=\"self != ''\"\n"
			}
			before += fmt.Sprintf(declarations[random.IntN(len(declarations))], i)
		}
		after := gofmt(t, before)
		if got, _ := Keep("a.go", []byte(before), after, Frozen{}); signs(string(got)) != signs(before) {
			t.Fatalf("%s\nbecame\n%s", before, got)
		}
	}
}

func TestKeepImports(t *testing.T) {
	const before, after = "package p\n\nimport \"os\"\n\nvar a=1\n", "package p\n\nvar a = 1\n"
	if got, harm := Keep("a.go", []byte(before), []byte(after), Frozen{}); string(got) != after || harm != nil {
		t.Errorf("an unused import may go, but got %q and %v", got, harm)
	}
	if got, harm := Keep("a.go", []byte(before), []byte(after), Frozen{Imports: true}); !strings.Contains(string(got), `"os"`) || harm == nil {
		t.Errorf("the import is to stay, but got %q and %v", got, harm)
	}
}

func TestKeepCode(t *testing.T) {
	const text = "package p\n\nvar a = `\n// b`%s\n\nvar c%s1\n\nfunc f() {%s}\n"
	for _, code := range []string{" + d", "[:]"} {
		before, after := fmt.Sprintf(text, code, "=", " g(); g() "), fmt.Sprintf(text, "\n//"+code, " = ", "\n\tg()\n\tg()\n")
		got, harm := Keep("a.go", []byte(before), []byte(after), Frozen{Code: true})
		if string(got) != fmt.Sprintf(text, code, " = ", "\n\tg()\n\tg()\n") || harm == nil {
			t.Errorf("%s\nbecame, with the harm %v,\n%s", before, harm, got)
		}
	}
}

// What gofmt makes of each would build or generate otherwise, or lose code.
func TestKeepsMeaning(t *testing.T) {
	for before, kept := range map[string]string{
		"// +build go1.16\n\npackage p\n":                       "// +build go1.16\n\npackage p\n",
		"/*\nOurs.\n*/\n\n// +build !windows\n\npackage p\n":    "*/\n\n// +build !windows\n",
		"package p\n\ntype (\n//go:generate echo\n\tT int\n)\n": "\n//go:generate echo\n",
		"package p\n\n/*\n    +optional\n*/\nfunc init(){\n\n\tf(1);f(2)\n\n}\n\n\nvar _=f(3)\n\n\nvar _=f(4)\n\nfunc init(){\nf(5)\n}\nfunc init(){\n\tf(6)\n\n}\n\n": "f(3)",
	} {
		after := gofmt(t, before)
		if got, _ := Keep("a.go", []byte(before), after, Frozen{}); !strings.Contains(string(got), kept) || strings.Contains(string(got), "go:build") {
			t.Errorf("%s\nbecame\n%s", before, got)
		}
	}
	const before = "package p\n\nfunc f() (err error) {\n\treturn /* c */ (\n\t\tg())\n}\n"
	if got, _ := Keep("a.go", []byte(before), []byte(strings.NewReplacer("*/ (", "*/", "g())", "g()").Replace(before)), Frozen{}); string(got) != before {
		t.Errorf("a return was split:\n%s", got)
	}
	const method = "package p\n\ntype I interface {\n\tf() (\n\t\t/* c */ error)\n}\n"
	if got, _ := Keep("a.go", []byte(method), []byte(strings.NewReplacer("f() (", "f()", "error)", "error").Replace(method)), Frozen{}); string(got) != method {
		t.Errorf("a method was split:\n%s", got)
	}
}

func TestKeepLeavesDeadBuildLinesAlone(t *testing.T) {
	for _, before := range []string{
		"// +build !windows\n/*\nOurs.\n*/\n\npackage p\n",
		"// Ours.\n\n// +build linux\n// More.\n/* Ours. */\n\npackage p\n",
		"//go:build !windows\n\npackage p\n\n// It had to be\n// +build !windows,!plan9\n// before.\nvar X = 1\n",
		"//go:build linux\n\n// Package p has two backends.\n// +build lines are not needed.\npackage p\n",
		"//go:build linux\n\n/* Ours. */\n\n// +build cgo\n\npackage p\n",
		"//go:build linux\n\npackage p\n\nfunc f() {\n\t// +build cgo\n\tf()\n}\n",
	} {
		got, harm := Keep("a.go", []byte(before), gofmt(t, before), Frozen{})
		// Below a //go:build line, gofmt may still repeat it in the old form.
		rest := regexp.MustCompile(`^//go:build.*\n`).ReplaceAllString(before, "")
		if !strings.HasSuffix(string(got), rest) || bytes.Count(got, []byte("go:build")) != strings.Count(before, "go:build") || harm == nil {
			t.Errorf("%s\nbecame, with the harm %v,\n%s", before, harm, got)
		}
	}
}

func gofmt(t *testing.T, text string) []byte {
	t.Helper()
	formatted, err := format.Source([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return formatted
}

func TestOnlyAStandardImportGivesWayToAnother(t *testing.T) {
	const text = "package p\n\nimport %q\n\nvar _ = errors.New\n"
	for path, stays := range map[string]bool{"os": false, "log/slog": false, "log/xlog": true, "database/gen": true, "app": true} {
		got, _ := Keep("a.go", fmt.Appendf(nil, text, path), fmt.Appendf(nil, text, "errors"), Frozen{})
		if strings.Contains(string(got), `"`+path+`"`) != stays {
			t.Errorf("with %s, got\n%s", path, got)
		}
	}
}

func TestTakingBackManyChangesCostsInStepWithTheText(t *testing.T) {
	for name, c := range map[string]struct{ before, after, want string }{
		"markers": {
			"// +check:rule=\"a# != ''\"\ntype T#   int\n\n", "// +check:rule=\"a# != ”\"\ntype T# int\n\n",
			"// +check:rule=\"a# != ''\"\ntype T# int\n\n",
		},
		"equal strings": {
			"var a# = `\n//  b\n`\n\nvar c#=1\n\n", "var a# = `\n// b\n`\n\nvar c# = 1\n\n",
			"var a# = `\n//  b\n`\n\nvar c# = 1\n\n",
		},
		"new directives": {
			"// ask# @Ann\nvar a# int\n\nvar c#=1\n\n", "// ask#\n// @Ann\nvar a# int\n\nvar c# = 1\n\n",
			"// ask# @Ann\nvar a# int\n\nvar c# = 1\n\n",
		},
	} {
		cost := func(count int) float64 {
			repeat := func(part string) []byte {
				text := []byte("package p\n\n")
				for i := range count {
					text = append(text, strings.ReplaceAll(part, "#", strconv.Itoa(i))...)
				}
				return text
			}
			before, after, want := repeat(c.before), repeat(c.after), repeat(c.want)
			return testing.AllocsPerRun(1, func() {
				if got, _ := Keep("a.go", before, after, Frozen{}); !bytes.Equal(got, want) {
					t.Errorf("%d %s became\n%.300s", count, name, got)
				}
			})
		}
		if small, large := cost(100), cost(800); large > 10*small {
			t.Errorf("8 times the %s took %.0f times the allocations", name, large/small)
		}
	}
}
