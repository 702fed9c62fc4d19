package worker

import (
	"bytes"
	"cmp"
	"io"
	"strings"
)

// maxWords is how much of a line is kept, in bytes.
const maxWords = 300

// output passes on what a worker prints, and remembers enough to explain a crash.
type output struct {
	log   io.Writer
	line  []byte // the start of the unfinished line
	last  string // the last finished line that is not blank
	fatal string // the Go runtime's complaint, which a long stack trace follows
}

func (o *output) Write(text []byte) (int, error) {
	for part := range bytes.Lines(text) {
		o.line = append(o.line, part[:min(len(part), maxWords-len(o.line))]...)
		if part[len(part)-1] == '\n' {
			o.endLine()
		}
	}
	_, _ = o.log.Write(text) // a full disk must not break the worker's pipe
	return len(text), nil
}

func (o *output) endLine() {
	line := strings.TrimSpace(string(o.line))
	if strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") {
		o.fatal = line
	}
	o.line, o.last = o.line[:0], cmp.Or(line, o.last)
}

// lastWords may be called once the process has been waited for.
func (o *output) lastWords() string {
	return strings.ToValidUTF8(cmp.Or(o.fatal, strings.TrimSpace(string(o.line)), o.last), "")
}
