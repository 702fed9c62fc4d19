package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

const goplsVersion = "v0.23.0"

// A lab is the work directory, with the programs to compare.
type lab struct {
	dir string
	// hotlint and gopls lie in the lab, which tells their processes from others on the machine.
	hotlint, gopls string
	golangci       string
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
	bin := filepath.Join(dir, "bin")
	l = &lab{dir: dir, hotlint: filepath.Join(bin, "hotlint"), gopls: filepath.Join(bin, "gopls"), empty: filepath.Join(bin, "empty")}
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

func (l *lab) installGopls(ctx context.Context) error {
	_, err := output(ctx, "", "env", "GOBIN="+filepath.Dir(l.gopls), "go", "install", "golang.org/x/tools/gopls@"+goplsVersion)
	return err
}

func (l *lab) buildEmpty(ctx context.Context) error {
	source := l.empty + ".go"
	if err := writeFile(source, "package main\n\nfunc main() {}\n"); err != nil {
		return err
	}
	_, err := output(ctx, "", "go", "build", "-o", l.empty, source)
	return err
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
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", strings.Join(args, " "), err, &stderr)
	}
	return strings.TrimSpace(string(out)), nil
}

func writeFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o666)
}
