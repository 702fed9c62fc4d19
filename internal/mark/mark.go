// Package mark tells which findings of two versions of the code are the same ones.
package mark

import (
	"fmt"
	"hash/fnv"
	"regexp"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
)

// Mark recognises a finding after the code around it has moved. Each element
// hashes what the finding says together with one description of its place, from
// the strictest to the loosest. Line numbers are no part of any.
type Mark [places]uint64

// The places.
const (
	BetweenSameLines = iota // in the same function, with the same neighbours
	InSameFunction
	InSameFile
	OnSameCode // the offending code is the same and the rest of its line is not
	InAnyFile
	places
)

// WholeFile reports whether the mark is a formatter's, which stands for no particular code.
func (m Mark) WholeFile() bool { return m[BetweenSameLines] == m[InAnyFile] }

// functionName matches a function's header up to its name.
var functionName = regexp.MustCompile(`^func\s*(\([^)]*\))?\s*[^\s(\[]*`)

// fileName matches a file that a message quotes, which may be renamed.
var fileName = regexp.MustCompile(`[^\s"\x60]+\.go\b`)

func hash(parts ...string) uint64 {
	h := fnv.New64a()
	for _, part := range parts {
		h.Write([]byte(part))
		h.Write([]byte{0})
	}
	return h.Sum64()
}

// Squeeze drops white space, which formatters change.
func Squeeze(line string) string { return strings.Join(strings.Fields(line), "") }

// Surplus counts how many more times one text has each squeezed line than another.
func Surplus(text, other []byte) map[string]int {
	surplus := map[string]int{}
	for sign, text := range map[int][]byte{+1: text, -1: other} {
		for line := range strings.Lines(string(text)) {
			surplus[Squeeze(line)] += sign
		}
	}
	return surplus
}

// Wording is what a finding says and the line that it says it about.
func Wording(f *api.Finding) (says, line string) {
	if f.Tag == api.TagFormatting {
		return f.Wording(), "" // it is about the whole file
	}
	if says = f.Wording(); strings.Contains(says, ".go") {
		says = fileName.ReplaceAllString(says, "")
	}
	return says, Squeeze(f.Range.StartLine)
}

// withoutRemark returns a range's first line up to any comment that follows the range.
func withoutRemark(r *api.Range) string {
	before, code, _ := r.Split()
	if comment := strings.Index(r.StartLine, "//"); r.End.Line == r.Start.Line && comment > 0 && comment >= len(before)+len(code) {
		return Squeeze(r.StartLine[:comment])
	}
	return Squeeze(r.StartLine)
}

// All returns the mark of each finding, given the text of their files.
func All(findings []api.Finding, text func(path string) []byte) []Mark {
	surroundings := surroundingsOf(text)
	all := make([]Mark, len(findings))
	for i := range findings {
		f := &findings[i]
		says, line := Wording(f)
		if f.Tag == api.TagFormatting {
			for place := range places {
				all[i][place] = hash(says, f.Path)
			}
			continue
		}
		around := surroundings(f)
		function := around.function
		all[i] = Mark{
			BetweenSameLines: hash(says, f.Path, function, line, around.neighbours),
			InSameFunction:   hash(says, f.Path, function, line),
			InSameFile:       hash(says, f.Path, line),
			OnSameCode:       hash(says, f.Path, function, offendingCode(&f.Range)),
			InAnyFile:        hash(says, withoutRemark(&f.Range)),
		}
	}
	return all
}

// surroundings is the function that a line lies in, and a hash of its neighbours.
type surroundings struct{ function, neighbours string }

// surroundingsOf returns a look-up by finding, which reads each file once.
func surroundingsOf(text func(path string) []byte) func(*api.Finding) surroundings {
	files := map[string]func(int) surroundings{}
	return func(f *api.Finding) surroundings {
		if files[f.Path] == nil {
			files[f.Path] = surroundingsIn(text(f.Path))
		}
		return files[f.Path](f.At.Line)
	}
}

// surroundingsIn returns a look-up by line number, which does no work twice.
func surroundingsIn(text []byte) func(number int) surroundings {
	lines := strings.Split("\n"+string(text)+"\n", "\n") // from 1, and each has neighbours
	known := map[int]surroundings{}
	return func(number int) surroundings {
		s, ok := known[number]
		if ok || number < 1 || number >= len(lines)-1 {
			return s
		}
		for i := number; i > 0 && (i == number || !strings.HasPrefix(lines[i], "}")); i-- {
			if earlier, ok := known[i]; ok {
				s.function = earlier.function
				break
			}
			if strings.HasPrefix(lines[i], "func") {
				s.function = Squeeze(functionName.FindString(lines[i]))
				break
			}
		}
		s.neighbours = fmt.Sprint(hash(Squeeze(lines[number-1]), Squeeze(lines[number+1])))
		known[number] = s
		return s
	}
}

// offendingCode returns the part of a range that lies on its first line.
func offendingCode(r *api.Range) string {
	_, code, _ := r.Split()
	return Squeeze(code)
}
