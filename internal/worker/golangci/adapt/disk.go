package adapt

import (
	"bytes"
	"go/ast"
	"maps"
	"path/filepath"
	"strings"

	"github.com/golangci/golangci-lint/v2/pkg/fsutils"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/buildssa"
	"honnef.co/go/tools/analysis/facts/generated"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/driver"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// onDisk shows run files that hold the analysed text, and puts the real names
// back into what it reports.
func onDisk(run runner, p *driver.Pass, pass *analysis.Pass) (value any, err error) {
	err = p.OnShownFiles(func(disk driver.Disk) (err error) {
		own := *pass
		own.Fset = disk.Fset
		if disk.Dir != p.Package.Dir {
			p.Amend = realNames(disk.Dir, p.Package.Dir)
			own.ReadFile = func(path string) ([]byte, error) { return pass.ReadFile(realPath(path, disk.Dir, p.Package.Dir)) }
		}
		value, err = run(p, &own)
		return err
	})
	return value, err
}

// onDiskWithCgo is for an analyzer that reads the files of cgo packages only.
func onDiskWithCgo(run runner, p *driver.Pass, pass *analysis.Pass) (any, error) {
	if p.Package.Cgo {
		return onDisk(run, p, pass)
	}
	return run(p, pass)
}

// withImportedText shows run the analysed text of other packages' files that have a mark.
func withImportedText(run runner, mark string) runner {
	return func(p *driver.Pass, pass *analysis.Pass) (_ any, err error) {
		own := *pass
		if own.Fset, err = p.WithImportedText(pass.Fset, mark); err != nil {
			return nil, err
		}
		return run(p, &own)
	}
}

func realNames(shadow, dir string) func(*api.Issue) {
	const separator = string(filepath.Separator)
	pairs := []string{shadow, dir}
	// dupl quotes paths from the working directory.
	if wd, err := fsutils.Getwd(); err == nil {
		from, _ := filepath.Rel(wd, shadow)
		to, _ := filepath.Rel(wd, dir)
		pairs = []string{from + separator, strings.TrimPrefix(to+separator, "."+separator), shadow, dir}
	}
	replace := strings.NewReplacer(pairs...).Replace
	return func(issue *api.Issue) {
		issue.Path, issue.Text = realPath(issue.Path, shadow, dir), replace(issue.Text)
	}
}

func realPath(path, shadow, dir string) string {
	if filepath.Dir(path) == shadow {
		return filepath.Join(dir, filepath.Base(path))
	}
	return path
}

// aroundUnparam: it finds its directory through the FileSet of the SSA program.
// Under other names it needs a program of its own.
func aroundUnparam(run runner, p *driver.Pass, pass *analysis.Pass) (any, error) {
	if pass.Fset == p.Fset {
		return run(p, pass)
	}
	builder := *pass
	builder.ResultOf = map[*analysis.Analyzer]any{}
	for _, required := range buildssa.Analyzer.Requires {
		builder.ResultOf[required] = p.ResultOfHelper(required)
	}
	program, err := buildssa.Analyzer.Run(&builder)
	if err != nil {
		return nil, err
	}
	own := *pass
	own.ResultOf = maps.Clone(pass.ResultOf)
	own.ResultOf[buildssa.Analyzer] = program
	return run(p, &own)
}

// findGenerated runs staticcheck's test for generated files, which reads them
// from disk, on only those that could pass it.
func findGenerated(p *driver.Pass) (any, error) {
	var marked []*workspace.Syntax
	var files []*workspace.File
	for _, s := range p.Syntax {
		if bytes.Contains(s.File.Text, []byte("DO NOT EDIT")) {
			marked, files = append(marked, s), append(files, s.File)
		}
	}
	verdicts := map[string]generated.Generator{}
	if len(marked) == 0 {
		return verdicts, nil
	}
	return verdicts, p.OnDisk(files, func(disk driver.Disk) error {
		clear(verdicts)
		for _, s := range marked {
			found, err := generated.Analyzer.Run(&analysis.Pass{Fset: disk.Fset, Files: []*ast.File{s.AST}})
			if err != nil {
				return err
			}
			for _, generator := range found.(map[string]generated.Generator) {
				verdicts[s.File.Path] = generator
			}
		}
		return nil
	})
}
