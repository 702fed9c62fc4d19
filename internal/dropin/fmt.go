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
	"github.com/golangci/golangci-lint/v2/pkg/config"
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

// formatting is one `fmt` command.
type formatting struct {
	*invocation
	service api.Service
	options api.Options
	cfg     *config.Config
}

func (in *invocation) format(ctx context.Context, service api.Service) (status int, err error) {
	f := &formatting{invocation: in, service: service}
	if f.cfg, f.options, err = in.loadConfig(ctx, service, in.log); err != nil {
		return 0, err
	}
	if in.isOn("stdin") {
		return 0, f.formatStdin(ctx)
	}
	files, err := f.findFiles()
	if err != nil {
		return 0, err
	}
	changes, err := f.formatFiles(ctx, files)
	if err != nil {
		return 0, err
	}
	if in.isOn("diff") || in.isOn("diff-colored") {
		return f.printDiffs(files, changes)
	}
	return f.writeChanges(ctx, files, changes)
}

func (f *formatting) formatStdin(ctx context.Context) error {
	raw, err := io.ReadAll(io.LimitReader(f.Env.Stdin, source.MaxSize+1))
	if err != nil {
		return err
	}
	path := filepath.Join(f.Env.Dir, "stdin.go")
	if len(raw) > source.MaxSize {
		return fmt.Errorf("stdin holds more than %d MB, the limit for one file", source.MaxSize>>20)
	}
	formatted, err := f.formatText(ctx, path, raw)
	f.stdout.Write(formatted)
	return err
}

// formatFiles returns each file's change, which may be none.
func (f *formatting) formatFiles(ctx context.Context, files []goFile) ([]fix.Change, error) {
	changes := make([]fix.Change, len(files))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range files {
		group.Go(func() (err error) {
			change := &changes[i]
			change.Path = file.path
			if change.Old, err = source.ReadFile(file.path); err == nil {
				change.New, err = f.formatText(ctx, file.path, change.Old)
			}
			return err
		})
	}
	return changes, group.Wait()
}

// formatText keeps a text's line endings and byte order mark. As in golangci-lint,
// one that does not parse stays as it is, with a warning.
func (f *formatting) formatText(ctx context.Context, path string, raw []byte) ([]byte, error) {
	text := source.Normalize(raw)
	// The text goes as a string because the parser takes nil to mean the disk.
	if generated, _ := processors.NewGeneratedFileMatcher(f.cfg.Formatters.Exclusions.Generated).IsGeneratedFile(path, string(text)); generated {
		return raw, nil
	}
	plain, err := format.Source(text)
	if err != nil {
		f.warnUnformatted(path, err.Error())
		return raw, nil
	}
	if len(f.cfg.Formatters.Enable) == 0 {
		kept, harm := intact.Keep(path, text, plain, intact.Frozen{Imports: true})
		if harm != nil {
			f.warnUnformatted(path, "gofmt would "+harm.Describe(path))
		}
		return source.Restore(raw, kept), nil
	}
	formatted, err := f.service.Format(ctx, &api.FormatRequest{
		Options: f.options, Selection: api.Selection{EnableOnly: f.cfg.Formatters.Enable}, Path: path, Text: text, Regardless: true,
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, reason := range slices.Compact(slices.Sorted(maps.Values(formatted.Unmet))) {
		f.warnUnformatted(path, reason)
	}
	return source.Restore(raw, formatted.Text), nil
}

func (f *formatting) printDiffs(files []goFile, changes []fix.Change) (status int, err error) {
	for i, change := range changes {
		name := filepath.ToSlash(files[i].name)
		patch := diff.Diff(name+".orig", change.Old, name, change.New)
		if len(patch) == 0 {
			continue
		}
		status = exitcodes.IssuesFound
		if !f.isOn("diff-colored") {
			f.stdout.Write(patch)
		} else if err := quick.Highlight(&f.stdout, string(patch), "diff", "terminal", "native"); err != nil {
			return 0, err
		}
	}
	return status, nil
}

func (f *formatting) writeChanges(ctx context.Context, files []goFile, changes []fix.Change) (status int, err error) {
	var wanted []fix.Change
	for i, change := range changes {
		switch {
		case bytes.Equal(change.Old, change.New):
		case files[i].readOnly:
			f.log.Errorf("%s is read-only, so it was not formatted", files[i].name)
			status = exitcodes.Failure
		default:
			f.log.Infof("format: %s", files[i].name)
			wanted = append(wanted, change)
		}
	}
	return status, write.Changes(ctx, wanted)
}
