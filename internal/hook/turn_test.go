//nolint:misspell // the scenarios plant misspellings
package hook_test

import (
	"path/filepath"
	"strings"
	"testing"
)

// breakTill changes shop through the shell so that its importer no longer compiles.
func (a *agent) breakTill() { a.write("shop.go", "func Total()", "func Sum()") }

const brokenTill = "till/till.go:5 typecheck"

// inWorktree makes a worktree as Claude Code does, and returns the agent at work there.
func (a *agent) inWorktree() *agent {
	a.git("worktree", "add", "-q", ".claude/worktrees/w")
	there := *a
	there.dir = filepath.Join(a.dir, ".claude/worktrees/w")
	return &there
}

var turnScenarios = map[string]func(a *agent){
	"a task's notification starts no turn": func(a *agent) {
		a.begin().breakTill()
		a.silently(a.payload(a.prompt, object{"prompt_id": "other", "prompt": "<task-notification>\n<status>completed</status>"}))
		a.hears(a.finish(false), brokenTill)
	},
	"nor does a prompt with the turn's id": func(a *agent) {
		a.silently(a.payload(a.prompt, object{"prompt_id": "1", "prompt": "Go."}))
		a.write("price.go", "// price", "save()")
		a.silently(a.payload(a.prompt, object{"prompt_id": "1", "prompt": "And hurry."}))
		a.hears(a.finish(false), "price.go:6 errcheck")
		a.breakTill() // the user's
		a.silently(a.payload(a.prompt, object{"prompt_id": "2", "prompt": "What is a <task-notification>?"}))
		a.hears(a.finish(false))
	},
	"a repair that breaks an importer is told once": func(a *agent) {
		a.hears(a.begin().edit("price.go", "// price", "save()"), "price.go:6 errcheck")
		a.hears(a.finish(false), "price.go:6 errcheck again")
		a.hears(a.edit("shop.go", "func Total()", "func Sum()"))
		a.hears(a.finish(true), brokenTill)
		a.hears(a.finish(true))
	},
	"so is one through the shell that leaves an import unused": func(a *agent) {
		a.write("price.go", "package shop\n", "package shop\n\nimport \"unsafe\"\n\nvar Any unsafe.Pointer\n")
		a = a.as(gemini).begin()
		a.write("shop.go", "// open", "save()")
		a.hears(a.finish(false), "shop.go:6 errcheck")
		a.write("price.go", "unsafe.Pointer", "int")
		a.hears(a.finish(true), "price.go:3 typecheck")
		a.hears(a.finish(true))
	},
	"a repository of another user's": func(a *agent) {
		a.environ = append(a.environ, "GIT_TEST_ASSUME_DIFFERENT_OWNER=1", "GIT_CONFIG_NOSYSTEM=1")
		a.begin().write("price.go", "// price", "save()")
		a.hears(a.finish(false), "price.go:6 errcheck")
	},
	"a repository too new for git": func(a *agent) {
		a.write("price.go", "// price", "save()") // the user's
		a.git("config", "core.repositoryformatversion", "99")
		a.begin().write("shop.go", "// open", "save()")
		a.hears(a.finish(false), "shop.go:6 errcheck")
	},
	"what linters say of an unused variable waits with its compile error": func(a *agent) {
		a.write(".golangci.yml", "misspell, unused", "ineffassign, staticcheck")
		a.hears(a.begin().edit("price.go", "// price", "err := save()"))
		a.hears(a.edit("price.go", "err := save()", "err := save()\n\tprintln(err)"))
		a.hears(a.finish(false))
	},
	"but not what they say of another": func(a *agent) {
		a.write(".golangci.yml", "misspell, unused", "ineffassign")
		a.hears(a.begin().edit("price.go", "// price", "err := save()\n\tn := 1\n\tn = 2\n\tprintln(n)"), "price.go:7 ineffassign")
		a.hears(a.finish(false), "price.go:6 typecheck", "price.go:6 ineffassign", "price.go:7 ineffassign again")
	},

	"a shell edit in a worktree that the turn made": func(a *agent) {
		a.write("price.go", "// price", "save()") // the user's
		there := a.begin().inWorktree()
		there.breakTill()
		there.commit()
		there.hears(there.finish(false), brokenTill)
	},
	"changes in an older worktree may be somebody else's": func(a *agent) {
		there := a.inWorktree()
		there.write("price.go", "// price", "save()")
		a.begin()
		a.says(a.hears(a.textIn(there.send(there.payload(a.stop)), toUser), "price.go:6 errcheck"), "somebody else's")
	},
	"a call from a worktree is pointed at it": func(a *agent) {
		there := a.inWorktree()
		for _, tool := range []string{"mcp__hotlint__autofix", "mcp__plugin_hotlint_hotlint__inspect"} {
			call := object{"tool_name": tool, "tool_input": object{"paths": []string{"till"}}}
			a.silently(a.payload(a.pre, call))
			input := marshal(object{"checkout": there.dir, "paths": []string{"till"}})
			a.says(there.send(there.payload(a.pre, call)), `{"hookSpecificOutput":{"hookEventName":"PreToolUse","updatedInput":`+input+"}}")
		}
		there.silently(there.payload(a.pre, object{"tool_name": "mcp__other__autofix", "tool_input": object{"path": "shop.go"}}))
	},

	"a batch is told what its edits leave together": func(a *agent) {
		a.batching().silently(a.apply("price.go", "// price", "later()\n\tsave()"))
		a.silently(a.apply("later.go", "", "package shop\n\nfunc later() {}\n"))
		a.hears(a.endBatch(), "price.go:7 errcheck")
		a.hears(a.endBatch())
	},
	"without batches the agent hears that an error has gone": func(a *agent) {
		a.hears(a.begin().edit("price.go", "// price", "later()"), "price.go:6 typecheck")
		a.mends(a.edit("later.go", "", "package shop\n\nfunc later() {}\n"))
	},
	"fixes wait for the end of even the first batch": func(a *agent) {
		a.flags = append(a.flags, "--fix")
		a.hears(a.begin().edit("price.go", "return 1", "return   1"))
		a.hears(a.edit("price.go", "return   1", "return   2"))
		a.says(a.endBatch(), "hotlint fixed price.go", "+func discount() int { return 2 }")
		a.hears(a.finish(false))
	},
	"without batches fixes wait for the stop, and spare what no edit tool wrote": func(a *agent) {
		a = a.as(codex)
		a.flags = append(a.flags, "--fix")
		a.hears(a.begin().edit("price.go", "\t// price\n", "\tsave()   // recieve\n"), "price.go:6 errcheck")
		a.says(a.read("price.go"), "save()   // recieve")
		a.write("shop.go", "// open", "// definately")
		fixed, left, _ := strings.Cut(a.finish(false), "before you finish:\n")
		a.says(fixed, "hotlint fixed price.go")
		a.says(left, "shop.go:6:5: `definately`", "price.go:6:6")
		a.says(a.read("price.go"), "save() // receive")
		a.says(a.read("shop.go"), "definately")
	},
}

func TestTurns(t *testing.T) { playAll(t, turnScenarios) }
