// Package imports keeps a file's imports in step with the fixes made to it. It
// goes by syntax alone, and leaves the last word to the type checker.
package imports

import (
	"go/ast"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlint/hotlint/internal/source/gofile"
)

// Import is one import of a file.
type Import struct {
	Alias string // empty if it has none
	Path  string
}

// Name is what the file most likely calls the package.
func (i Import) Name() string {
	if i.Alias != "" {
		return i.Alias
	}
	name := path.Base(majorVersion.ReplaceAllString(i.Path, ""))
	return strings.TrimSuffix(strings.TrimPrefix(name, "go-"), "-go")
}

var majorVersion = regexp.MustCompile(`[/.]v\d+$`)

func (i Import) String() string {
	return strings.TrimSpace(i.Alias + " " + strconv.Quote(i.Path))
}

// unnamed reports whether code uses the package without naming it, if at all.
func (i Import) unnamed() bool { return i.Alias == "_" || i.Alias == "." || i.Path == "C" }

func (i Import) standard() bool {
	first, _, _ := strings.Cut(i.Path, "/")
	return !strings.Contains(first, ".")
}

func fromSpec(spec *ast.ImportSpec) Import {
	var i Import
	i.Path, _ = strconv.Unquote(spec.Path.Value)
	if spec.Name != nil {
		i.Alias = spec.Name.Name
	}
	return i
}

func list(file *ast.File) []Import {
	var imports []Import
	for _, spec := range file.Imports {
		imports = append(imports, fromSpec(spec))
	}
	return imports
}

// Names returns the names under which a file imports packages.
func Names(file *ast.File) (names []string) {
	for _, imp := range list(file) {
		if !imp.unnamed() {
			names = append(names, imp.Name())
		}
	}
	return names
}

// standard holds the packages that fixes name without importing them.
var standard = func() map[string]Import {
	byName := make(map[string]Import)
	for p := range strings.FieldsSeq(`bufio bytes cmp context crypto crypto/tls database/sql encoding/base64
		encoding/hex encoding/json errors fmt go/constant io io/fs iter log/slog maps math net net/http
		net/http/httptest net/rpc net/url os os/exec path/filepath reflect regexp slices sort strconv strings
		sync sync/atomic syscall testing time unicode unicode/utf8`) {
		byName[path.Base(p)] = Import{Path: p}
	}
	return byName
}()

// Repair returns the text of after, with the imports added that its changes
// need and those removed that they orphan. Wanted are imports that the fixes
// asked for. Both files must be free of syntax errors.
func Repair(before, after *gofile.File, wanted []Import) []byte {
	usedBefore, usedAfter := qualifiers(before.Syntax), qualifiers(after.Syntax)
	present := list(after.Syntax)

	var missing, orphans []Import
	for _, name := range slices.Sorted(maps.Keys(usedAfter)) {
		if _, ok := find(present, name); ok {
			continue
		}
		if imp, ok := find(wanted, name); ok {
			missing = append(missing, imp)
		} else if imp, ok := standard[name]; ok && !usedBefore[name] {
			missing = append(missing, imp)
		}
	}
	// A package need not be named after its path. Such an import looks unused.
	unmatched := slices.DeleteFunc(slices.Clone(present), func(i Import) bool {
		return i.Alias != "" || i.standard() || usedBefore[i.Name()]
	})
	for _, name := range slices.Sorted(maps.Keys(usedBefore)) {
		if usedAfter[name] {
			continue
		}
		if imp, ok := find(present, name); ok && !imp.unnamed() {
			orphans = append(orphans, imp)
		} else if !ok && len(unmatched) == 1 && strings.Contains(unmatched[0].Path, name) {
			orphans = append(orphans, unmatched[0])
		}
	}
	return rewrite(after.Text, missing, orphans)
}

func find(imports []Import, name string) (Import, bool) {
	i := slices.IndexFunc(imports, func(i Import) bool { return i.Name() == name })
	if i < 0 {
		return Import{}, false
	}
	return imports[i], true
}

// qualifiers returns the names before a dot that the file does not declare.
func qualifiers(file *ast.File) map[string]bool {
	names := make(map[string]bool)
	eachSelector(file, func(x *ast.Ident, _ string) {
		if x.Obj == nil {
			names[x.Name] = true
		}
	})
	return names
}

func eachSelector(file *ast.File, visit func(x *ast.Ident, member string)) {
	for n := range ast.Preorder(file) {
		if sel, ok := n.(*ast.SelectorExpr); ok {
			if x, ok := sel.X.(*ast.Ident); ok {
				visit(x, sel.Sel.Name)
			}
		}
	}
}
