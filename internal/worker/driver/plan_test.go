package driver

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hotlint/hotlint/test/testenv"
)

const shop = `-- go.mod --
module example.com/shop

go 1.26
-- a.go --
package shop

import "example.com/shop/lib"

func A() int { return lib.Price() }
-- b.go --
package shop

func B() int { return A() + 2 }
-- c.go --
package shop

type box[T any] struct{ v T }

var total = C()

func C() int { _ = box[func(c int)]{}; return 3 }
-- lib/lib.go --
package lib

func Price() int { return 1 }

func Other() {}
-- spare/spare.go --
package spare
`

// TestPlan makes one edit in a package that has been analysed, and compares what
// is redone, by package. The driver verifies each result against a whole analysis.
func TestPlan(t *testing.T) {
	const (
		root, lib = "example.com/shop", "example.com/shop/lib"
		every     = "every file, as "
		libAlone  = "1 of 1 files; lib.go (its text changed)"
	)
	for _, test := range []struct {
		name           string
		file, old, new string
		needsAll       bool
		want           map[string]string
	}{
		{
			name: "a body", file: "b.go", old: "+ 2", new: "+ 20",
			want: map[string]string{root: "1 of 3 files; b.go (its text changed)"},
		},
		{
			name: "a body, for a linter that needs all", file: "b.go", old: "+ 2", new: "+ 20", needsAll: true,
			want: map[string]string{root: "1 of 3 files; b.go (its text changed); all files for calls (its scope is the package)"},
		},
		{
			name: "a new declaration", file: "b.go", old: "func B", new: "func D() {}\nfunc B",
			want: map[string]string{root: "1 of 3 files; b.go (its text changed)"},
		},
		{
			name: "a signature", file: "a.go", old: "A() int", new: "A() (n int)",
			want: map[string]string{root: "2 of 3 files; b.go (it mentions something that changed); a.go (its text changed)"},
		},
		{
			name: "a fact", file: "a.go", old: "return", new: "panic(0); return",
			want: map[string]string{root: "2 of 3 files; b.go (it has or uses a function whose facts changed); a.go (its text changed)"},
		},
		{
			name: "a link", file: "b.go", old: "return", new: "go A(); return",
			want: map[string]string{root: "1 of 3 files; b.go (its text changed); all files for calls (some code takes it past its scope)"},
		},
		{
			name: "a body in an import", file: "lib/lib.go", old: "return 1", new: "return 10",
			want: map[string]string{lib: libAlone},
		},
		{
			name: "a declaration in an import, which is not mentioned", file: "lib/lib.go", old: "Other()", new: "Other(int)",
			want: map[string]string{lib: libAlone},
		},
		{
			name: "a declaration in an import", file: "lib/lib.go", old: "Price() int", new: "Price() (n int)",
			want: map[string]string{lib: libAlone, root: "1 of 3 files; a.go (it mentions something that changed)"},
		},
		{
			name: "a fact in an import", file: "lib/lib.go", old: "return 1", new: "panic(0)",
			want: map[string]string{lib: libAlone, root: "2 of 3 files; b.go (it has or uses a function whose facts changed); a.go (it mentions something that changed)"},
		},
		{name: "a syntax error", file: "b.go", old: "+ 2", new: "+", want: map[string]string{root: every + string(SyntaxError)}},
		{
			name: "a new file", file: "bb.go", new: "package shop\n\nfunc D() int { return B() }\n",
			want: map[string]string{root: "1 of 4 files; bb.go (its text changed)"},
		},
		{
			name: "a new file in an import", file: "lib/more.go", new: "package lib\n\nfunc More() {}\n",
			want: map[string]string{lib: "1 of 2 files; more.go (its text changed)"},
		},
		{name: "a new file with package documentation", file: "doc.go", new: "// Package shop sells.\npackage shop\n", want: map[string]string{root: every + string(FilesChanged)}},
		{name: "a new file for another system", file: "d_plan9.go", new: "package shop\n", want: map[string]string{root: every + string(FrameChanged)}},
		{
			name: "a new import", file: "b.go", old: "func B", new: "import _ \"example.com/shop/spare\"\n\nfunc B",
			want: map[string]string{root: "1 of 3 files; b.go (its text changed)"},
		},
		{
			name: "a new import that the linter minds", file: "b.go", old: "func B", new: "import _ \"unsafe\"\n\nfunc B",
			want: map[string]string{root: "1 of 3 files; b.go (its text changed); all files for calls (it minds a new file, or an import that came or went)"},
		},
		{
			name: "a new import in an import", file: "lib/lib.go", old: "func Price", new: "import _ \"example.com/shop/spare\"\n\nfunc Price",
			want: map[string]string{lib: libAlone},
		},
		{
			name: "an import that goes", file: "a.go", old: "import \"example.com/shop/lib\"\n\nfunc A() int { return lib.Price() }", new: "func A() int { return 1 }",
			want: map[string]string{root: "1 of 3 files; a.go (its text changed)"},
		},
		{name: "a header", file: "b.go", old: "package", new: "// Package shop sells.\npackage", want: map[string]string{root: every + string(HeaderChanged)}},
		{name: "a built-in's name", file: "b.go", old: "func B", new: "func clear() {}\nfunc B", want: map[string]string{root: every + string(BuiltInRedeclared)}},
		{name: "a cycle of initialisers", file: "c.go", old: "return 3", new: "return total", want: map[string]string{root: every + string(InitialisationCycle)}},
		{name: "a shared instance", file: "b.go", old: "return", new: "_ = box[func(b int)]{}; return", want: map[string]string{root: every + string(SharedInstance)}},
		{
			name: "an instance that is spelled alike", file: "b.go", old: "return", new: "_ = box[func(c int)]{}; return",
			want: map[string]string{root: "1 of 3 files; b.go (its text changed)"},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			b := newRig(t, testenv.Module(t, shop), "")
			if test.needsAll {
				b.scope = Package
			}
			b.run()
			b.replace(test.file, test.old, test.new)
			b.run()
			testenv.Equal(t, "plans", b.plans, test.want)
		})
	}
}

func TestMethodsNameCarriesNoChangeToOtherTypes(t *testing.T) {
	b := newRig(t, testenv.Module(t, shop+`-- cart.go --
package shop

type cart struct{}

func (cart) Name() string { return "" }

func newCart() cart { return cart{} }
-- item.go --
package shop

type item struct{}

func (item) Name() string { return "" }
-- user.go --
package shop

func user() string { return newCart().Name() }
`), "")
	b.run()
	b.replace("cart.go", "func newCart", "func (cart) empty() {}\n\nfunc newCart")
	b.run()
	testenv.Equal(t, "plans", b.plans, map[string]string{"example.com/shop": "2 of 6 files; user.go (it mentions something that changed); cart.go (its text changed)"})
}

func TestNothingIsRedoneTwice(t *testing.T) {
	b := newRig(t, testenv.Module(t, shop), "")
	first := b.run()
	testenv.Equal(t, "issues", first, []string{"a.go: Price", "b.go: A", "c.go: C"})
	b.replace("b.go", "A()", "C()")
	testenv.Equal(t, "issues after the edit", b.run(), []string{"a.go: Price", "b.go: C", "c.go: C"})
	b.replace("b.go", "C()", "A()")
	testenv.Equal(t, "issues after undoing it", b.run(), first)
	testenv.Equal(t, "plans", len(b.plans), 0)
}

func TestAnotherCheckoutStartsFromDisk(t *testing.T) {
	store := t.TempDir()
	want := newRig(t, testenv.Module(t, shop), store).run()
	b := newRig(t, testenv.Module(t, shop), store)
	b.driver.config.Verify = false
	testenv.Equal(t, "issues", b.run(), want)
	testenv.Equal(t, "plans", len(b.plans), 0)

	b.replace("lib/lib.go", "func Other", "func More() {}\nfunc Other")
	testenv.Equal(t, "issues after a new declaration", b.run(), want)
	testenv.Equal(t, "plans after it", b.plans, map[string]string{"example.com/shop/lib": "every file, as " + string(NoRecords)})
}

func TestPauseReadiesPackageFromDiskForAnEdit(t *testing.T) {
	dir, store := testenv.Module(t, shop), t.TempDir()
	want := newRig(t, dir, store).run()
	b := newRig(t, dir, store)
	b.driver.config.Verify = false
	b.run()
	b.driver.config.Backlog.Work(t.Context(), func(d *Difference) { t.Error(d) })
	b.driver.config.Verify = true
	b.replace("b.go", "+ 2", "+ 20")
	testenv.Equal(t, "issues", b.run(), want)
	testenv.Equal(t, "plans", b.plans, map[string]string{"example.com/shop": "1 of 3 files; b.go (its text changed)"})
}

func TestDeletedFileTakesItsIssues(t *testing.T) {
	b := newRig(t, testenv.Module(t, shop), "")
	b.run()
	testenv.Check(t, os.Remove(filepath.Join(b.dir, "b.go")))
	testenv.Equal(t, "issues", b.run(), []string{"a.go: Price", "c.go: C"})
	testenv.Equal(t, "plans", b.plans, map[string]string{"example.com/shop": "every file, as " + string(FilesChanged)})
}

// TestNetCorrectsWrongScope gives an analyzer a scope that it does not keep.
func TestNetCorrectsWrongScope(t *testing.T) {
	b := newRig(t, testenv.Module(t, shop), t.TempDir())
	b.driver.config.Verify, b.countsFiles = false, true
	want := b.run()
	b.replace("b.go", "+ 2", "+ 20")
	if slices.Equal(b.run(), want) {
		t.Fatal("the shortcut gave the right answer, so there is nothing to correct")
	}
	corrected := map[string][]string{}
	b.driver.config.Backlog.Work(t.Context(), func(d *Difference) { corrected[d.Package] = d.Analyzers })
	testenv.Equal(t, "corrections", slices.Collect(maps.Values(corrected)), [][]string{{"calls"}})
	testenv.Equal(t, "issues", b.run(), want)
}

func TestFleetingResultLastsUntilDelivered(t *testing.T) {
	b := newRig(t, testenv.Module(t, shop), "")
	b.driver.config.Verify, b.linter.Searches = false, true
	analyses := func() int { b.run(); return len(b.plans) }
	b.replace("b.go", "A()", "till.Sum()")
	testenv.Equal(t, "at first", analyses(), 1)
	b.delivers = true
	testenv.Equal(t, "while nobody has been given it", analyses(), 0)
	testenv.Equal(t, "after that", analyses(), 1)
	b.replace("b.go", "till.Sum()", "sum()")
	b.run()
	testenv.Equal(t, "for a name that is no package's", analyses(), 0)
}

// TestBorrowerFollowsItsLenderAlone: the summary of shop has the positions of lib's fields.
func TestBorrowerFollowsItsLenderAlone(t *testing.T) {
	dir, store := testenv.Module(t, shop), t.TempDir()
	b := newRig(t, dir, store)
	b.replace("lib/lib.go", "func Other", "type Item struct{ Name string }\n\nfunc Other")
	b.replace("d.go", "", "package shop\n\nimport (\n\t\"example.com/shop/lib\"\n\t_ \"example.com/shop/spare\"\n)\n\ntype Item lib.Item\n")
	b.run()
	redone := func() bool { b.run(); return b.plans["example.com/shop"] != "" }
	for _, from := range []string{"memory", "disk"} {
		b.replace("spare/spare.go", "\n", "\nfunc From_"+from+"() {}\n")
		testenv.Equal(t, "redone from "+from+" after an edit elsewhere", redone(), false)
		b.replace("lib/lib.go", "{ return", "{\nreturn")
		testenv.Equal(t, "redone from "+from+" after the fields have moved", redone(), true)
		b.replace("lib/lib.go", "{\nreturn", "{ return 1 +")
		b.run()
		b.driver.config.Backlog.Work(t.Context(), func(d *Difference) { t.Error(d) })
		b = newRig(t, dir, store)
		b.driver.config.Verify = false
		testenv.Equal(t, "redone after a restart", redone(), false)
	}
}
