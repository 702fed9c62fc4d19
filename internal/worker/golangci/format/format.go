// Package format runs a config's formatters, and keeps them to layout.
package format

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	stock "github.com/golangci/golangci-lint/v2/pkg/config"
	"github.com/golangci/golangci-lint/v2/pkg/goformatters"
	"github.com/golangci/golangci-lint/v2/pkg/goformatters/gci"
	"github.com/golangci/golangci-lint/v2/pkg/goformatters/gofmt"
	"github.com/golangci/golangci-lint/v2/pkg/goformatters/gofumpt"
	"github.com/golangci/golangci-lint/v2/pkg/goformatters/goimports"
	"github.com/golangci/golangci-lint/v2/pkg/goformatters/golines"
	"github.com/golangci/golangci-lint/v2/pkg/goformatters/swaggo"
	"github.com/golangci/golangci-lint/v2/pkg/result/processors"
	"golang.org/x/tools/imports"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/source/gofile"
	"github.com/hotlint/hotlint/internal/source/intact"
	"github.com/hotlint/hotlint/internal/worker/golangci"
	"github.com/hotlint/hotlint/internal/worker/golangci/config"
	"github.com/hotlint/hotlint/internal/worker/golangci/filter"
)

// Formatters is safe for concurrent use.
type Formatters struct {
	config *config.Loaded
	filter *filter.Filter
	gci    func() (*gci.Formatter, error) // made once, since that runs the go command
}

// New returns the formatters of a config, which leave alone what its filter excludes.
func New(loaded *config.Loaded, filter *filter.Filter) *Formatters {
	return &Formatters{loaded, filter, sync.OnceValues(func() (*gci.Formatter, error) { return gci.New(&loaded.Config.Formatters.Settings.Gci) })}
}

// LooksGenerated applies golangci-lint's lax test, whatever the config chooses.
func LooksGenerated(path string, text []byte) bool {
	// The text goes as a string because the parser takes nil to mean the disk.
	generated, _ := processors.NewGeneratedFileMatcher(stock.GeneratedModeLax).IsGeneratedFile(path, string(text))
	return generated
}

// Format runs the chosen formatters that could report on the file, in
// golangci-lint's order, and takes back what each does beyond layout. Text that
// one of them cannot parse is an error. A generated file stays as it is.
func (f *Formatters) Format(req *api.FormatRequest) (*api.Formatted, error) {
	formatters, err := f.formattersFor(req)
	if err != nil {
		return nil, err
	}
	out := &api.Formatted{Text: req.Text, Formatters: formatters, Unmet: map[string]string{}}
	var content, active []string  // those that left the request's text alone, and those that changed a text
	silencing := new(gofile.File) // without comments, which spares most files a parse
	if !req.Regardless && bytes.Contains(req.Text, []byte("nolint")) {
		silencing = gofile.Skim(req.Text)
	}
	for _, name := range formatters {
		if line := f.silencedAt(name, req, silencing); line > 0 {
			out.Unmet[name] = fmt.Sprintf("%s formats whole files, and the //nolint at %s:%d keeps it from a part", name, filepath.Base(req.Path), line)
			continue
		}
		text, harm, err := f.formatIntact(name, req, out.Text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if harm != nil {
			out.Unmet[name] = name + " would " + harm.Describe(req.Path)
		}
		if !bytes.Equal(text, out.Text) {
			out.Text, active = text, append(active, name)
		} else if len(active) == 0 {
			content = append(content, name)
		}
	}
	if len(active) == 0 {
		return out, nil
	}
	// Pleasing one formatter is no gain if another wants exactly the old text back.
	for _, name := range content {
		if back, err := f.formatWith(name, req, out.Text); err == nil && bytes.Equal(back, req.Text) {
			out.Text, active = back, slices.Insert(active, 0, name)
			break
		}
	}
	if bytes.Equal(out.Text, req.Text) {
		for _, name := range active {
			out.Unmet[name] = "the formatters " + strings.Join(active, " and ") + " disagree, and undo each other's changes"
		}
	}
	return out, nil
}

// silencedAt returns the line of a //nolint that holds a formatter back, or 0. One
// that names it always does. One for all linters does where the formatter has a finding.
func (f *Formatters) silencedAt(name string, req *api.FormatRequest, file *gofile.File) int {
	changes := sync.OnceValue(func() []source.Hunk {
		formatted, err := f.formatWith(name, req, req.Text)
		if err != nil {
			return nil // the caller meets it again
		}
		return source.DiffLines(source.Lines(req.Text), source.Lines(formatted))
	})
	for _, comment := range file.Comments() {
		nolint, _ := gofile.ParseNolint(comment.Text)
		if slices.Contains(nolint.Linters, name) || nolint.All && len(changes()) > 0 && silencesAny(file, comment, changes()) {
			return file.Line(comment.Start)
		}
	}
	return 0
}

// silencesAny reports whether a //nolint covers the finding for one of some changes. That
// stands on the first line that is replaced, or else on the one before those added.
func silencesAny(file *gofile.File, directive gofile.Comment, changes []source.Hunk) bool {
	first, last := file.Silenced(directive)
	return slices.ContainsFunc(changes, func(h source.Hunk) bool { return first <= min(h.Start+1, h.End) && min(h.Start+1, h.End) <= last })
}

// formatIntact takes back a formatter's harm, and with it all its work unless the
// next run would leave the rest as it is.
func (f *Formatters) formatIntact(name string, req *api.FormatRequest, text []byte) ([]byte, *intact.Harm, error) {
	once := func(text []byte) ([]byte, *intact.Harm, error) {
		formatted, err := f.formatWith(name, req, text)
		if err != nil {
			return nil, nil, err
		}
		byLine := name == golines.Name || name == swaggo.Name // and so blind to where a comment or a string ends
		kept, harm := intact.Keep(req.Path, text, formatted, intact.Frozen{Imports: req.KeepImports, Tags: req.KeepTags, Code: byLine})
		return kept, harm, nil
	}
	kept, harm, err := once(text)
	for range settlingRuns {
		if err != nil || harm == nil || bytes.Equal(kept, text) {
			return kept, harm, err
		}
		var again []byte
		if again, _, err = once(kept); bytes.Equal(again, kept) {
			return kept, harm, err
		}
		kept = again
	}
	return text, harm, err
}

// settlingRuns allows for changes that can only be told apart once others are made.
const settlingRuns = 3

func (f *Formatters) formattersFor(req *api.FormatRequest) (formatters []string, err error) {
	choice, err := f.config.Select(req.Selection)
	if err != nil {
		return nil, err
	}
	if req.Regardless {
		if len(choice.Skipped) > 0 {
			return nil, &api.UsageError{Message: choice.Skipped[0].Linters[0] + ": " + choice.Skipped[0].Reason}
		}
		return slices.DeleteFunc(slices.Clone(golangci.Formatters), func(name string) bool { return !slices.Contains(choice.Run, name) }), nil
	}
	file := filter.File{Path: req.Path, Text: req.Text}
	if filepath.Ext(req.Path) != ".go" || LooksGenerated(req.Path, req.Text) {
		return nil, nil
	}
	for _, name := range golangci.Formatters {
		if !slices.Contains(choice.Run, name) {
			continue
		}
		excluded, err := f.filter.Excludes(file, name, "File is not properly formatted")
		if err != nil {
			return nil, err
		}
		if !excluded {
			formatters = append(formatters, name)
		}
	}
	return formatters, nil
}

func (f *Formatters) formatWith(name string, req *api.FormatRequest, text []byte) ([]byte, error) {
	settings := &f.config.Config.Formatters.Settings
	var formatter goformatters.Formatter
	switch name {
	case gofmt.Name:
		formatter = gofmt.New(&settings.GoFmt)
	case gofumpt.Name:
		formatter = gofumpt.New(&settings.GoFumpt, f.config.Config.Run.Go)
	case goimports.Name:
		// Its one setting is a global, which building the linters has set.
		if req.KeepImports {
			return imports.Process(req.Path, text, &imports.Options{FormatOnly: true, Comments: true, TabIndent: true, TabWidth: 8})
		}
		formatter = goimports.New(nil)
	case swaggo.Name:
		formatter = swaggo.New()
	case gci.Name:
		var err error
		if formatter, err = f.gci(); err != nil {
			return nil, err
		}
	case golines.Name:
		formatter = golines.New(&settings.GoLines)
	}
	return formatter.Format(req.Path, slices.Clone(text))
}
