package main

import (
	"context"
	"errors"
	"fmt"
	"go/format"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/tools/go/ast/astutil"
)

// A change is a file's new text, not yet saved.
type change struct {
	path          string
	before, after string
	// proof is in the message of the planted finding or, where that is to be
	// fixed, in the fixed file. No other change has the same.
	proof string
}

func (c *change) save() error {
	if c.before == c.after {
		return nil
	}
	return writeFile(c.path, c.after)
}

// An edit prepares one round. It is not timed.
type edit func(context.Context, *site) (*change, error)

// lastSerial starts at the time, so that no text repeats even between runs.
var lastSerial = time.Now().UnixMicro()

func serial() int64 {
	lastSerial++
	return lastSerial
}

// misprint returns a statement that govet, which every subject enables, reports
// in words of its own. It needs fmt.
func misprint() (statement, proof string) {
	n := serial()
	return fmt.Sprintf(`_ = fmt.Sprintf("%%s", %d)`, n), fmt.Sprintf("has arg %d of wrong type", n)
}

// mistake returns statements that compile at the top of the site's function, and
// that govet reports. Where there may be no fmt, staticcheck has the same words for them.
func (s *site) mistake() (statements, proof string) {
	if s.importsFmt {
		return misprint()
	}
	name := fmt.Sprint("planted", serial())
	return fmt.Sprintf("%s := 0\n%[1]s = %[1]s", name), "self-assignment of " + name
}

// insert adds lines at the top of the site's function.
func (s *site) insert(lines, proof string) (*change, error) {
	text, err := os.ReadFile(s.path())
	if err != nil {
		return nil, err
	}
	c := &change{path: s.path(), before: string(text), proof: proof}
	after, err := atTopOf(s.function, c.before, lines)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.path, err)
	}
	return c, c.format(after)
}

func (c *change) format(text string) error {
	formatted, err := format.Source([]byte(text))
	c.after = string(formatted)
	return err
}

// replace rewrites the new text, and keeps it formatted.
func (c *change) replace(pattern, template string) error {
	re := regexp.MustCompile(pattern)
	if !re.MatchString(c.after) {
		return fmt.Errorf("nothing in %s matches %s", c.path, pattern)
	}
	return c.format(re.ReplaceAllString(c.after, template))
}

func editBody(_ context.Context, s *site) (*change, error) { return s.insert(s.mistake()) }

func addDeclaration(ctx context.Context, s *site) (*change, error) {
	c, err := editBody(ctx, s)
	if err != nil {
		return nil, err
	}
	c.after += fmt.Sprintf("\n// Added%d is new.\nfunc Added%[1]d(n int) string { return string(rune(n)) }\n", serial())
	return c, nil
}

func changeSignature(ctx context.Context, s *site) (*change, error) {
	c, err := editBody(ctx, s)
	if err != nil {
		return nil, err
	}
	return c, c.replace(`(?m)^(func `+s.function+`\(.*?)(, _ \.\.\..*?)?\)`, fmt.Sprintf("${1}, _ ...struct{ F%d int })", serial()))
}

// importable are functions of the standard library. The last are rare enough for any package to lack one.
var importable = []string{
	"bufio.NewReader", "bytes.Equal", "context.Background", "errors.New", "io.ReadAll", "math.Abs", "os.Getenv",
	"path/filepath.Join", "regexp.QuoteMeta", "sort.Strings", "strconv.Itoa", "strings.Fields", "time.Now",
	"encoding/json.Valid", "encoding/hex.Dump", "net/url.Parse", "unicode/utf8.Valid",
	"container/ring.New", "hash/adler32.New", "encoding/ascii85.Encode", "index/suffixarray.New", "compress/lzw.NewReader",
}

// addImport uses a package whose name is nowhere in the edited one: it is no
// import there yet, and nothing hides it.
func addImport(_ context.Context, s *site) (*change, error) {
	dir := os.DirFS(filepath.Dir(s.path()))
	siblings, _ := fs.Glob(dir, "*.go") // the pattern is valid
	candidates := slices.Clone(importable)
	for _, sibling := range siblings {
		text, err := fs.ReadFile(dir, sibling)
		if err != nil {
			return nil, err
		}
		words := strings.FieldsFunc(string(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		candidates = slices.DeleteFunc(candidates, func(function string) bool { return slices.Contains(words, path.Base(packageOf(function))) })
	}
	if len(candidates) == 0 {
		return nil, errors.New("the package has every import on offer")
	}
	function := candidates[s.luck%len(candidates)]
	statements, proof := s.mistake()
	c, err := s.insert(statements+"\n_ = "+path.Base(function), proof)
	if err != nil {
		return nil, err
	}
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, c.path, c.after, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	astutil.AddImport(fset, syntax, packageOf(function))
	var text strings.Builder
	err = format.Node(&text, fset, syntax)
	c.after = text.String()
	return c, err
}

func packageOf(function string) string { return strings.TrimSuffix(function, path.Ext(function)) }

func (s *site) packageClause() (string, error) {
	syntax, err := parser.ParseFile(token.NewFileSet(), s.path(), nil, parser.PackageClauseOnly)
	if err != nil {
		return "", err
	}
	return "package " + syntax.Name.Name, nil
}

func addFile(_ context.Context, s *site) (*change, error) {
	clause, err := s.packageClause()
	n := serial()
	statement, proof := misprint()
	return &change{
		path:  filepath.Join(filepath.Dir(s.path()), fmt.Sprintf("added%d.go", n)),
		after: fmt.Sprintf("%s\n\nimport \"fmt\"\n\n// Added%d is new.\nfunc Added%[2]d() {\n\t%s\n}\n", clause, n, statement),
		proof: proof,
	}, err
}

// addFixable plants staticcheck's S1039, which has a safe fix.
func addFixable(_ context.Context, s *site) (*change, error) {
	n := serial()
	return s.insert(fmt.Sprintf(`println(fmt.Sprint("%d"))`, n), fmt.Sprintf(`println("%d")`, n))
}

// unfix gives a fixer the module's old findings again, and a new one.
func unfix(ctx context.Context, s *site) (*change, error) {
	if err := s.reset(ctx); err != nil {
		return nil, err
	}
	return addFixable(ctx, s)
}

// changeNothing plants one finding in the first round, and leaves it at that.
func changeNothing(ctx context.Context, s *site) (*change, error) {
	if s.latest != nil {
		return &change{proof: s.latest.proof}, nil
	}
	c, err := editBody(ctx, s)
	if err != nil {
		return nil, err
	}
	return &change{proof: c.proof}, c.save()
}

// commentGoMod leaves the code as changeNothing does.
func commentGoMod(ctx context.Context, s *site) (*change, error) {
	c, err := changeNothing(ctx, s)
	if err != nil {
		return nil, err
	}
	c.path = filepath.Join(s.root, s.goModIn, "go.mod")
	text, err := os.ReadFile(c.path)
	c.before, c.after = string(text), fmt.Sprintf("%s\n// This is comment %d.\n", text, serial())
	return c, err
}

// inFreshCheckout writes every file anew at its old path, as the next job of a CI runner finds it.
func inFreshCheckout(then edit) edit {
	return func(ctx context.Context, s *site) (*change, error) {
		c, err := then(ctx, s)
		if err != nil {
			return nil, err
		}
		dir, err := s.tempDir()
		if err != nil {
			return nil, err
		}
		old := filepath.Join(dir, "old")
		if err := os.Rename(s.root, old); err != nil {
			return nil, err
		}
		return c, errors.Join(copyTree(s.root, old), os.Rename(filepath.Join(old, ".git"), filepath.Join(s.root, ".git")))
	}
}

// emptyLintCaches fills GOCACHE with all that golangci-lint asks the compiler for.
func emptyLintCaches(ctx context.Context, s *site) (*change, error) {
	c, err := emptyCaches(ctx, s)
	if err != nil {
		return nil, err
	}
	return c, s.command(ctx, "go", append([]string{"list", "-e", "-export", "-deps", "-test"}, s.patterns()...)...).Run()
}

func emptyAllCaches(ctx context.Context, s *site) (*change, error) {
	return emptyCaches(ctx, s, "GOCACHE")
}

func emptyCaches(ctx context.Context, s *site, more ...string) (*change, error) {
	dir, err := s.tempDir()
	if err != nil {
		return nil, err
	}
	s.keepCachesIn(dir, append(more, "HOTLINT_CACHE", "GOLANGCI_LINT_CACHE")...)
	return changeNothing(ctx, s)
}
