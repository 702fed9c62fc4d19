package hook_test

import "testing"

// subagent returns one of the agent's, for which no event has been sent.
func (a *agent) subagent(id string) *agent {
	sub := *a
	if a.name == copilot.name {
		sub.session = a.session + id
		sub.identity = object{"agentId": sub.session, "parentAgentId": a.session}
	} else {
		sub.identity, sub.start, sub.stop = object{"agent_id": id}, "SubagentStart", "SubagentStop"
	}
	return &sub
}

// finishFor sends Copilot CLI's subagentStop, which comes under the parent's session.
func (a *agent) finishFor(sub *agent) string {
	a.t.Helper()
	return a.textIn(a.send(a.payload(a.stop, a.stopping(false), sub.identity)), a.hold)
}

func running(kind string) object {
	return object{"background_tasks": []object{{"id": "a", "type": kind, "status": "running"}}}
}

var subagentScenarios = map[string]func(a *agent){
	"siblings hear of their own work, and the parent of all that is left": func(a *agent) {
		one, two := a.begin().subagent("one").begin(), a.subagent("two").begin()
		a.hears(one.edit("one.go", "", "package shop\n\nfunc One() { later() }\n"), "one.go:3 typecheck")
		a.hears(two.edit("two.go", "", "package shop\n\nfunc Two() { save() }\n"))
		a.mends(one.edit("later.go", "", "package shop\n\nfunc later() {}\n"))
		a.hears(one.finish(false))
		a.hears(two.finish(false), "two.go:3 errcheck")
		a.hears(two.finish(true))
		a.hears(a.finish(false), "two.go:3 errcheck")
		a.newTurn()
		a.hears(a.finish(false))
	},
	"a shell edit in a shared checkout goes to the parent": func(a *agent) {
		a = a.as(codex)
		reader := a.begin().subagent("reader").begin()
		a.breakTill()
		a.hears(reader.finish(false))
		a.hears(a.finish(false), brokenTill)
	},
	"with no events for subagents, the parent hears in full what one was told": func(a *agent) {
		a.hears(a.begin().subagent("one").edit("price.go", "// price", "save()"), "price.go:6 errcheck")
		a.hears(a.finish(false), "price.go:6 errcheck")
	},
	"a subagent in its own worktree answers for its shell edits": func(a *agent) {
		a.write("price.go", "// price", "save()") // the user's
		sub := a.begin().inWorktree().subagent("one").begin()
		sub.breakTill()
		a.hears(sub.finish(false), brokenTill)
		a.hears(a.finish(false), ".claude/worktrees/w/"+brokenTill)
	},
	"a stop waits for a running subagent": func(a *agent) {
		a.hears(a.begin().subagent("a").edit("price.go", "package shop\n", "package shop\n\nimport \"unsafe\"\n"))
		a.silently(a.payload(a.stop, running("subagent")))
		a.hears(a.finish(false), "price.go:3 typecheck", "price.go:3 goimports")
	},
	"and keeps the baseline across a prompt, but waits for no command": func(a *agent) {
		a.begin().breakTill()
		a.silently(a.payload(a.stop, running("subagent")))
		a.newTurn()
		a.hears(a.textIn(a.send(a.payload(a.stop, running("shell"))), a.hold), brokenTill)
	},
	"a subagent's event that does not say whose it is counts for nothing": func(a *agent) {
		a = a.as(cursor).begin()
		a.breakTill()
		a.silently(a.payload("subagentStart"))
		a.silently(a.payload("subagentStop"))
		a.hears(a.finish(false), brokenTill)
	},
	"Copilot's parent hears what its subagent left": func(a *agent) {
		a = a.as(copilot).begin()
		sub := a.subagent("child")
		sub.newTurn()
		a.hears(sub.edit("shop.go", "func Total()", "func Sum()"))
		a.hears(sub.finish(false)) // Copilot CLI would drop it
		a.hears(a.finish(false), brokenTill)
	},
	"Copilot's subagent hears at subagentStop, and what its own subagent left": func(a *agent) {
		a = a.as(copilot).begin()
		sub := a.subagent("child")
		sub.newTurn()
		a.hears(sub.subagent("grandchild").edit("price.go", "// price", "save()"), "price.go:6 errcheck")
		a.hears(a.finishFor(sub), "price.go:6 errcheck")
		a.hears(sub.edit("price.go", "save()", "// mended"))
		a.hears(a.finish(false))
	},
}

func TestSubagents(t *testing.T) { playAll(t, subagentScenarios) }
