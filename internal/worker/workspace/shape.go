package workspace

import (
	"maps"
	"slices"

	"github.com/hotlint/hotlint/internal/source"
)

// Shape is a file's outline as plain data, which can outlast its syntax. Nothing
// in it depends on positions, so a body edit leaves it as it was.
type Shape struct {
	// Header identifies the text up to the end of the package clause, and the
	// comments that concern the whole package.
	Header source.Hash
	// PlainHeader says that there are no such comments, and no package documentation.
	PlainHeader bool

	Imports []string // each with its local name, if it has one
	Decls   []Decl   // in order, imports aside
}

// Decl is a top-level declaration.
type Decl struct {
	// Hash identifies the declaration's text, with the comments around it, among
	// all of the package's.
	Hash source.Hash
	// Names are what other code must mention to be affected by it. For a method
	// they include the receiver's type, and for an alias the type behind it,
	// which gets the alias's methods.
	Names []string
	// Mentions are its identifiers, outside a stub's body. A method's receiver and name
	// are left out: code can call it only on a value that leads to the receiver's type
	// anyway, and one common name would otherwise carry a change to every other type.
	Mentions []string
}

// Names is a set of identifiers.
type Names map[string]bool

// Among reports whether the list has any of the names.
func (n Names) Among(list []string) bool {
	return len(n) > 0 && slices.ContainsFunc(list, func(name string) bool { return n[name] })
}

// AddChanges adds the names of the declarations in which two versions of a file
// differ. It returns false if the change reaches further than names do.
func (n Names) AddChanges(old, now *Shape) bool {
	if old == now {
		return true
	}
	added := slices.DeleteFunc(slices.Clone(now.Imports), func(spec string) bool { return slices.Contains(old.Imports, spec) })
	removed := slices.DeleteFunc(slices.Clone(old.Imports), func(spec string) bool { return slices.Contains(now.Imports, spec) })
	if now.Header != old.Header || slices.ContainsFunc(slices.Concat(added, removed), func(spec string) bool { return spec[0] == '.' }) {
		return false
	}
	// An import that takes another's place changes what the same text means.
	replaced := len(added) > 0 && len(removed) > 0
	differing := map[source.Hash][]string{}
	for _, decl := range slices.Concat(old.Decls, now.Decls) {
		if _, twice := differing[decl.Hash]; twice && !replaced {
			delete(differing, decl.Hash)
		} else {
			differing[decl.Hash] = decl.Names
		}
	}
	for _, names := range differing {
		for _, name := range names {
			n[name] = true
		}
	}
	return true
}

// AddMentioning adds the names of a file's declarations that mention one of some others.
func (n Names) AddMentioning(mentioned Names, file *Shape) {
	for _, decl := range file.Decls {
		if mentioned.Among(decl.Mentions) {
			for _, name := range decl.Names {
				n[name] = true
			}
		}
	}
}

// Spread adds the names of a package's declarations that mention one of the
// names, directly or not.
func (n Names) Spread(files []*Shape) {
	for wave := maps.Clone(n); len(wave) > 0; {
		next := Names{}
		for _, file := range files {
			next.AddMentioning(wave, file)
		}
		maps.DeleteFunc(next, func(name string, _ bool) bool { return n[name] })
		maps.Copy(n, next)
		wave = next
	}
}
