package hook_test

import (
	"strings"
	"testing"

	"github.com/hotlint/hotlint/test/testenv"
)

// TestReplay plays one session on cobra in each agent's payloads. Under
// golangci-lint's default linters cobra has dozens of findings of its own.
func TestReplay(t *testing.T) {
	dir, environ := testenv.CopyModule(t, "github.com/spf13/cobra"), testenv.Env(t)
	project := &agent{t: t, dir: dir, environ: environ}
	project.write(".golangci.yml", "", "version: \"2\"\n")
	project.git("init", "-q")
	project.commit()
	check := testenv.Run(t, dir, environ, "", "check")
	if old := listed(toldLine, check.Stdout); len(old) < 20 {
		t.Fatalf("cobra has only %d findings:\n%s%s", len(old), check.Stdout, check.Stderr)
	}

	for _, d := range dialects {
		t.Run(d.name, func(t *testing.T) {
			a := &agent{dialect: d, t: t, dir: dir, environ: environ, session: d.name, flags: []string{"--budget=10m"}}
			a.git("reset", "-q", "--hard")
			a.git("clean", "-qfd")
			heard := replay(a)
			t.Logf("%d bytes:\n%s", len(heard), heard)
			if len(heard) >= 2000 {
				t.Errorf("the agent heard %d bytes", len(heard))
			}
		})
	}
}

func replay(a *agent) string {
	var heard strings.Builder
	hears := func(text string, want ...string) {
		a.t.Helper()
		if a.hears(text, want...) != "" {
			heard.WriteString(text + "\n")
		}
	}
	// The user's own uncommitted work.
	a.write("cobra.go", "func CheckErr(msg interface{}) {\n", "func CheckErr(msg interface{}) {\n\tos.Remove(\"users\")\n")
	a.begin()

	const noArgs = "func NoArgs(cmd *Command, args []string) error {\n"
	hears(a.edit("args.go", noArgs, noArgs+"\tcmd.Help()\n"), a.at("args.go", "cmd.Help()")+" errcheck")

	// These lines move the findings below them, told and old.
	hears(a.edit("args.go", "type PositionalArgs ", "// PositionalArgs checks\n// the arguments.\ntype PositionalArgs "))
	const gt = "func Gt(a interface{}, b interface{}) bool {\n"
	hears(a.edit("cobra.go", gt, gt+"\tsteps := 1\n\tsteps = 2\n\t_ = steps\n"), a.at("cobra.go", "steps := 1")+" ineffassign")

	const extra = `package cobra

import (
	"fmt"
)

// Describe names a command.
func Describe(c *Command) string {
	return fmt.Sprint("%s", c.Name())
}

func forgotten() {}
`
	hears(a.edit("extra.go", "", extra), "extra.go:9 govet")
	hears(a.edit("extra.go", "\t\"fmt\"\n", "\t\"fmt\"\n\t\"os\"\n"))
	hears(a.edit("extra.go", "func Describe(c *Command) string {\n", "func Describe(c *Command) string {\n\tos.Chdir(c.Use)\n"), "extra.go:10 errcheck")

	hears(a.edit("args.go", "func legacyArgs(", "func classicArgs("), a.at("command.go", "legacyArgs(")+" typecheck")
	heard.WriteString(a.mends(a.edit("command.go", "legacyArgs(", "classicArgs(")))
	hears(a.edit("extra.go", "\treturn fmt.Sprint(\"%s\", c.Name())\n", "\treturn fmt.Sprint(c.Name())\n"))

	// Shell edits. The finding of the second lies in an importer.
	a.write("command.go", "func (c *Command) IsAdditionalHelpTopicCommand() bool {\n",
		"func (c *Command) IsAdditionalHelpTopicCommand() bool {\n\tc.Usage()\n")
	a.write("command.go", "func (c *Command) VisitParents(", "//\n// Deprecated: use Parent.\nfunc (c *Command) VisitParents(")

	hears(a.finish(false),
		a.at("command.go", "\tc.Usage()\n")+" errcheck",
		a.at("doc/man_docs.go", ".VisitParents(")+" staticcheck",
		a.at("doc/md_docs.go", ".VisitParents(")+" staticcheck",
		a.at("doc/rest_docs.go", ".VisitParents(")+" staticcheck",
		"extra.go:14 unused",
		a.at("args.go", "cmd.Help()")+" errcheck again",
		a.at("cobra.go", "steps := 1")+" ineffassign again",
		"extra.go:10 errcheck again")
	hears(a.finish(true))
	a.newTurn()
	hears(a.finish(false))
	return heard.String()
}
