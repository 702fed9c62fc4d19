package cli

import (
	"bufio"
	"io"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
)

func TestExcerpt(t *testing.T) {
	long := strings.Repeat("x", 200)
	for _, c := range []struct {
		line                string
		start, endLine, end int
		code, marks         string
	}{
		{"\t世界 = f()", 11, 1, 14, "    世界 = f()", "           ^^^"},
		{"if ok {", 1, 3, 2, "if ok {", "^^^^^^^"},
		{"f(", 3, 1, 3, "f(", "  ^"},
		{"a \x1b[2J\u202e", 1, 1, 2, "a \ufffd[2J\ufffd", "^"},
		{long + "!" + long, 201, 1, 202, "..." + long[:80] + "!" + long[:77] + "...", strings.Repeat(" ", 83) + "^"},
	} {
		r := api.Range{Start: api.Position{Line: 1, Column: c.start}, End: api.Position{Line: c.endLine, Column: c.end}, StartLine: c.line}
		if code, marks := excerpt(r); code != c.code || marks != c.marks {
			t.Errorf("got\n%s\n%s\nwant\n%s\n%s", code, marks, c.code, c.marks)
		}
	}
}

func TestColor(t *testing.T) {
	for _, c := range []struct {
		flag, variable string
		terminal, want bool
	}{
		{"auto", "NO_COLOR=", true, true},
		{"auto", "NO_COLOR=1", true, false},
		{"auto", "TERM=dumb", true, false},
		{"auto", "TERM=xterm", false, false},
		{"always", "NO_COLOR=1", false, true},
		{"never", "TERM=xterm", true, false},
	} {
		flags := outputFlags{color: &choice{value: c.flag}}
		if got := flags.newText(&env.Env{Environ: []string{c.variable}}, io.Discard, c.terminal).color; got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestProgressIsShownAndErased(t *testing.T) {
	terminal, stderr := io.Pipe()
	progress := startProgress(&env.Env{Stderr: stderr, StderrTerminal: true})
	progress.update(api.Progress{Done: 3, Total: 8})
	screen := bufio.NewReader(terminal)
	if shown, _ := screen.ReadString(')'); !strings.HasPrefix(shown, eraseLine+"analysed 3 of 8 packages (") {
		t.Errorf("got %q", shown)
	}
	go func() {
		progress.stop()
		stderr.Close()
	}()
	if rest, _ := io.ReadAll(screen); !strings.HasSuffix(string(rest), eraseLine) {
		t.Errorf("ended with %q", rest)
	}
}
