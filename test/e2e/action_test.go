package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/test/testenv"
)

// runStep runs one of action.yml's scripts as GitHub's runner would.
func runStep(t *testing.T, id, dir string, environ []string) testenv.Output {
	t.Helper()
	var action struct {
		Runs struct{ Steps []struct{ ID, Run string } }
	}
	testenv.Check(t, yaml.Unmarshal([]byte(testenv.ReadFile(t, filepath.Join(testenv.Root(), "action.yml"))), &action))
	scripts := map[string]string{}
	for _, step := range action.Runs.Steps {
		if scripts[step.ID] = step.Run; strings.Contains(step.Run, "${{") {
			t.Fatalf("the script of step %s has an expression, whose text would become code", step.ID)
		}
	}
	return testenv.RunProgram(t, "bash", dir, environ, "", "-eo", "pipefail", "-c", scripts[id])
}

func TestActionLints(t *testing.T) {
	dir, temp := testenv.Module(t, manualModule+"-- a typo.yml --\nversion: \"2\"\nlinters: {enabel: []}\n"), t.TempDir()
	environ := append(testenv.Env(t), "CI=true", "RUNNER_TEMP="+temp, "DIRECTORY=.", "VERIFY=true")
	for _, c := range []struct {
		args, prints string
		status       int
	}{
		{"", `(?s)::add-matcher::.*::stop-commands::\w{32}\n` + regexp.QuoteMeta(dir) + `/shop.go:7:6: .*\n::\w{32}::\n`, 1},
		{"-D errcheck\n-D misspell -E govet", `0 issues`, 0},
		{"-c 'a typo.yml'", `enabel`, 3},
		{"--path-mode '' --path-prefix '$(touch made); `touch made`'", "(?m)^\\$\\(touch made\\); `touch made`/shop.go:7:6", 1},
	} {
		got := runStep(t, "lint", dir, append(environ, "ARGS="+c.args))
		if got.Status != c.status || !regexp.MustCompile(c.prints).MatchString(got.Stdout+got.Stderr) || env.Exists(filepath.Join(dir, "made")) {
			t.Errorf("with %q the step exits %d and prints\n%s%s", c.args, got.Status, got.Stdout, got.Stderr)
		}
	}
}

func TestActionInstalls(t *testing.T) {
	testenv.NeedFull(t)
	temp := testenv.TempDir(t)
	outputs, paths := filepath.Join(temp, "outputs"), filepath.Join(temp, "paths")
	environ := append(testenv.Env(t), "RUNNER_TEMP="+temp, "GITHUB_ACTION_PATH="+testenv.Root(), "GITHUB_OUTPUT="+outputs, "GITHUB_PATH="+paths)
	for _, id := range []string{"identify", "install"} {
		if got := runStep(t, id, temp, environ); got.Status != 0 || got.Stderr != "" {
			t.Fatalf("step %s: %+v", id, got)
		}
	}
	if got := testenv.ReadFile(t, outputs); !regexp.MustCompile(`^build=\w{40,}\n$`).MatchString(got) {
		t.Errorf("the outputs are %q", got)
	}
	link := filepath.Join(strings.TrimSpace(testenv.ReadFile(t, paths)), "golangci-lint")
	if got := testenv.RunProgram(t, link, temp, environ, "", "version"); !strings.HasPrefix(got.Stdout, "golangci-lint has version 2.") {
		t.Errorf("the link answers %+v", got)
	}
}
