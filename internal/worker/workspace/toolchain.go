package workspace

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/release"
)

// Toolchain runs the go command for one directory.
type Toolchain struct {
	Dir     string
	Scratch string // a private directory
	Env     struct{ GOROOT, GOMOD, GOWORK, GOMODCACHE, GOFLAGS, GOVERSION string }

	target func() (build.Context, error)
}

var writingModFlag = regexp.MustCompile(`-mod=mod\b`)

// substitutingFlag matches those that have the go command read one file in place of another.
var substitutingFlag = regexp.MustCompile(`(?:^|[\s'"])--?(modfile|overlay)=[^\s'"]`)

// NewToolchain asks the go command about dir. It then changes this process's
// environment so that no later go command, ours or a linter's, writes to the
// project's module files.
func NewToolchain(ctx context.Context, dir, scratch string) (*Toolchain, error) {
	t := &Toolchain{Dir: dir, Scratch: scratch}
	out, err := t.run(ctx, "env", "-json", "GOROOT", "GOMOD", "GOWORK", "GOMODCACHE", "GOFLAGS", "GOVERSION")
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(out, &t.Env); err != nil {
		return nil, fmt.Errorf("reading the output of go env: %w", err)
	}
	if t.Env.GOMOD == os.DevNull {
		t.Env.GOMOD = ""
	}
	if t.Env.GOWORK == "off" {
		t.Env.GOWORK = ""
	}
	t.Env.GOFLAGS = writingModFlag.ReplaceAllString(t.Env.GOFLAGS, "-mod=readonly")
	// Linters that use go/build need GOROOT, which a -trimpath build does not know.
	build.Default.GOROOT = t.Env.GOROOT
	if err := errors.Join(os.Setenv("GOFLAGS", t.Env.GOFLAGS), os.Setenv("GOROOT", t.Env.GOROOT)); err != nil {
		return nil, err
	}
	if err := t.useCopyOfWorkFile(); err != nil {
		return nil, err
	}
	t.target = sync.OnceValues(func() (build.Context, error) { return t.context(ctx) })
	go t.target() //nolint:errcheck // Open reads it; meanwhile the config loads
	return t, nil
}

// refusal says why no package can be loaded with this go command, if none can.
// Formatting and the catalogue do not depend on it.
func (t *Toolchain) refusal() error {
	if flag := substitutingFlag.FindStringSubmatch(t.Env.GOFLAGS); flag != nil {
		return fmt.Errorf("GOFLAGS has -%s, but linters read the project's own files; take it out of the variable, or of `go env -w`, for hotlint", flag[1])
	}
	return release.Check("the go command for this module is", t.Env.GOVERSION)
}

// useCopyOfWorkFile keeps go.work.sum as it is: even with -mod=readonly, the go
// command adds to the one beside the go.work in use.
func (t *Toolchain) useCopyOfWorkFile() error {
	if t.Env.GOWORK == "" {
		return nil
	}
	dir := filepath.Dir(t.Env.GOWORK)
	if env.Exists(filepath.Join(dir, "vendor", "modules.txt")) {
		return nil // found relative to go.work, and needs no checksums
	}
	work, err := readModuleFile(t.Env.GOWORK, modfile.ParseWork)
	if err != nil {
		return err
	}
	var uses []*modfile.Use
	for _, use := range work.Use {
		uses = append(uses, &modfile.Use{Path: resolve(dir, use.Path)})
	}
	work.SetUse(uses)
	for _, r := range slices.Clone(work.Replace) {
		if r.New.Version == "" {
			err = errors.Join(err, work.AddReplace(r.Old.Path, r.Old.Version, resolve(dir, r.New.Path), ""))
		}
	}
	work.Cleanup()
	sums, _ := os.ReadFile(t.Env.GOWORK + ".sum") // optional
	private := filepath.Join(t.Scratch, "go.work")
	return errors.Join(err,
		os.WriteFile(private, modfile.Format(work.Syntax), 0o600),
		os.WriteFile(private+".sum", sums, 0o600),
		os.Setenv("GOWORK", private))
}

// context returns the go command's own view of the build's target.
func (t *Toolchain) context(ctx context.Context) (build.Context, error) {
	const format = `{{with context}}{{.GOOS}};{{.GOARCH}};{{.CgoEnabled}};{{join .BuildTags " "}};{{join .ToolTags " "}};{{join .ReleaseTags " "}}{{end}}`
	out, err := t.run(ctx, "list", "-e", "-find", "-f", format, "unsafe")
	if err != nil {
		return build.Context{}, err
	}
	fields := strings.Split(string(out), ";")
	if len(fields) != 6 {
		return build.Context{}, fmt.Errorf("go list described the build context as %q", out)
	}
	return build.Context{
		Compiler:    "gc",
		GOOS:        fields[0],
		GOARCH:      fields[1],
		CgoEnabled:  fields[2] == "true",
		BuildTags:   strings.Fields(fields[3]),
		ToolTags:    strings.Fields(fields[4]),
		ReleaseTags: strings.Fields(fields[5]),
	}, nil
}

func (t *Toolchain) run(ctx context.Context, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = t.Dir
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, fmt.Errorf("go %s failed: %s", args[0], bytes.TrimSpace(exit.Stderr))
	}
	return out, err
}
