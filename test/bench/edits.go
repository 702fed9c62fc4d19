package main

import (
	"context"
	"fmt"
	"go/format"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"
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

// mistake returns a statement that govet, which every subject enables, reports
// in words of its own.
func mistake() (statement, proof string) {
	n := serial()
	return fmt.Sprintf(`_ = fmt.Sprintf("%%s", %d)`, n), fmt.Sprintf("has arg %d of wrong type", n)
}

// insert adds lines at the top of the subject's function.
func (s *site) insert(lines, proof string) (*change, error) {
	text, err := os.ReadFile(s.path())
	if err != nil {
		return nil, err
	}
	c := &change{path: s.path(), before: string(text), after: string(text), proof: proof}
	return c, c.replace(`(?m)^func `+s.function+`\(.*\{\n`, "${0}\t"+lines+"\n")
}

// replace rewrites the new text, and keeps it formatted.
func (c *change) replace(pattern, template string) error {
	re := regexp.MustCompile(pattern)
	if !re.MatchString(c.after) {
		return fmt.Errorf("nothing in %s matches %s", c.path, pattern)
	}
	text, err := format.Source([]byte(re.ReplaceAllString(c.after, template)))
	c.after = string(text)
	return err
}

func editBody(_ context.Context, s *site) (*change, error) { return s.insert(mistake()) }

func addDeclaration(ctx context.Context, s *site) (*change, error) {
	c, err := editBody(ctx, s)
	if err != nil {
		return nil, err
	}
	c.after += fmt.Sprintf("\n// Added%d is new.\nfunc Added%[1]d(n int) string { return fmt.Sprint(n) }\n", serial())
	return c, nil
}

func changeSignature(ctx context.Context, s *site) (*change, error) {
	c, err := editBody(ctx, s)
	if err != nil {
		return nil, err
	}
	return c, c.replace(`(?m)^(func `+s.function+`\(.*?)(, _ \.\.\..*?)?\)`, fmt.Sprintf("${1}, _ ...struct{ F%d int })", serial()))
}

// rareFunctions are in packages that no subject's file imports.
var rareFunctions = []string{
	"container/ring.New", "hash/adler32.New", "encoding/ascii85.Encode", "index/suffixarray.New",
	"text/scanner.TokenString", "hash/crc64.New", "encoding/base32.NewEncoding", "compress/lzw.NewReader",
}

// addImport also takes the last one out, so that it can go on for ever.
func addImport(ctx context.Context, s *site) (*change, error) {
	if err := s.reset(ctx); err != nil {
		return nil, err
	}
	function := rareFunctions[s.edits%len(rareFunctions)]
	statement, proof := mistake()
	c, err := s.insert(statement+"\n_ = "+path.Base(function), proof)
	if err != nil {
		return nil, err
	}
	return c, c.replace(`(?m)^import \(\n`, fmt.Sprintf("${0}%q\n", strings.TrimSuffix(function, path.Ext(function))))
}

func addFile(_ context.Context, s *site) (*change, error) {
	sibling, err := os.ReadFile(s.path())
	n := serial()
	statement, proof := mistake()
	return &change{
		path: filepath.Join(filepath.Dir(s.path()), fmt.Sprintf("added%d.go", n)),
		after: fmt.Sprintf("%s\n\nimport \"fmt\"\n\n// Added%d is new.\nfunc Added%[2]d() {\n\t%s\n}\n",
			regexp.MustCompile(`(?m)^package \w+`).Find(sibling), n, statement),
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

// moveToNewWorktree gives each round the same files in another place.
func moveToNewWorktree(ctx context.Context, s *site) (*change, error) {
	c, err := changeNothing(ctx, s)
	if err != nil {
		return nil, err
	}
	old := s.root
	if s.root, err = s.tempDir(); err != nil {
		return nil, err
	}
	return c, os.CopyFS(s.root, os.DirFS(old))
}

// emptyLintCaches fills GOCACHE with all that golangci-lint asks the compiler for.
func emptyLintCaches(ctx context.Context, s *site) (*change, error) {
	c, err := emptyCaches(ctx, s)
	if err != nil {
		return nil, err
	}
	return c, s.command(ctx, "go", "list", "-e", "-export", "-deps", "-test", "./...").Run()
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
