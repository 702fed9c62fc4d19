package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/test/testenv"
)

const shop = `-- go.mod --
module shop

go 1.26
-- cart/cart.go --
package cart

import _ "shop/price"
-- cart/cart_plan9.go --
package cart
-- cart/cart_test.go --
package cart
-- cart/outside_test.go --
package cart_test

import _ "shop/till"
-- price/price.go --
package price
-- till/till.go --
package till

import _ "shop/cart"
-- nested/go.mod --
module nested
-- nested/nested.go --
package nested
`

func open(t *testing.T, dir string) *Workspace {
	t.Helper()
	t.Setenv("GOPROXY", "off")
	toolchain, err := NewToolchain(t.Context(), dir, t.TempDir())
	testenv.Check(t, err)
	w, err := Open(Config{Go: toolchain, Pins: new(Pins)})
	testenv.Check(t, err)
	return w
}

func load(t *testing.T, w *Workspace, dir string, overlay api.Overlay, tests bool) []*Package {
	t.Helper()
	loaded, err := w.Snapshot(&api.Job{Query: api.Query{Overlay: overlay}}, tests).Load(t.Context(), []string{filepath.Join(w.Go.Dir, dir)})
	testenv.Check(t, err)
	return loaded[0].Packages
}

// sketch gives each package as its ID, its files and, in brackets, its imports.
func sketch(packages ...*Package) string {
	var parts []string
	for _, pkg := range packages {
		words := []string{pkg.ID + ":"}
		for _, f := range pkg.Files {
			words = append(words, filepath.Base(f.Path))
		}
		for _, imp := range pkg.Imports {
			if imp.Package == nil {
				words = append(words, fmt.Sprintf("(no %s)", imp.Path))
			} else {
				words = append(words, "("+sketch(imp.Package)+")")
			}
		}
		parts = append(parts, strings.Join(words, " "))
	}
	return strings.Join(parts, "; ")
}

func TestLoad(t *testing.T) {
	dir := testenv.Module(t, shop)
	w := open(t, dir)
	unsaved := func(name, text string) api.Overlay {
		return api.Overlay{Files: map[string][]byte{filepath.Join(dir, name): []byte(text)}}
	}
	const price, tested = "(shop/price: price.go)", "shop/cart [shop/cart.test]: cart.go cart_test.go (shop/price: price.go)"
	for _, test := range []struct {
		name, dir string
		overlay   api.Overlay
		tests     bool
		want      string
	}{
		{name: "without tests", dir: "cart", want: "shop/cart: cart.go " + price},
		{
			name: "an external test sees the tested variant through a twin", dir: "cart", tests: true,
			want: tested + "; shop/cart_test [shop/cart.test]: outside_test.go (shop/till [shop/cart.test]: till.go (" + tested + "))",
		},
		{name: "an unsaved file", dir: "price", overlay: unsaved("price/tax.go", "package price"), want: "shop/price: price.go tax.go"},
		{name: "an unsaved directory", dir: "new", overlay: unsaved("new/new.go", "package new\nimport _ \"shop/price\""), want: "shop/new: new.go " + price},
		{name: "an unsaved constraint", dir: "cart", overlay: unsaved("price/price.go", "//go:build never\n\npackage price"), want: "shop/cart: cart.go (no shop/price)"},
		{name: "an absent file", dir: "cart", overlay: api.Overlay{Absent: []string{filepath.Join(dir, "price/price.go")}}, want: "shop/cart: cart.go (no shop/price)"},
		{name: "a cycle", dir: "cart", overlay: unsaved("price/price.go", "package price\nimport _ \"shop/cart\""), want: "shop/cart: cart.go (shop/price: price.go (no shop/cart))"},
		{name: "another module", dir: "price", overlay: unsaved("price/price.go", "package price\nimport _ \"shop/nested\""), want: "shop/price: price.go (no shop/nested)"},
		{name: "no overlay outlasts its request", dir: "price", want: "shop/price: price.go"},
	} {
		testenv.Equal(t, test.name, sketch(load(t, w, test.dir, test.overlay, test.tests)...), test.want)
	}
}

// TestWriteWithinOneTick keeps a file's size and time, as a write right after another can.
func TestWriteWithinOneTick(t *testing.T) {
	dir := testenv.Module(t, shop)
	w, path := open(t, dir), filepath.Join(dir, "price", "price.go")
	info, err := os.Stat(path)
	testenv.Check(t, err)
	load(t, w, "price", api.Overlay{}, false)
	testenv.WriteFile(t, path, "package prize\n")
	testenv.Check(t, os.Chtimes(path, info.ModTime(), info.ModTime()))
	testenv.Equal(t, "name", load(t, w, "price", api.Overlay{}, false)[0].Name, "prize")
}

func TestStandardLibraryIsSharedBySnapshots(t *testing.T) {
	w := open(t, testenv.Module(t, shop+"-- text/text.go --\npackage text\n\nimport _ \"unicode/utf8\"\n"))
	first, second := load(t, w, "text", api.Overlay{}, false)[0], load(t, w, "text", api.Overlay{}, false)[0]
	if first == second || first.Immutable != "" {
		t.Error("an editable package is shared")
	}
	if utf8 := first.Imports[0].Package; utf8 != second.Imports[0].Package || !utf8.ImmutableDeps {
		t.Error("unicode/utf8 is not shared")
	}
}

func TestImporters(t *testing.T) {
	dir := testenv.Module(t, shop)
	at := func(name string) string { return filepath.Join(dir, name) }
	job := &api.Job{Candidates: []string{at("cart"), at("price"), at("till")}, Imported: []string{at("price")}}
	importers := open(t, dir).Snapshot(job, false).Importers()
	testenv.Equal(t, "importers", importers, []string{at("cart"), at("till")})
}

// A doubt costs a run of go list in each request.
func TestVendoredCopyIsNotDoubted(t *testing.T) {
	dir := testenv.Module(t, `
-- go.mod --
module shop
go 1.26
require example.com/lib v0.0.0
replace example.com/lib => ./lib
-- till/till.go --
package till
import _ "example.com/lib"
-- lib/go.mod --
module example.com/lib
-- lib/lib.go --
package lib
`)
	testenv.Equal(t, "go mod vendor", testenv.RunProgram(t, "go", dir, os.Environ(), "", "mod", "vendor").Status, 0)
	s := open(t, dir).Snapshot(new(api.Job), false)
	testenv.Check(t, s.locate(t.Context(), []string{"shop/till"}))
	testenv.Equal(t, "place", s.places["example.com/lib"].dir, filepath.Join(dir, "vendor", "example.com", "lib"))
	testenv.Equal(t, "doubts", len(s.doubted), 0)
}

func TestModuleFilesArePinned(t *testing.T) {
	dir := testenv.Module(t, shop)
	w := open(t, dir)
	testenv.WriteFile(t, filepath.Join(dir, "price", "price.go"), "package price // edited\n")
	testenv.Equal(t, "after an edit", w.Pins.Changed(), false)
	testenv.WriteFile(t, filepath.Join(dir, "go.mod"), "// The shop.\nmodule shop\ngo 1.26 // for now\n")
	testenv.Equal(t, "after a comment in go.mod", w.Pins.Changed(), false)
	testenv.WriteFile(t, filepath.Join(dir, "go.mod"), "module shop\n\ngo 1.25\n")
	testenv.Equal(t, "after a change to go.mod", w.Pins.Changed(), true)
}
