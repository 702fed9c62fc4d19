package e2e

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/hotlint/hotlint/test/testenv"
)

var update = flag.Bool("update", false, "rewrite the files that scripts compare with")

func TestScripts(t *testing.T) {
	testdata := filepath.Join(testenv.Root(), "testdata")
	areas, err := os.ReadDir(testdata)
	testenv.Check(t, err)
	for _, area := range areas {
		scripts, err := filepath.Glob(filepath.Join(testdata, area.Name(), "*.txtar"))
		testenv.Check(t, err)
		if len(scripts) == 0 {
			continue
		}
		t.Run(area.Name(), func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Files:              scripts,
				Cmds:               commands(t),
				UpdateScripts:      *update,
				RequireUniqueNames: true,
				Setup:              func(script *testscript.Env) error { return setUp(t, area.Name(), script) },
			})
		})
	}
}

func setUp(t *testing.T, area string, script *testscript.Env) error {
	environ, cleanUp := testenv.NewEnv(t)
	script.Defer(cleanUp)
	script.Vars = append(append(script.Vars, environ...), "HOTLINT_VERIFY=1")
	script.Values[snapshotKey{}] = new(tree)
	if area != "warm" {
		return nil
	}
	// These are about shortcuts, which findings from an earlier run's disk cache would spare.
	script.Vars = append(script.Vars, "HOTLINT_DAEMON=1")
	config := filepath.Join(script.WorkDir, ".golangci.yml")
	text, err := os.ReadFile(config)
	if err != nil {
		return err
	}
	return os.WriteFile(config, fmt.Appendf(text, "# %q\n", script.WorkDir), 0o666)
}
