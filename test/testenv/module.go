package testenv

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/tools/txtar"
)

// TempDir is tb.TempDir with symbolic links resolved, as the runtime wants it.
func TempDir(tb testing.TB) string {
	tb.Helper()
	dir, err := filepath.EvalSymlinks(tb.TempDir())
	Check(tb, err)
	return dir
}

// Module writes the files of a txtar archive into a new directory.
func Module(tb testing.TB, archive string) string {
	tb.Helper()
	dir := TempDir(tb)
	for _, file := range txtar.Parse([]byte(archive)).Files {
		WriteFile(tb, filepath.Join(dir, file.Name), string(file.Data))
	}
	return dir
}

// WriteFile writes a file, and makes its directory if need be.
func WriteFile(tb testing.TB, path, text string) {
	tb.Helper()
	Check(tb, os.MkdirAll(filepath.Dir(path), 0o777))
	Check(tb, os.WriteFile(path, []byte(text), 0o666))
}

// ReadFile returns a file's text.
func ReadFile(tb testing.TB, path string) string {
	tb.Helper()
	text, err := os.ReadFile(path)
	Check(tb, err)
	return string(text)
}

// ModuleDir returns where the module cache keeps one of hotlint's dependencies.
func ModuleDir(tb testing.TB, module string) string {
	tb.Helper()
	Go(tb, Root(), "mod", "download", module)
	return Go(tb, Root(), "list", "-m", "-f", "{{.Dir}}", module)
}

// CopyModule copies one of hotlint's dependencies into a new directory, and
// downloads what its packages and their tests import.
func CopyModule(tb testing.TB, module string) string {
	tb.Helper()
	dir := TempDir(tb)
	Check(tb, os.CopyFS(dir, os.DirFS(ModuleDir(tb, module))))
	Go(tb, dir, "list", "-e", "-deps", "-test", "./...")
	return dir
}

// Go runs the go command with the developer's own settings, so it may download.
func Go(tb testing.TB, dir string, args ...string) string {
	tb.Helper()
	out, err := goCommand(dir, args...)
	Check(tb, err)
	return out
}
