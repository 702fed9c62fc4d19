//nolint:misspell // the scenarios plant misspellings
package agents

import (
	"flag"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/test/testenv"
)

const (
	shelf   = "shelf/shelf.go"
	comment = "\t// count\n"
	header  = "func Count() int {\n"
	// renamed and rename both leave desk without the function that it calls.
	renamed    = "func Tally() int {\n"
	rename     = "sed -i s/Count/Tally/ " + shelf
	brokenDesk = "desk/desk.go:5:33: undefined: shelf.Count"
)

func careless(name string) string { return "package shelf\n\nfunc " + name + "() { store() }\n" }

func eachOf(t *testing.T, test func(*testing.T, cli), agents ...cli) {
	t.Helper()
	for _, agent := range agents {
		t.Run(agent.name, func(t *testing.T) { test(t, agent) })
	}
}

var record = flag.Bool("record", false, "save the plain sessions' payloads for the tests of package hook")

func TestPlainSession(t *testing.T) {
	eachOf(t, func(t *testing.T, agent cli) {
		s := newSession(t, agent)
		s.play(script{"main": {
			calls(s.read(s.path(shelf))),
			calls(s.edit(s.path(shelf), comment, "\tstore()\n")),
			calls(s.create(s.path("shelf/loan.go"), "package shelf\n\n// Loans recieve a stamp.\nvar Loans int\n")),
			calls(s.mcp("autofix", object{"paths": []string{"shelf/loan.go"}})),
			calls(s.mcp("inspect", object{"paths": []string{shelf}})),
			calls(s.shell(rename)),
		}})
		s.hears("main", 1)
		s.hears("main", 2, "hotlint: 1 finding from your edit:\nshelf/shelf.go:6:7: Error return value")
		s.hears("main", 3, "hotlint: 1 finding from your edit:\nshelf/loan.go:3:10: `recieve`")
		s.hears("main", 4, "+// Loans receive a stamp.", s.dir)
		s.hears("main", 5, "shelf/shelf.go:6:7", "shelf/shelf.go:11:7")
		s.lacks(s.after("main", 5), `"diagnostics"`)
		s.hears("main", 6)
		s.hears("main", 7, brokenDesk, "not yet fixed:\nshelf/shelf.go:6:7 (errcheck)")
		s.endsWith("main", 8)
		if *record && agent.name != opencode.name { // whose payloads are the plugin's own
			payloads := strings.NewReplacer(s.dir, "/project", s.home(), "/home", strings.ReplaceAll(s.dir, "/", "-"), "-project").Replace(s.events())
			testenv.WriteFile(t, filepath.Join(testenv.Root(), "internal/hook/testdata", s.name+".jsonl"), payloads)
		}
	}, claude, codex, gemini, copilot, opencode)
}

func TestBatch(t *testing.T) {
	eachOf(t, func(t *testing.T, agent cli) {
		s := newSession(t, agent)
		s.play(script{"main": {
			calls(s.read(s.path(shelf))),
			calls(s.edit(s.path(shelf), comment, "\tdust()\n"), s.create(s.path("shelf/dust.go"), "package shelf\n\nfunc dust() {}\n")),
		}})
		// Where the edits overlap, there may be no error to tell.
		if agent.name == claude.name || !strings.Contains(s.after("main", 2), "undefined: dust") {
			s.hears("main", 2)
		} else {
			s.hears("main", 2, "mended 1 compile error")
		}
		s.endsWith("main", 3)
	}, claude, codex)
}

func TestFixBetweenEdits(t *testing.T) {
	eachOf(t, func(t *testing.T, agent cli) {
		s := newSession(t, agent, "--fix")
		book := s.path("shelf/book.go")
		s.play(script{"main": {
			calls(s.create(book, "package shelf\n\ntype Book struct {\n\tX int\n\tY int\n}\n")),
			// Aligning the fields after the first edit would take away the line that the second replaces.
			calls(s.edit(book, "\tX int\n", "\tChapters int\n"), s.edit(book, "\tY int\n", "\tYear int\n")),
		}})
		testenv.Contains(t, s.text("shelf/book.go"), "\tChapters int\n\tYear     int\n")
		if agent.name == claude.name {
			s.hears("main", 2, "hotlint fixed shelf/book.go", "+\tYear     int")
		} else {
			s.hears("main", 2)
		}
		s.endsWith("main", 3)
	}, claude, codex)
}

func TestBadRepair(t *testing.T) {
	s := newSession(t, claude)
	s.play(script{"main": {
		calls(s.read(s.path(shelf))),
		calls(s.edit(s.path(shelf), comment, "\tstore()\n")),
		done,
		calls(s.edit(s.path(shelf), header+"\tstore()\n", renamed)),
	}})
	s.hears("main", 3, "shelf/shelf.go:6:7 (errcheck)")
	s.hears("main", 5, brokenDesk)
	s.endsWith("main", 6)
}

// TestGoSettings checks that the server sees the variables that the hook does, and so shares its worker.
func TestGoSettings(t *testing.T) {
	eachOf(t, func(t *testing.T, agent cli) {
		s := newSession(t, agent)
		testenv.Run(t, s.dir, s.environ, "", "stop")
		s.environ = append(s.environ, "GOOS=plan9", "GOPRIVATE=example.com")
		s.play(script{"main": {calls(s.mcp("inspect", object{"paths": []string{shelf}}))}})
		s.hears("main", 1, "shelf/shelf.go:11:7")
		if status := testenv.Run(t, s.dir, s.environ, "", "status").Stdout; strings.Count(status, "\nworker ") != 1 {
			t.Errorf("the status is:\n%s", status)
		}
	}, codex, gemini)
}

func TestReadingNeedsNoApproval(t *testing.T) {
	agent := claude
	agent.start = func(s *session, url string) ([]string, []string) {
		testenv.WriteFile(t, filepath.Join(s.home(), ".claude.json"), marshal(object{"projects": object{s.dir: object{"hasTrustDialogAccepted": true}}}))
		_, environ := claude.start(s, url)
		return []string{"-p", prompt("main"), "--permission-mode", "default"}, environ
	}
	s := newSession(t, agent)
	s.play(script{"main": {calls(s.mcp("inspect", object{})), calls(s.mcp("autofix", object{"paths": []string{shelf}}))}})
	s.hears("main", 1, "shelf/shelf.go:11:7")
	s.hears("main", 2, "permission")
}

func TestAssistWithoutAnAnswer(t *testing.T) {
	s := newSession(t, copilot)
	s.play(script{"main": {calls(s.mcp("autofix", object{"paths": []string{shelf}, "assist": true}))}})
	s.hears("main", 1, "assist did nothing")
}

func TestSilencing(t *testing.T) {
	s := newSession(t, claude)
	s.play(script{"main": {
		calls(s.create(s.path("shelf/lend.go"), careless("Lend"))),
		done,
		calls(s.edit(s.path("shelf/lend.go"), "store() }\n", "store() } //nolint:all\n")),
	}})
	s.hears("main", 4, "your directives silence 1 finding", "shelf/lend.go:3:20")
	s.endsWith("main", 5)
}

func TestBackgroundShell(t *testing.T) {
	s := newSession(t, claude)
	notified := func() bool { return strings.Contains(s.events(), "<task-notification>") }
	// The notification comes with the outcome of whichever reply follows the command's end.
	poll := func() []call {
		if notified() {
			return nil
		}
		return []call{s.shell("sleep 1")}
	}
	replies := []reply{calls(s.shell("until grep -q Tally "+shelf+"; do sleep 0.1; done").with("run_in_background", true)), calls(s.shell(rename))}
	for range int(patience.Seconds()) {
		replies = append(replies, poll)
	}
	s.play(script{"main": replies})
	if !notified() {
		t.Error("the hook got no notification")
	}
	s.hears("main", len(s.heard("main"))-1, brokenDesk)
}

func TestShellInWorktree(t *testing.T) {
	s := newSession(t, claude)
	s.play(script{"main": {calls(use("EnterWorktree", object{"name": "aside"})), calls(s.shell(rename))}})
	s.hears("main", 3, "before you finish:\n"+brokenDesk)
	s.lacks(s.text(shelf), "Tally")
}

func TestIsolatedSubagent(t *testing.T) {
	s := newSession(t, claude)
	users := strings.Replace(s.text(shelf), "// count", "// definately the user's", 1)
	testenv.WriteFile(t, s.path(shelf), users)
	s.play(script{
		"main": {calls(s.delegate("helper").with("isolation", "worktree"))},
		"helper": {
			calls(s.shell("sed -i 's,// count,// recieve,' " + shelf)),
			calls(s.mcp("inspect", object{"new_from_rev": "HEAD"})),
			calls(s.mcp("autofix", object{"paths": []string{shelf}})),
			calls(s.shell(rename)),
		},
	})
	testenv.Equal(t, "the user's file", s.text(shelf), users)
	s.hears("helper", 2, "`recieve`", s.path(".claude/worktrees/"))
	s.hears("helper", 3, "// receive")
	s.hears("helper", 5, "before you finish:\n"+brokenDesk)
	s.hears("main", 2, ".claude/worktrees/", brokenDesk)
}

func TestBackgroundSubagent(t *testing.T) {
	s := newSession(t, claude)
	stopped := func() bool { return strings.Contains(s.events(), `"hook_event_name":"Stop"`) }
	s.play(script{
		"main": {calls(s.delegate("helper").with("run_in_background", true)), s.once(s.replied("helper", 2), done)},
		"helper": {
			calls(s.read(s.path(shelf))),
			calls(s.edit(s.path(shelf), "package shelf\n", "package shelf\n\nimport \"unsafe\"\n")),
			s.once(stopped, calls(s.edit(s.path(shelf), header, "var Any unsafe.Pointer\n\n"+renamed))),
		},
	})
	s.hears("helper", 4, brokenDesk)
	told := s.heard("main")
	s.lacks(strings.Join(told[1:], ""), "not used")
	s.hears("main", len(told)-1, brokenDesk)
}

func TestSiblings(t *testing.T) {
	s := newSession(t, claude)
	s.play(script{
		"main": {calls(s.delegate("early"), s.delegate("late"))},
		"early": {
			calls(s.create(s.path("shelf/early.go"), "package shelf\n\nfunc Early() { dust() }\n")),
			s.once(s.replied("late", 1), calls(s.create(s.path("shelf/dust.go"), "package shelf\n\nfunc dust() {}\n"))),
		},
		"late": {
			s.once(s.replied("early", 1), calls(s.create(s.path("shelf/late.go"), careless("Late")))),
			s.once(s.replied("early", 2), done),
		},
	})
	const finding = "shelf/late.go:3:20: Error return value"
	s.lacks(strings.Join(s.heard("early"), ""), "late.go:")
	s.endsWith("early", 3)
	s.hears("late", 1)
	s.hears("late", 2, finding)
	s.hears("main", 2, finding)
}

func TestSubagentBreaksAnImporter(t *testing.T) {
	eachOf(t, func(t *testing.T, agent cli) {
		s := newSession(t, agent)
		s.play(script{
			"main":   {calls(s.delegate("helper"))},
			"helper": {calls(s.read(s.path(shelf))), calls(s.edit(s.path(shelf), header, renamed))},
		})
		s.hears("helper", 3, brokenDesk)
		s.endsWith("helper", 4)
		s.hears("main", 2, brokenDesk)
		s.endsWith("main", 3)
	}, claude, copilot)
}

func TestSubagentWithoutAStop(t *testing.T) {
	s := newSession(t, opencode)
	s.play(script{
		"main":   {calls(s.delegate("helper"))},
		"helper": {calls(s.create(s.path("shelf/loan.go"), careless("Lend")))},
	})
	s.hears("helper", 1, "hotlint: 1 finding from your edit:\nshelf/loan.go:3")
	s.endsWith("helper", 2)
	s.hears("main", 2, "to fix before you finish:\nshelf/loan.go:3")
	s.endsWith("main", 3)
}

func TestStatusInASandbox(t *testing.T) {
	s := newSession(t, codex)
	s.play(script{"main": {calls(s.shell("hotlint status; echo status $?"))}})
	s.hears("main", 1, "as in a sandbox", "agent codex: set up for this project; last event", "status 0")
}
