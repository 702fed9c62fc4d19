// Package builds withdraws the safe grades that hold only in the active build.
//
// Other builds are never type-checked. A declaration is taken to differ if a file
// that the constraints leave out declares its name, or if it mentions one that
// differs. The answer depends on files that no cached issue is keyed by, so it is
// worked out at each request, from an index of each file's declarations.
package builds

import (
	"go/doc"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/source/gofile"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// Index remembers what files declare. The zero value is ready, and safe for concurrent use.
type Index struct {
	files sync.Map // path → *declarations
	fixed sync.Map // a dependency's directory → the answer of hasConstraints
}

// Regrade returns the findings of a file of pkg, with each safe fix made unsafe if
// one of its premises may differ by build. It does not modify its argument.
func (x *Index) Regrade(pkg *workspace.Package, findings []api.Finding) []api.Finding {
	if len(findings) == 0 {
		return findings
	}
	q := &query{index: x, path: findings[0].Path, known: map[declaration]bool{}}
	differs := func(p api.Premise) bool { return q.differs(pkg, p) }
	copied := false
	for i := range findings {
		for j, fix := range findings[i].Fixes {
			if fix.Grade != api.Safe || !slices.ContainsFunc(fix.Premises, differs) {
				continue
			}
			if !copied {
				findings, copied = slices.Clone(findings), true
			}
			findings[i].Fixes = slices.Clone(findings[i].Fixes)
			findings[i].Fixes[j].Grade = api.Unsafe
		}
	}
	return findings
}

type declaration struct {
	pkg  *workspace.Package
	name string
}

type query struct {
	index *Index
	path  string // of the findings' file
	known map[declaration]bool
}

// targetSpecific matches what the standard library declares differently by GOOS or GOARCH.
var targetSpecific = regexp.MustCompile(`^(?:syscall(?:/js)?\.|unsafe\..|runtime\.(?:GOOS|GOARCH|Compiler)$|` +
	`os\.(?:Path(?:List)?Separator|DevNull|O_\w+)$|path/filepath\.(?:List)?Separator$|` +
	`math\.(?:MaxInt|MinInt|MaxUint)$|math/bits\.UintSize$|strconv\.IntSize$)`)

// differs reports whether another build may have a premise of a package's code otherwise.
func (q *query) differs(from *workspace.Package, p api.Premise) bool {
	owner := find(from, p.Package)
	if owner == nil {
		return true
	}
	// All that the declaration leads to is visited once, so cycles end.
	start := declaration{owner, p.Name}
	seen, queue := map[declaration]bool{start: true}, []declaration{start}
	for ; len(queue) > 0; queue = queue[1:] {
		differs, known := q.known[queue[0]]
		var next []declaration
		if !known {
			next, differs = q.follow(queue[0])
		}
		if differs {
			q.known[start] = true
			return true
		}
		for _, d := range next {
			if !seen[d] {
				seen[d], queue = true, append(queue, d)
			}
		}
	}
	for d := range seen {
		q.known[d] = false
	}
	return false
}

// follow returns what a declaration depends on, or that it differs itself.
func (q *query) follow(d declaration) (next []declaration, differs bool) {
	switch pkg := d.pkg; {
	case pkg == nil:
		return nil, true
	case pkg.Path == "unsafe", pkg.Module == nil && pkg.Immutable != "":
		return nil, targetSpecific.MatchString(pkg.Path + "." + d.name)
	case d.name != "" && pkg.Immutable != "": // a dependency's text is not at hand
		return []declaration{{pkg, ""}}, false
	case d.name == "":
		differs = pkg.Cgo || len(pkg.Unbuilt) > 0 || slices.ContainsFunc(pkg.Files, constrained) || pkg.Immutable != "" && q.index.hasConstraints(pkg)
		for _, imp := range pkg.Imports {
			next = append(next, declaration{imp.Package, ""})
		}
		return next, differs
	}
	for _, f := range slices.Concat(d.pkg.Unbuilt, d.pkg.UnbuiltTests) {
		other := q.index.of(f)
		apart := other.clause != d.pkg.Name && (other.clause == "main" || strings.HasSuffix(other.clause, "_test"))
		// The clause is empty where the file does not parse.
		if other.clause == "" || !apart && other.mentions[d.name] != nil {
			return nil, true
		}
	}
	for _, f := range d.pkg.Files {
		file := q.index.of(f)
		// Where such a name is missing, it means a promoted member or a built-in.
		if hides := d.name[0] == '.' || doc.IsPredeclared(d.name); hides && file.mentions[d.name] != nil && q.mayLack(f, file) {
			return nil, true
		}
		for _, m := range file.mentions[d.name] {
			next = append(next, file.resolve(d.pkg, m)...)
		}
	}
	return next, false
}

// mayLack reports whether some build has the findings' file and not another.
func (q *query) mayLack(f *workspace.File, declared *declarations) bool {
	_, usesCgo := declared.aliases["C"]
	return f.Path != q.path && (usesCgo || constrained(f) || strings.HasSuffix(f.Path, "_test.go") && !strings.HasSuffix(q.path, "_test.go"))
}

// find returns the package with a path among pkg and all that it imports, or nil.
func find(pkg *workspace.Package, path string) *workspace.Package {
	if path == "" {
		return pkg
	}
	seen := map[*workspace.Package]bool{}
	for queue := []*workspace.Package{pkg}; len(queue) > 0; queue = queue[1:] {
		for _, imp := range queue[0].Imports {
			if imp.Path == path {
				return imp.Package
			}
			if imp.Package != nil && !seen[imp.Package] {
				seen[imp.Package], queue = true, append(queue, imp.Package)
			}
		}
	}
	return nil
}

// hasConstraints reports whether a fixed package's directory has code that some build does not use.
func (x *Index) hasConstraints(pkg *workspace.Package) bool {
	if answer, ok := x.fixed.Load(pkg.Dir); ok {
		return answer.(bool)
	}
	used := strings.Fields(pkg.Immutable)
	entries, err := os.ReadDir(pkg.Dir)
	answer := err != nil || slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		name := entry.Name()
		if !slices.Contains(used, name) {
			return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go")
		}
		text, err := source.ReadFile(filepath.Join(pkg.Dir, name))
		return err != nil || gofile.Constrained(name, text)
	})
	x.fixed.Store(pkg.Dir, answer)
	return answer
}

func constrained(f *workspace.File) bool { return gofile.Constrained(f.Path, f.Text) }
