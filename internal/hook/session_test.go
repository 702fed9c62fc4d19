//nolint:misspell // the scenarios plant misspellings
package hook_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/test/testenv"
)

// shop has one old finding, in Close.
const shop = `
-- go.mod --
module example.com/shop

go 1.24
-- .golangci.yml --
version: "2"
linters:
  default: none
  enable: [errcheck, misspell, unused]
formatters:
  enable: [gofmt, goimports]
issues:
  new: true
-- shop.go --
package shop

func save() error { return nil }

func Open() {
	// open
}

func Close() {
	save()
}

func Total() int { return discount() }
-- price.go --
package shop

func discount() int { return 1 }

func Price() {
	// price
}
-- till/till.go --
package till

import "example.com/shop"

func Ring() int { return shop.Total() }
`

func (a *agent) as(d dialect) *agent {
	other := *a
	other.dialect, other.session = d, a.session+d.name
	return &other
}

func (a *agent) says(text string, parts ...string) {
	a.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			a.t.Errorf("no %q in the text:\n%s", part, text)
		}
	}
}

// scenarios each start as Claude Code in a committed copy of shop, before any event.
var scenarios = map[string]func(a *agent){
	"the new one of two equal findings is told": func(a *agent) {
		a.write("shop.go", "func Close() {\n", "func Close() {\n\t// close\n")
		a.hears(a.begin().edit("shop.go", "\t// open\n", "\tsave()\n"), "shop.go:6 errcheck")
		a.hears(a.edit("shop.go", "func Close() {\n", "func Close() {\n\tsave()\n"), "shop.go:10 errcheck")
		a.hears(a.edit("shop.go", "func Open() {\n\tsave()\n", "func Open() {\n"))
		a.hears(a.finish(false), "shop.go:9 errcheck again")
	},
	"an old finding stays old when it moves, is reworded or comes back": func(a *agent) {
		a.hears(a.begin().edit("shop.go", "func Close() {\n\tsave()", "func Shut() {\n\tsave()"))
		a.hears(a.edit("shop.go", "\tsave()\n", "\tsave() // at last\n"))
		a.hears(a.edit("shop.go", "\tsave() //", "\t_ = save() //"))
		a.hears(a.edit("shop.go", "\t_ = save() //", "\tsave() //"))
		a.git("mv", "shop.go", "store.go")
		a.hears(a.finish(false))
	},
	"a finding that was fixed and made again is told again": func(a *agent) {
		a.hears(a.begin().edit("price.go", "// price", "save()"), "price.go:6 errcheck")
		a.hears(a.edit("price.go", "save()", "// price"))
		a.hears(a.edit("price.go", "// price", "save()"), "price.go:6 errcheck")
	},
	"a file that was tidied and spoilt again is told": func(a *agent) {
		a.write("price.go", "return 1", "return   1")
		a.hears(a.begin().edit("price.go", "return   1", "return 1"))
		a.hears(a.edit("price.go", "\t// price", "// price"), "price.go:6 gofmt", "price.go:6 goimports")
	},
	"an edit leaves a sibling's function unused": func(a *agent) {
		a.hears(a.begin().edit("shop.go", "return discount()", "return 0"), "price.go:3 unused")
	},
	"what another system's file uses is not unused": func(a *agent) {
		a.begin()
		a.hears(a.edit("price.go", "return 1 }", "return rate() }\n\nfunc rate() int { return 1 }"))
		testenv.WriteFile(a.t, filepath.Join(a.dir, "price_plan9.go"), "package shop\n\nvar Nine = discount()\n")
		a.hears(a.edit("shop.go", "return discount()", "return 0"))
		a.hears(a.edit("price_plan9.go", "discount()", "rate()"), "price.go:3 unused")
	},
	"an old finding's statement is edited": func(a *agent) {
		a.hears(a.begin().edit("shop.go", "\tsave()", "\tdefer save()"))
	},
	"unused code that the edit added waits": func(a *agent) {
		a.hears(a.begin().edit("price.go", "package shop\n", "package shop\n\nimport \"unsafe\"\n\nfunc soon() {}\n\nfunc never() {}\n"))
		a.hears(a.edit("price.go", "// price", "soon()"))
		a.hears(a.finish(false), "price.go:3 typecheck", "price.go:3 goimports", "price.go:7 unused")
	},
	"what a compile error hid is told once it is mended": func(a *agent) {
		a.hears(a.begin().edit("price.go", "// price", "save()\n\tmissing()"), "price.go:7 typecheck")
		a.hears(a.edit("shop.go", "// open", "// still broken"))
		a.hears(a.edit("price.go", "\n\tmissing()", "\n\t// mended"), "price.go:6 errcheck")
	},
	"mending somebody's compile error uncovers nothing old": func(a *agent) {
		a.write("price.go", "// price", "missing()")
		a.hears(a.begin().edit("price.go", "missing()", "save()"), "price.go:6 errcheck")
		a.hears(a.finish(false), "price.go:6 errcheck again")
	},
	"a broken importer is told at stop, once": func(a *agent) {
		a.hears(a.begin().edit("shop.go", "func Total()", "func Sum()"))
		a.hears(a.finish(false), "till/till.go:5 typecheck")
		a.hears(a.finish(false))
		a.hears(a.finish(true))
	},
	"a removed package breaks its importer": func(a *agent) {
		a.write("safe/safe.go", "", "package safe\n")
		a.write("till/till.go", "\nfunc", "\nimport _ \"example.com/shop/safe\"\n\nfunc")
		a.commit()
		a.begin().remove("safe")
		a.hears(a.finish(false), "till/till.go:5 typecheck")
	},
	"a new package": func(a *agent) {
		a.hears(a.begin().edit("cart/é b.go", "", "package cart\n\nfunc F() error { return nil }\n\nfunc G() { F() }\n"), "cart/é b.go:5 errcheck")
	},
	"a file for another system": func(a *agent) {
		a.hears(a.begin().edit("shop_plan9.go", "", "package shop\n\nfunc Nine() { save() }\n"), "shop_plan9.go:3 errcheck")
	},
	"CRLF and a byte order mark": func(a *agent) {
		a.write("shop.go", "", "\ufeff"+strings.ReplaceAll(a.read("shop.go"), "\n", "\r\n"))
		a.flags = append(a.flags, "--fix")
		a.hears(a.batching().edit("shop.go", "// open", "save() // recieve"), "shop.go:6 errcheck")
		a.says(a.read("shop.go"), "\ufeffpackage shop\r\n", "save() // receive\r\n")
	},
	"an agent that was held back is not held again": func(a *agent) {
		a.begin().write("price.go", "// price", "save()")
		a.hears(a.finish(false), "price.go:6 errcheck")
		a.write("shop.go", "// open", "save()")
		a.hears(a.finish(true))
		a.newTurn()
		a.hears(a.finish(false), "shop.go:6 errcheck")
	},
	"an event delivered twice is answered once": func(a *agent) {
		a.as(copilot).begin()
		a.dialect, a.session = copilot, a.session+copilot.name
		c := a.changeOf("price.go", "// price", "save()")
		event := a.apply("price.go", c.old, c.new)
		a.hears(a.textIn(a.send(event), a.context), "price.go:6 errcheck")
		a.silently(event)
		a.dialect = copilotAsClaude
		a.silently(a.payload(a.post, a.tool(c, a.dir, true)))
	},
	"the baseline outlives the daemon": func(a *agent) {
		a.environ = testenv.Env(a.t)
		a.hears(a.begin().edit("price.go", "// price", "save()"), "price.go:6 errcheck")
		testenv.Run(a.t, a.dir, a.environ, "", "stop")
		a.environ = append(a.environ, "HOTLINT_DAEMON=0")
		a.hears(a.edit("price.go", "package shop\n", "package shop\n\n// moved\n"))
		a.hears(a.finish(false), "price.go:8 errcheck again")
	},

	"the user's work before the session and between turns": func(a *agent) {
		a.write("shop.go", "// open", "save()")
		a.write("mine.go", "", "package shop\n\nfunc mine() {}\n")
		a.hears(a.begin().edit("shop.go", "package shop\n", "package shop\n\n// edited\n"))
		a.hears(a.finish(false))
		a.write("price.go", "// price", "save()")
		a.newTurn()
		a.hears(a.edit("price.go", "return 1", "return 2"))
		a.hears(a.finish(false))
	},
	"an interrupted turn is swept with the next": func(a *agent) {
		a.hears(a.begin().edit("shop.go", "func Total()", "func Sum()"))
		a.write("price.go", "// price", "save()") // the user's
		a.newTurn()
		a.hears(a.finish(false), "till/till.go:5 typecheck")
	},
	"a checkout": func(a *agent) {
		a.branch("theirs", "price.go", "// price", "save()")
		a.begin().git("checkout", "-q", "theirs")
		a.write("shop.go", "// open", "save()")
		a.hears(a.finish(false), "shop.go:6 errcheck")
	},
	"a rebase of the agent's commit": func(a *agent) {
		a.branch("theirs", "shop.go", "func Total() int {", "func theirs() {}\n\nfunc Total() int {")
		a.hears(a.begin().edit("shop.go", "// open", "save()"), "shop.go:6 errcheck")
		a.commit()
		a.git("rebase", "-q", "theirs")
		a.hears(a.finish(false), "shop.go:6 errcheck again")
	},
	"the agent's own commit hides nothing": func(a *agent) {
		a.begin().write("price.go", "// price", "save()")
		a.commit()
		a.git("checkout", "-qb", "topic")
		a.hears(a.finish(false), "price.go:6 errcheck")
	},
	"a popped stash and a file from another branch": func(a *agent) {
		a.branch("theirs", "price.go", "// price", "save()")
		a.write("shop.go", "// open", "save()")
		a.git("stash", "-q")
		a.begin().git("stash", "pop", "-q")
		a.git("checkout", "theirs", "--", "price.go")
		a.hears(a.finish(false))
	},
	"another session in the same tree": func(a *agent) {
		other := a.begin().as(codex).begin()
		other.hears(other.edit("price.go", "// price", "save()"), "price.go:6 errcheck")
		a.hears(a.finish(false))
		other.hears(other.finish(false), "price.go:6 errcheck again")
	},
	"without git": func(a *agent) {
		a.remove(".git")
		a.begin().write("price.go", "// price", "save()")
		a.hears(a.finish(false), "price.go:6 errcheck")
	},
	"git writes no index and runs none of the repository's programs": func(a *agent) {
		a.write(".git/info/attributes", "", "*.go filter=mine\n")
		a.git("config", "filter.mine.clean", "touch ran; cat")
		a.git("config", "core.fsmonitor", "touch ran; false")
		// An index older than its files makes git compare their contents.
		testenv.Check(a.t, os.Chtimes(filepath.Join(a.dir, ".git/index"), time.Time{}, time.Now().Add(-time.Hour)))
		testenv.Check(a.t, os.Chtimes(filepath.Join(a.dir, "shop.go"), time.Time{}, time.Now().Add(time.Hour)))
		index := a.read(".git/index")
		a.hears(a.begin().finish(false))
		if a.read(".git/index") != index {
			a.t.Error("the index changed")
		}
		if _, err := os.Stat(filepath.Join(a.dir, "ran")); err == nil {
			a.t.Error("a program from the repository's config ran")
		}
	},

	"without the old text, a patch is undone": func(a *agent) {
		a.write("shop.go", "// open", "save()") // the user's
		a = a.as(codex)
		a.noPre = true
		text := a.edit("shop.go", "func Close() {\n", "func Close() {\n\tsave() // new\n")
		a.says(a.hears(text, "shop.go:10 errcheck"), "from your edit")
	},
	"without the old text, the last state seen serves": func(a *agent) {
		a.write("shop.go", "// open", "save()") // the user's
		a = a.as(cursor).begin()
		a.noPre = true
		a.says(a.hears(a.edit("shop.go", "return discount()", "return 0"), "price.go:3 unused"), "from your edit")
		a.hears(a.edit("shop.go", "return 0", "return 1"))
	},
	"a guess is told, and neither fixed nor held": func(a *agent) {
		a.write("shop.go", "// open", "// recieve") // the user's
		a = a.as(cursor)
		a.noPre, a.flags = true, append(a.flags, "--fix")
		a.says(a.hears(a.edit("shop.go", "package shop", "package shop // edited"), "shop.go:6 misspell"), "somebody else's")
		a.says(a.read("shop.go"), "recieve")
		a.hears(a.finish(false))
	},
	"a stop with no start holds only for the agent's edits": func(a *agent) {
		a.write("price.go", "// price", "save()")
		a.says(a.hears(a.textIn(a.send(a.payload(a.stop)), toUser), "price.go:6 errcheck"), "somebody else's")
		a = a.as(codex)
		a.hears(a.edit("shop.go", "func Total()", "func Sum()"))
		a.says(a.finish(false), "1 finding to fix before you finish:\ntill/till.go:5")
	},

	"fix takes new findings only, and shows what it did": func(a *agent) {
		a.write("shop.go", "// open", "// recieve")
		a.flags = append(a.flags, "--fix")
		text := a.batching().edit("shop.go", "\tsave()\n", "\tsave()\n  // definately\n\t// recieve\n")
		a.says(text, "hotlint fixed shop.go", "-  // definately\n", "+\t// definitely\n")
		a.says(a.read("shop.go"), "func Open() {\n\t// recieve\n", "\tsave()\n\t// definitely\n\t// receive\n")
		if told := listed(toldLine, text); len(told) > 0 {
			a.t.Errorf("told %q", told)
		}
		a.hears(a.finish(false))
	},
	"fix keeps what is not used yet": func(a *agent) {
		a.flags = append(a.flags, "--fix")
		a.batching().edit("price.go", "package shop\n", "package shop\n\nimport \"unsafe\"\n\nfunc soon()   {}\n")
		a.says(a.read("price.go"), "import \"unsafe\"\n\nfunc soon() {}\n")
	},
	"without fix nothing is written, and the text is the manual's": func(a *agent) {
		text := a.hears(a.begin().edit("price.go", "// price", "save() // recieve"), "price.go:6 errcheck", "price.go:6 misspell")
		a.says(testenv.ReadFile(a.t, filepath.Join(testenv.Root(), "docs/agents.md")), "```\n"+text+"\n```")
		a.says(a.read("price.go"), "recieve")
	},

	"a long list is cut, with compile errors first and true totals": func(a *agent) {
		text := a.begin().edit("price.go", "// price", "var idle int\n"+strings.Repeat("\tsave()\n", 399)+"\tsave()")
		shown := len(listed(toldLine, text))
		a.says(text, "400 findings", fmt.Sprintf("and %d more", 400-shown))
		final := a.finish(false)
		a.says(final, "1 finding to fix before you finish:\nprice.go:6:6: declared and not used", "400 findings reported earlier")
		if len(text) >= 8000 || len(final) >= 8000 || shown < 50 {
			a.t.Errorf("%d findings in %d bytes, then %d bytes", shown, len(text), len(final))
		}
	},
	"past the budget the findings come with the next event": func(a *agent) {
		gate, flags := testenv.NewGate(a.t, a.environ), a.flags
		a.environ, a.flags = append(a.environ, gate.Path), []string{"--budget=1ms"}
		a.says(a.edit("price.go", "// price", "save()"), "still running")
		gate.Open()
		a.flags = flags
		a.hears(a.edit("till/till.go", "package till", "package till // edited"), "price.go:6 errcheck")
	},
	"a bad config is told once, and what it hid afterwards": func(a *agent) {
		a.says(a.begin().warnedAtEdit(".golangci.yml", "linters:", "linters: ["), "hotlint cannot check", ".golangci.yml")
		a.hears(a.edit("price.go", "// price", "save()"))
		a.hears(a.finish(true))
		a.hears(a.edit(".golangci.yml", "linters: [", "linters:"))
		a.hears(a.edit("shop.go", "// open", "// edited"), "price.go:6 errcheck")
	},
	"a missing go is told once": func(a *agent) {
		a.environ = append(a.environ, "HOTLINT_DAEMON=0", "PATH="+a.t.TempDir())
		a.says(a.warnedAtEdit("price.go", "// price", "save()"), "hotlint cannot check", "go")
		a.hears(a.edit("till/till.go", "package till", "package till // edited"))
	},
	"a broken go.mod": func(a *agent) {
		a.says(a.begin().warnedAtEdit("go.mod", "go 1.24", "go 1.24\nrequire ("), "go.mod")
	},
	"a relative config is found from a subdirectory": func(a *agent) {
		a.write("ci/lint.yml", "", "version: \"2\"\nlinters: {default: none, enable: [godox]}\n")
		a.dir, a.flags = filepath.Join(a.dir, "till"), append(a.flags, "--config", "ci/lint.yml")
		a.hears(a.edit("till.go", "func Ring", "// TODO: ring\nfunc Ring"), "till.go:5 godox")
	},
	"eight hooks at once": func(a *agent) {
		a.begin()
		var events, want []string
		for i := range 8 {
			name := fmt.Sprintf("part%d.go", i)
			events = append(events, a.apply(name, "", fmt.Sprintf("package shop\n\nfunc Part%d() { save() }\n", i)))
			want = append(want, name+":3 errcheck")
		}
		replies := make([]string, 2*len(events))
		var group sync.WaitGroup
		for i := range replies {
			group.Go(func() { replies[i] = a.send(events[i/2]) })
		}
		group.Wait()
		var got []string
		for _, reply := range replies {
			got = append(got, listed(toldLine, a.textIn(reply, a.context))...)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			a.t.Errorf("\n got %q\nwant %q", got, want)
		}
	},
}

// branch commits somebody else's change on a new branch, and comes back.
func (a *agent) branch(name, file, old, text string) {
	a.git("checkout", "-qb", name)
	a.write(file, old, text)
	a.commit()
	a.git("checkout", "-q", "-")
}

func TestSessions(t *testing.T) { playAll(t, scenarios) }

func playAll(t *testing.T, scenarios map[string]func(*agent)) {
	t.Helper()
	environ := testenv.Env(t)
	for name, play := range scenarios {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := &agent{dialect: claude, t: t, dir: testenv.Module(t, shop), environ: slices.Clip(environ), session: name, flags: []string{"--budget=10m"}}
			a.git("init", "-q")
			a.commit()
			play(a)
		})
	}
}

func TestOddPayloads(t *testing.T) {
	a := &agent{dialect: claude, t: t, dir: testenv.Module(t, shop), environ: testenv.Env(t), session: "odd"}
	cache := env.Getenv(a.environ, "HOTLINT_CACHE")
	untouched, err := os.ReadDir(cache)
	testenv.Check(t, err)

	huge := strings.Repeat("x", 20<<20)
	edited := func(tool, name string) string {
		return a.payload(a.post, object{"tool_name": tool, "tool_input": object{"file_path": name, "content": "x"}})
	}
	for _, payload := range []string{
		"", "{", "null", "[]", "7", "{}", "\x00\xff", huge, strings.Repeat("[", 20<<20),
		`{"hook_event_name":7,"tool_input":[],"cwd":{}}`,
		a.payload("Notification"),
		a.payload(a.post, object{"tool_name": "Write", "tool_input": object{"file_path": "big.txt", "content": huge}}),
		edited("Write", "README.md"), edited("read_file", "shop.go"), edited("Write", "testdata/bad.go"), edited("Edit", "vendor/a/a.go"),
	} {
		a.silently(payload)
	}
	if now, _ := os.ReadDir(cache); len(now) != len(untouched) {
		t.Errorf("payloads about no Go code left %v in the state directory", now)
	}

	a.flags = []string{"--budget=10m"}
	a.silently(edited("Write", "gone/missing.go"))
	c := a.changeOf("price.go", "// price", "save()")
	a.write("price.go", c.old, c.new)
	reply := a.send(a.payload(a.post, a.tool(c, a.dir, true), object{"padding": huge}))
	a.hears(a.textIn(reply, a.context), "price.go:6 errcheck")

	for _, flags := range [][]string{{"--no-such-flag"}, {"--budget=soon"}, {"--budget=0"}} {
		out := testenv.Run(t, a.dir, a.environ, edited("Write", "shop.go"), append([]string{"hook"}, flags...)...)
		if out.Status != 0 || out.Stdout != "" || out.Stderr == "" {
			t.Errorf("hook %s came to %+v", flags, out)
		}
	}
}

func TestStateIsPrivateAndPruned(t *testing.T) {
	a := &agent{dialect: claude, t: t, dir: testenv.Module(t, shop), environ: testenv.Env(t), session: "old"}
	sessions := filepath.Join(env.Getenv(a.environ, "HOTLINT_CACHE"), "sessions")
	only := func() string {
		t.Helper()
		dirs, err := filepath.Glob(filepath.Join(sessions, "*"))
		if err != nil || len(dirs) != 1 {
			t.Fatalf("the sessions are %q, %v", dirs, err)
		}
		return dirs[0]
	}
	a.newTurn()
	old := only()
	testenv.Check(t, os.Chtimes(old, time.Time{}, time.Now().AddDate(0, 0, -8)))
	a.session = "../new"
	a.newTurn()
	if only() == old {
		t.Error("the idle session was kept")
	}

	testenv.WriteFile(t, filepath.Join(only(), "state.1"), "damaged")
	a.newTurn()
	testenv.Check(t, filepath.Walk(sessions, func(path string, info os.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}
