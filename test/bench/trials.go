package main

import (
	"context"
	"time"
)

// A trial is a series of rounds on one subject. In a round, each kind of work
// gets an edit and is timed, and then the rival is timed on the last of those edits.
type trial struct {
	kinds []kind
	edit  edit
	rival rival
	// usual matches the subjects of a full run. The costly trials take few.
	usual string
	// whole has the tools look at the whole module.
	whole    bool
	noDaemon bool
	// cold trials have one round, and no warm-up.
	cold bool
	// repeats multiplies the rounds of work that takes only milliseconds.
	repeats int
}

// A kind of work is one group of rows.
type kind struct {
	name, title string
	tool        tool
	target      target
	unsaved     bool
}

// A rival is what hotlint is compared with.
type rival struct {
	name string
	tool tool
	// install may fail, which skips the trial.
	install func(*lab, context.Context) error
	// edit is for a rival that needs its own: it would find hotlint's already checked, or fixed.
	edit edit
	// delay is how long it may wait before it starts work in the background.
	delay time.Duration
}

var (
	golangci     = rival{name: "golangci-lint", tool: golangciLint()}
	emptyProgram = rival{
		name:    "an empty Go program",
		tool:    process(func(s *site) []string { return []string{s.empty} }),
		install: (*lab).buildEmpty,
	}
)

const (
	oneOfEachSize = `^(cobra/own|lint-config/default|http2/default|revive/own|logrus/default)`
	quickEdits    = `^(cobra/own|lint-config/default|revive/own|logrus/default)`
	smallModules  = `^(cobra/own|revive/default|logrus/own)`
)

var trials = []trial{
	{
		edit: editBody, rival: golangci,
		kinds: []kind{
			{name: "hook", title: "Body edit, new `hook` process", tool: hook, target: target{mean: 12}},
			{name: "check", title: "Body edit, new `check` process", tool: hotlint("check"), target: target{mean: 12}},
			{name: "mcp", title: "Body edit, warm MCP", tool: inspect, target: target{mean: 20, each: 10}},
		},
	},
	{
		edit: editBody, usual: `^(cobra|go-sdk|lint|http2|revive|logrus)`,
		rival: rival{name: "gopls " + goplsVersion, tool: goplsDiagnostics, install: (*lab).installGopls, edit: editBody, delay: time.Second},
		kinds: []kind{{name: "gopls", title: "Body edit, warm MCP", tool: inspect, target: target{each: 1}}},
	},
	{
		edit: addDeclaration, rival: golangci, usual: oneOfEachSize,
		kinds: []kind{{name: "declaration", title: "New declaration, warm MCP", tool: inspect, target: target{mean: 8}}},
	},
	{
		edit: changeSignature, rival: golangci, usual: quickEdits,
		kinds: []kind{{name: "signature", title: "Changed signature, warm MCP", tool: inspect, target: target{mean: 8}}},
	},
	{
		edit: addImport, rival: golangci, usual: smallModules,
		kinds: []kind{{name: "import", title: "New import, warm MCP", tool: inspect, target: target{mean: 3}}},
	},
	{
		edit: addFile, rival: golangci, usual: smallModules,
		kinds: []kind{{name: "file", title: "New file, warm MCP", tool: inspect, target: target{mean: 3}}},
	},
	{
		edit: editBody, rival: golangci, usual: `^(lint-config|revive|gen200)/default`, whole: true,
		kinds: []kind{{name: "importers", title: "Body edit in a much-imported package, whole module, warm MCP", tool: inspect, target: target{mean: 20}}},
	},
	{
		edit: changeNothing, rival: golangci, usual: smallModules + `|^gen200/`, whole: true,
		kinds: []kind{{name: "unchanged", title: "Nothing changed, whole module, warm MCP", tool: inspect, target: target{mean: 20}}},
	},
	{
		edit: editBody, rival: golangci, usual: quickEdits, noDaemon: true,
		kinds: []kind{{name: "restart", title: "Body edit, no daemon, warm disk cache", tool: hotlint("check"), target: target{mean: 2}}},
	},
	{
		edit: moveToNewWorktree, rival: golangci, usual: `^(cobra/own|logrus/default)`, whole: true, noDaemon: true,
		kinds: []kind{{name: "worktree", title: "Second worktree, first run, whole module", tool: hotlint("check"), target: target{mean: 5}}},
	},
	{
		edit: emptyAllCaches, rival: golangci, usual: `^cobra/default`, whole: true, noDaemon: true, cold: true,
		kinds: []kind{{name: "cold", title: "First run, GOCACHE empty too, whole module", tool: hotlint("check"), target: target{mean: 2}}},
	},
	{
		edit: emptyLintCaches, rival: golangci, usual: `^(cobra/own|revive/default)`, whole: true, noDaemon: true, cold: true,
		kinds: []kind{{name: "first", title: "First run, GOCACHE warm, whole module", tool: hotlint("check"), target: target{mean: 1}}},
	},
	{
		rival: emptyProgram, usual: `^cobra/default`, repeats: 10,
		kinds: []kind{{name: "idle", title: "Hook event about no Go file", tool: idleHook, target: target{each: 1.0 / 5}}},
	},
	{
		rival: emptyProgram, usual: `^cobra/default`, repeats: 10, noDaemon: true,
		kinds: []kind{{name: "idle-alone", title: "Hook event about no Go file, no daemon", tool: idleHook, target: target{each: 1.0 / 5}}},
	},
	{
		edit: addFixable, usual: oneOfEachSize,
		rival: rival{name: "`inspect`", tool: inspectFile, edit: editBody},
		kinds: []kind{{name: "autofix", title: "`autofix` of one edited file, warm MCP", tool: fixing(autofixFile), target: target{each: 1.0 / 3}}},
	},
	{
		edit: unfix, usual: `^(cobra/own|logrus/default)`, whole: true,
		rival: rival{name: "golangci-lint `--fix`", tool: fixing(golangciLint("--fix")), edit: unfix},
		kinds: []kind{{name: "fix", title: "`fix` of the whole module", tool: fixing(hotlint("fix")), target: target{each: 1}}},
	},
	{
		edit: editBody, usual: oneOfEachSize,
		rival: rival{name: "`inspect`", tool: inspect, edit: editBody, delay: 300 * time.Millisecond},
		kinds: []kind{{name: "lsp", title: "`didChange` to published diagnostics", tool: typing, unsaved: true, target: target{slack: 50 * time.Millisecond}}},
	},
}
