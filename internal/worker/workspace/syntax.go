package workspace

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"math/bits"
	"path/filepath"
	"slices"
	"sort"
	"sync"

	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/source/gofile"
)

// Syntax is a parsed file. The variants and versions of a package share it.
type Syntax struct {
	File   *File
	Token  *token.File
	AST    *ast.File
	Errors scanner.ErrorList

	// These are worked out once, when first called.
	Outline        func() *Outline // only for a file that has no syntax errors
	Identifiers    func() []string // each once
	LineDirectives func() []LineDirective
}

// FirstBase is where a package's own positions start. Those below are kept
// free, because revive's wrapper looks byte offsets up as positions.
const FirstBase = 2 * source.MaxSize

// Parse returns a package's syntax, in the order that the compiler gets it.
//
// Some linters compare positions across files, so each file's base must follow
// that order whichever file was edited last. Each gets a slot with room to
// grow, and an edit seldom moves the files after it.
//
// If shared, the syntax of unchanged files may be that which Keep was given.
func (w *Workspace) Parse(ctx context.Context, pkg *Package, shared bool) ([]*Syntax, error) {
	files := pkg.Files
	mode := parser.ParseComments // linters use ast.Ident.Obj
	if l := pkg.listing; l != nil {
		mode |= parser.SkipObjectResolution
		for _, name := range slices.Concat(l.GoFiles, l.CgoFiles) {
			files = append(files, ReadFile(filepath.Join(l.Dir, name)))
		}
	}
	if pkg.Cgo {
		var err error
		if files, err = w.compiled(ctx, pkg, files); err != nil {
			return nil, err
		}
	}
	for _, f := range files {
		if f.Err != nil {
			return nil, fmt.Errorf("%w: %w", ErrSourceGone, f.Err)
		}
	}
	var cached []*Syntax
	if shared && pkg.Immutable == "" {
		cached, _ = w.syntax.Peek(pkg.Dir)
	}
	parsed := make([]*Syntax, len(files))
	var group sync.WaitGroup
	next := FirstBase
	for i, f := range files {
		base := next
		next += 1 << bits.Len(uint(len(f.Text)+4096))
		if at := slices.IndexFunc(cached, func(s *Syntax) bool {
			return s.Token.Base() == base && s.File.Hash == f.Hash && s.File.Path == f.Path
		}); at >= 0 {
			same := *cached[at]
			same.File = f
			parsed[i] = &same
		} else {
			group.Go(func() {
				if parsed[i] = parse(f, base, mode); pkg.Immutable != "" {
					emptyTables(parsed[i].AST)
				}
			})
		}
	}
	group.Wait()
	return parsed, nil
}

// ErrSourceGone says that a file of GOROOT, the module cache or the build cache
// has gone since go list named it. The Workspace is then of no further use.
var ErrSourceGone = errors.New("a dependency's source cannot be read")

// keptDirectories covers the packages that one change has open at a time.
const keptDirectories = 6

// Keep holds on to a package's syntax for its next edit.
func (w *Workspace) Keep(pkg *Package, syntax []*Syntax) {
	paths := map[string]bool{}
	for _, s := range syntax {
		paths[s.File.Path] = true
	}
	kept, _ := w.syntax.Peek(pkg.Dir)
	ofOtherVariants := slices.DeleteFunc(slices.Clone(kept), func(s *Syntax) bool {
		return paths[s.File.Path] || filepath.Dir(s.File.Path) != pkg.Dir
	})
	w.syntax.Add(pkg.Dir, slices.Concat(syntax, ofOtherVariants))
}

// FileSetFrom returns an empty FileSet whose first file will start at base.
func FileSetFrom(base int) *token.FileSet {
	fset := token.NewFileSet()
	fset.RemoveFile(fset.AddFile("", base-1, 0))
	return fset
}

func parse(f *File, base int, mode parser.Mode) *Syntax {
	fset := FileSetFrom(base)
	tree, err := parser.ParseFile(fset, f.Path, f.Text, mode)
	s := &Syntax{File: f, AST: tree, Token: fset.File(token.Pos(base))}
	s.Errors, _ = errors.AsType[scanner.ErrorList](err)
	// After an error, the parser often runs on to the end of the file.
	if last := len(s.Errors) - 1; last > 0 && s.Errors[last].Pos.Offset >= len(f.Text) {
		s.Errors = s.Errors[:last]
	}
	s.Outline = sync.OnceValue(func() *Outline { return outline(s) })
	s.LineDirectives = sync.OnceValue(func() []LineDirective { return lineDirectives(s) })
	s.Identifiers = sync.OnceValue(func() []string { return gofile.Identifiers(tree) })
	return s
}

// IndexAt returns which of a package's files holds pos, or -1.
func IndexAt(files []*Syntax, pos token.Pos) int {
	at := sort.Search(len(files), func(i int) bool { return files[i].Token.Base() > int(pos) }) - 1
	if at < 0 || int(pos) > files[at].Token.Base()+files[at].Token.Size() {
		return -1
	}
	return at
}
