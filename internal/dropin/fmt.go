package dropin

import (
	"bytes"
	"context"
	"fmt"
	"go/format"
	"io"
	"maps"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/alecthomas/chroma/v2/quick"
	"github.com/golangci/golangci-lint/v2/pkg/exitcodes"
	"github.com/golangci/golangci-lint/v2/pkg/result/processors"
	"github.com/rogpeppe/go-internal/diff"
	"golang.org/x/sync/errgroup"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/fix"
	"github.com/hotlint/hotlint/internal/fix/write"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/source/intact"
)

// format carries out `fmt`.
func (in *invocation) format(ctx context.Context) (status int, err error) {
	if err := in.loadConfig(ctx, in.log); err != nil {
		return 0, err
	}
	if in.isOn("stdin") {
		return 0, in.formatStdin(ctx)
	}
	files, err := in.findFiles()
	if err != nil {
		return 0, err
	}
	if err := in.formatFiles(ctx, files); err != nil {
		return 0, err
	}
	if in.isOn("diff") || in.isOn("diff-colored") {
		return in.printDiffs(files)
	}
	return in.writeChanges(ctx, files)
}

func (in *invocation) formatStdin(ctx context.Context) error {
	raw, err := io.ReadAll(io.LimitReader(in.Env.Stdin, source.MaxSize+1))
	if err != nil {
		return err
	}
	path := filepath.Join(in.Env.Dir, "stdin.go")
	if len(raw) > source.MaxSize {
		return fmt.Errorf("stdin holds more than %d MB, the limit for one file", source.MaxSize>>20)
	}
	formatted, err := in.formatText(ctx, path, raw)
	in.stdout.Write(formatted)
	return err
}

func (in *invocation) formatFiles(ctx context.Context, files []*goFile) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, file := range files {
		group.Go(func() (err error) {
			if file.Old, err = source.ReadFile(file.Path); err == nil {
				file.New, err = in.formatText(ctx, file.Path, file.Old)
			}
			return err
		})
	}
	return group.Wait()
}

// formatText keeps a text's line endings and byte order mark. As in golangci-lint,
// one that does not parse stays as it is, with a warning.
func (in *invocation) formatText(ctx context.Context, path string, raw []byte) ([]byte, error) {
	text := source.Normalize(raw)
	// The text goes as a string because the parser takes nil to mean the disk.
	if generated, _ := processors.NewGeneratedFileMatcher(in.cfg.Formatters.Exclusions.Generated).IsGeneratedFile(path, string(text)); generated {
		return raw, nil
	}
	plain, err := format.Source(text)
	if err != nil {
		in.warnUnformatted(path, err.Error())
		return raw, nil
	}
	if len(in.cfg.Formatters.Enable) == 0 {
		kept, harm := intact.Keep(path, text, plain, intact.Frozen{Imports: true})
		if harm != nil {
			in.warnUnformatted(path, "gofmt would "+harm.Describe(path))
		}
		return source.Restore(raw, kept), nil
	}
	formatted, err := in.service.Format(ctx, &api.FormatRequest{
		Options: in.options, Selection: api.Selection{EnableOnly: in.cfg.Formatters.Enable}, Path: path, Text: text, Regardless: true,
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, reason := range slices.Compact(slices.Sorted(maps.Values(formatted.Unmet))) {
		in.warnUnformatted(path, reason)
	}
	return source.Restore(raw, formatted.Text), nil
}

func (in *invocation) printDiffs(files []*goFile) (status int, err error) {
	for _, file := range files {
		name := filepath.ToSlash(file.name)
		patch := diff.Diff(name+".orig", file.Old, name, file.New)
		if len(patch) == 0 {
			continue
		}
		status = exitcodes.IssuesFound
		if !in.isOn("diff-colored") {
			in.stdout.Write(patch)
		} else if err := quick.Highlight(&in.stdout, string(patch), "diff", "terminal", "native"); err != nil {
			return 0, err
		}
	}
	return status, nil
}

func (in *invocation) writeChanges(ctx context.Context, files []*goFile) (status int, err error) {
	var wanted []fix.Change
	for _, file := range files {
		switch {
		case bytes.Equal(file.Old, file.New):
		case file.readOnly:
			in.log.Errorf("%s is read-only, so it was not formatted", file.name)
			status = exitcodes.Failure
		default:
			in.log.Infof("format: %s", file.name)
			wanted = append(wanted, file.Change)
		}
	}
	return status, write.Changes(ctx, wanted)
}
