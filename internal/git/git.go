// Package git asks git about commits, files and changes. It keeps git from writing
// to a repository, fetching, or starting a program that the repository's config names.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlint/hotlint/internal/env"
)

// programKey matches the config keys that name a program for diff to run.
var programKey = regexp.MustCompile(`(?s)^(filter\..*\.(clean|smudge|process|required)|diff\..*\.(textconv|command)|diff\.external)$`)

// errTooOld is for a git that would ignore the overrides.
var errTooOld = errors.New("this git is too old to run safely; install git 2.31 or later")

// Overrides returns the variables to add to an environment to disarm the
// repository at dir. The user's own filters, such as Git LFS, stay.
func Overrides(ctx context.Context, dir string, environ []string) ([]string, error) {
	fields, err := listConfig(ctx, dir, environ)
	if err != nil {
		return nil, err
	}
	settings := map[string]string{
		"core.fsmonitor": "", "core.hooksPath": os.DevNull,
		"diff.autoRefreshIndex": "false", "log.showSignature": "false",
	}
	for i := 0; i+1 < len(fields); i += 2 {
		if scope, key := fields[i], fields[i+1]; (scope == "local" || scope == "worktree") && programKey.MatchString(key) {
			settings[key] = ""
		}
	}
	overrides := []string{"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1"}
	count, _ := strconv.Atoi(env.Getenv(environ, "GIT_CONFIG_COUNT"))
	for key, value := range settings {
		overrides = append(overrides, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, value))
		count++
	}
	return append(overrides, "GIT_CONFIG_COUNT="+strconv.Itoa(count)), nil
}

// listConfig returns the scope and the key of each setting in turn. It passes a
// setting of its own in the way that Overrides does, to see that git takes it.
func listConfig(ctx context.Context, dir string, environ []string) ([]string, error) {
	const probe, usageStatus = "hotlint.probe", 129
	// GIT_CONFIG would hide the repository's config from this one command.
	environ = slices.DeleteFunc(slices.Clone(environ), func(entry string) bool { return strings.HasPrefix(entry, "GIT_CONFIG=") })
	probing := &Git{dir: dir, environ: append(environ, "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0="+probe, "GIT_CONFIG_VALUE_0=", "LC_ALL=C")}
	listing, err := probing.Run(ctx, nil, "config", "--list", "--show-scope", "--name-only", "-z")
	if exitedWith(err, usageStatus) || err == nil && !bytes.Contains(listing, []byte("command\x00"+probe+"\x00")) {
		return nil, errTooOld
	}
	return strings.Split(string(listing), "\x00"), err
}

// Git runs disarmed git commands in one directory.
type Git struct {
	dir     string
	environ []string
	unsafe  error // why no command may run, or nil
}

// Open prepares to run git at dir. If it cannot disarm git, it returns the error
// with a Git that runs nothing, and gives that error for every command.
func Open(ctx context.Context, dir string, environ []string) (*Git, error) {
	overrides, err := Overrides(ctx, dir, environ)
	if err != nil {
		return &Git{unsafe: err}, err
	}
	plain := []string{"GIT_ALLOW_PROTOCOL=", "GIT_DIFF_OPTS=", "LC_ALL=C", "GIT_LITERAL_PATHSPECS=0", "GIT_GLOB_PATHSPECS=0", "GIT_NOGLOB_PATHSPECS=0"}
	return &Git{dir: dir, environ: slices.Concat(environ, plain, overrides)}, nil
}

// In returns the same git in another directory of the repository, or in a scratch one.
func (g *Git) In(dir string) *Git { return &Git{dir, g.environ, g.unsafe} }

// complaint matches the line in which git says why it failed. Warnings may come
// before it, and also when all is well.
var complaint = regexp.MustCompile(`(?m)^(?:fatal|error): (.*)`)

// failure is a run that git ended with a complaint.
type failure struct {
	message string
	exit    *exec.ExitError
}

func (f *failure) Error() string { return f.message }
func (f *failure) Unwrap() error { return f.exit }

// Run returns a command's output. Its error quotes git's complaint, if there was one.
func (g *Git) Run(ctx context.Context, stdin io.Reader, args ...string) ([]byte, error) {
	if g.unsafe != nil {
		return nil, g.unsafe
	}
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Env, cmd.Stdin = g.dir, g.environ, stdin
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		if match := complaint.FindSubmatch(exit.Stderr); match != nil {
			return out, &failure{fmt.Sprintf("git %s: %s", args[0], match[1]), exit}
		}
	}
	if err != nil {
		err = fmt.Errorf("git %s: %w", args[0], err)
	}
	return out, err
}

// AnsweredNo reports whether Run's error is status 1 without a complaint, with
// which git says that there is no such thing, or that two things differ.
func AnsweredNo(err error) bool {
	_, complained := errors.AsType[*failure](err)
	return !complained && exitedWith(err, 1)
}

func exitedWith(err error, status int) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == status
}
