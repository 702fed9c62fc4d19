package main

import (
	"context"
	"debug/buildinfo"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// A lab is the work directory, with the programs to compare.
type lab struct {
	dir string
	// hotlint and gopls lie in the lab, which tells their processes from others on the machine.
	hotlint, gopls string
	golangci       string
	link           string // to hotlint, under golangci-lint's name
	empty          string // a Go program that does nothing
}

// newLab builds hotlint, unless a binary is given.
func newLab(ctx context.Context, dir, binary string) (l *lab, err error) {
	if err := os.MkdirAll(filepath.Join(dir, "bin"), 0o777); err != nil {
		return nil, err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}
	l = &lab{dir: dir}
	l.hotlint, l.gopls, l.link, l.empty = l.program("hotlint"), l.program("gopls"), l.program("golangci-lint"), l.program("empty")
	if err := os.Symlink("hotlint", l.link); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	log.Print("preparing the programs")
	if binary == "" {
		_, err = output(ctx, "", "go", "build", "-o", l.hotlint, "github.com/hotlint/hotlint")
	} else {
		_, err = output(ctx, "", "cp", "-fp", binary, l.hotlint)
	}
	if err != nil {
		return nil, err
	}
	l.golangci, err = output(ctx, "", "go", "tool", "-n", "golangci-lint")
	return l, err
}

func (l *lab) program(name string) string { return filepath.Join(l.dir, "bin", name) }

// install builds a published program, with a newer Go if it needs one.
func (l *lab) install(ctx context.Context, query string) error {
	_, err := output(ctx, "", "env", "GOBIN="+filepath.Dir(l.hotlint), "GOTOOLCHAIN=auto", "go", "install", query)
	return err
}

func (l *lab) installGopls(ctx context.Context) (version string, err error) {
	if err := l.install(ctx, "golang.org/x/tools/gopls@latest"); err != nil {
		return "", err
	}
	info, err := buildinfo.ReadFile(l.gopls)
	if err != nil {
		return "", err
	}
	return info.Main.Version, nil
}

func (l *lab) buildEmpty(ctx context.Context) (version string, err error) {
	source := l.empty + ".go"
	if err := writeFile(source, "package main\n\nfunc main() {}\n"); err != nil {
		return "", err
	}
	_, err = output(ctx, "", "go", "build", "-o", l.empty, source)
	return "", err
}

// describe prints the hardware and the versions.
func (l *lab) describe(ctx context.Context, out io.Writer) error {
	version, err := output(ctx, "", l.hotlint, "version")
	if err != nil {
		return err
	}
	hardware := fmt.Sprintf("%s/%s, %d cores", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	if model := procField("cpuinfo", "model name"); model != "" {
		hardware += fmt.Sprintf(" (%s), %d GB", model, procBytes("meminfo", "MemTotal")>>30)
	}
	_, err = fmt.Fprintf(out, "%s. %s.\n\n", hardware, strings.ReplaceAll(version, "\n", ", "))
	return err
}

// output runs a command that is not being measured, with the user's own environment.
func output(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir = dir
	return outputOf(cmd)
}

func outputOf(cmd *exec.Cmd) (string, error) {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", strings.Join(cmd.Args, " "), err, &stderr)
	}
	return strings.TrimSpace(string(out)), nil
}

func writeFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o666)
}
