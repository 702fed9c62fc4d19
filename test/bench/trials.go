package main

import (
	"context"
	"time"
)

// A trial is a series of rounds on one subject. In a round, each kind of work
// gets an edit and is timed, and then the rival is timed on the last of those edits.
// A trial with places has no rounds: see editPlaces.
type trial struct {
	kinds []kind
	edit  edit
	rival rival
	// usual matches the subjects of a full run. The costly trials take few.
	usual string
	// onRequest trials run only if -work names them.
	onRequest bool
	// fits, unless nil, says whether the flags about a checkout allow the trial.
	fits func(*checkout) bool
	// places is the share of -edits that the trial makes in real functions, chosen by the seed.
	places float64
	// within, unless nil, names the checkout's package to edit.
	within func(*checkout) string
	// whole has the tools look at the whole module.
	whole    bool
	noDaemon bool
	// cold trials have one round, and no warm-up.
	cold bool
	// repeats multiplies the rounds of work that takes only milliseconds.
	repeats int
	// rest follows the warm-up.
	rest time.Duration
}

// A kind of work is one group of rows.
type kind struct {
	name, title string
	tool        tool
	target      target
	unsaved     bool
	// prime is for trials with places.
	prime primer
	// compared demands the rival's very findings.
	compared bool
}

// A rival is what hotlint is compared with.
type rival struct {
	name string
	tool tool
	// install may fail, which skips the trial.
	install func(*lab, context.Context) (version string, err error)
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
	quickEdits    = `^(lint-config/default|logrus/own)`
	smallModules  = `^(cobra/own|revive/default|logrus/own)`
	ciModules     = `^(cobra/own|revive/default)`
	sinceModules  = ciModules + `|^lint-config/default`
)

// gitSettled is how long after a subject's `git reset` the daemon trusts the index's stamp, and keeps git's answers.
const gitSettled = 2500 * time.Millisecond

// noCheckout is for edits that need a subject's own function.
func noCheckout(c *checkout) bool { return c.dir == "" }

var (
	plainCheck = rival{name: "`check`", tool: hotlint("check"), edit: editBody}
	checkSince = hotlint("check", "--since=HEAD")
)

var trials = []trial{
	{
		edit: editBody, rival: golangci, usual: `^(cobra|lint-config|revive|logrus)/own|^http2/`, places: 1,
		kinds: []kind{
			{name: "real-mcp", title: "Edit in a real function, warm MCP", tool: inspect, prime: atWork, target: target{mean: 40, tenth: 20}},
			{name: "real-hook", title: "Edit in a real function, new `hook` process", tool: hook, prime: atWork},
			{name: "real-run", title: "Edit in a real function, `run` through the link", tool: runThroughLink, prime: atWork},
			{name: "real-lsp", title: "Edit in a real function, `didChange` to diagnostics", tool: typing, prime: atWork, unsaved: true},
		},
	},
	{
		edit: addImport, rival: golangci, usual: smallModules, places: 0.5,
		kinds: []kind{{name: "import", title: "New import in a real function, warm MCP", tool: inspect, prime: atWork, target: target{mean: 20, tenth: 8}}},
	},
	{
		edit: addFile, rival: golangci, usual: smallModules, places: 0.5,
		kinds: []kind{{name: "file", title: "New file in a real package, warm MCP", tool: inspect, prime: atWork, target: target{mean: 20, tenth: 8}}},
	},
	{
		edit: editBody, rival: golangci, usual: `^(cobra|go-sdk|lint|http2|revive|logrus|gen)`,
		kinds: []kind{
			{name: "hook", title: "Body edit, new `hook` process", tool: hook, target: target{mean: 12}},
			{name: "check", title: "Body edit, new `check` process", tool: hotlint("check"), target: target{mean: 12}},
			{name: "mcp", title: "Body edit, warm MCP", tool: inspect, target: target{mean: 20, each: 10}},
		},
	},
	{
		edit: editBody, usual: `^(cobra|revive|logrus)/default`,
		rival: rival{name: "gopls", tool: goplsDiagnostics, install: (*lab).installGopls, edit: editBody, delay: time.Second},
		kinds: []kind{{name: "gopls", title: "Body edit, warm MCP", tool: inspect, target: target{each: 1}}},
	},
	{
		edit: addDeclaration, rival: golangci, usual: quickEdits,
		kinds: []kind{{name: "declaration", title: "New declaration, warm MCP", tool: inspect, target: target{mean: 8}}},
	},
	{
		edit: changeSignature, rival: golangci, usual: quickEdits, fits: noCheckout, onRequest: true,
		kinds: []kind{{name: "signature", title: "Changed signature, warm MCP", tool: inspect, target: target{mean: 8}}},
	},
	{
		edit: editBody, rival: golangci, usual: `^(revive|gen200)/default`, whole: true,
		kinds: []kind{{name: "importers", title: "Body edit in a much-imported package, whole module, warm MCP", tool: inspect, target: target{mean: 20}}},
	},
	{
		edit: changeNothing, rival: golangci, usual: smallModules + `|^gen200/`, whole: true,
		kinds: []kind{{name: "unchanged", title: "Nothing changed, whole module, warm MCP", tool: inspect, target: target{mean: 20}}},
	},
	{
		edit: inFreshCheckout(editBody), rival: golangci, usual: ciModules, whole: true, noDaemon: true, places: 0.5,
		kinds: []kind{{name: "ci-edit", title: "CI, cache restored, after a real edit", tool: hotlint("check"), prime: cached, target: target{mean: 8}}},
	},
	{
		edit: inFreshCheckout(changeNothing), rival: golangci, usual: ciModules, whole: true, noDaemon: true,
		kinds: []kind{{name: "ci-unchanged", title: "CI, cache restored, nothing changed", tool: hotlint("check"), target: target{mean: 6}}},
	},
	{
		edit: emptyAllCaches, rival: golangci, usual: `^cobra/default`, whole: true, noDaemon: true, cold: true, onRequest: true,
		kinds: []kind{{name: "cold", title: "First run, GOCACHE empty too, whole module", tool: hotlint("check"), target: target{mean: 2}}},
	},
	{
		edit: emptyLintCaches, rival: golangci, usual: ciModules, whole: true, noDaemon: true, cold: true,
		kinds: []kind{
			{name: "first", title: "CI, first run, only GOCACHE warm", tool: hotlint("check"), target: target{mean: 3}},
			{name: "team", title: "CI, first run in a second checkout, with go-cacher", tool: teammate, compared: true, target: target{mean: 10}},
		},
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
		edit: addFixable, usual: oneOfEachSize, fits: noCheckout,
		rival: rival{name: "`inspect`", tool: inspectFile, edit: editBody},
		kinds: []kind{{name: "autofix", title: "`autofix` of one edited file, warm MCP", tool: fixing(autofixFile), target: target{each: 1.0 / 3}}},
	},
	{
		edit: unfix, usual: `^(cobra/own|logrus/default)`, whole: true, fits: noCheckout, onRequest: true,
		rival: rival{name: "golangci-lint `--fix`", tool: fixing(golangciLint("--fix")), edit: unfix},
		kinds: []kind{{name: "fix", title: "`fix` of the whole module", tool: fixing(hotlint("fix")), target: target{each: 1}}},
	},
	{
		edit: editBody, rival: plainCheck, usual: sinceModules, whole: true, repeats: 2, rest: gitSettled,
		kinds: []kind{{name: "since-edit", title: "`check --since`, whole module, warm, after an edit", tool: checkSince, target: target{mean: 1 / 1.5}}},
	},
	{
		edit: changeNothing, rival: rival{name: plainCheck.name, tool: plainCheck.tool}, usual: sinceModules, whole: true, repeats: 3, rest: gitSettled,
		kinds: []kind{{name: "since-unchanged", title: "`check --since`, whole module, warm, asked again", tool: checkSince, target: target{mean: 1 / 1.5}}},
	},
	{
		edit: editBody, rival: plainCheck, usual: sinceModules, whole: true, noDaemon: true, repeats: 2,
		kinds: []kind{{name: "since-alone", title: "`check --since`, whole module, no daemon, after an edit", tool: checkSince, target: target{mean: 1}}},
	},
	{
		edit: editBody, rival: plainCheck, usual: sinceModules, whole: true, noDaemon: true, places: 1,
		kinds: []kind{{name: "since-real", title: "`check --since`, whole module, no daemon, after a real edit", tool: checkSince, prime: cached, target: target{mean: 1}}},
	},
	{
		edit: editBody, usual: `^fsnotify/`, onRequest: true,
		rival: rival{name: "golangci-lint for each build", tool: golangciLintForEachBuild},
		kinds: []kind{{name: "platforms", title: "Body edit, `check --platform all`", tool: hotlint("check", "--platform=all"), target: target{mean: 20}}},
	},
	{
		edit: editBody, rival: golangci, places: 1,
		fits: func(c *checkout) bool { return c.editIn != "" }, within: func(c *checkout) string { return c.editIn },
		kinds: []kind{
			{name: "package", title: "Edit in a real function of one package, warm MCP", tool: inspect, prime: atWork, target: target{mean: 30}},
			{name: "package-first", title: "The first such edit after a start, MCP", tool: inspect, prime: justStarted, target: target{mean: 10}},
		},
	},
	{
		edit: addDeclaration, rival: golangci, whole: true,
		fits: func(c *checkout) bool { return c.exportIn != "" }, within: func(c *checkout) string { return c.exportIn },
		kinds: []kind{{name: "export", title: "New exported function, whole workspace, warm MCP", tool: inspect, target: target{mean: 50}}},
	},
	{
		edit: commentGoMod, whole: true, fits: func(c *checkout) bool { return c.goModIn != "" },
		rival: rival{name: "`inspect` with nothing changed", tool: inspect},
		kinds: []kind{{name: "gomod", title: "Comment in a go.mod, whole workspace, warm MCP", tool: inspect, target: target{slack: 50 * time.Millisecond}}},
	},
}
