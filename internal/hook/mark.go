package hook

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"regexp"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
)

// mark recognises a finding after the code around it has moved. Each element
// hashes what the finding says together with one description of its place, from
// the strictest to the loosest. Line numbers are no part of any.
type mark [places]uint64

const (
	betweenSameLines = iota // in the same function, with the same neighbours
	inSameFunction
	inSameFile
	onSameCode // the offending code is the same and the rest of its line is not
	inAnyFile
	places
)

// wholeFile reports whether the mark is a formatter's, which stands for no particular code.
func (m mark) wholeFile() bool { return m[betweenSameLines] == m[inAnyFile] }

// functionName matches a function's header up to its name.
var functionName = regexp.MustCompile(`^func\s*(\([^)]*\))?\s*[^\s(\[]*`)

func hash(parts ...string) uint64 {
	h := fnv.New64a()
	for _, part := range parts {
		h.Write([]byte(part))
		h.Write([]byte{0})
	}
	return h.Sum64()
}

// squeeze drops white space, which formatters change.
func squeeze(line string) string { return strings.Join(strings.Fields(line), "") }

// wording is what a finding says and the line that it says it about.
func wording(f *api.Finding) (says, line string) {
	if f.Tag == api.TagFormatting {
		return f.Wording(), "" // it is about the whole file
	}
	return f.Wording(), squeeze(f.Range.StartLine)
}

// withoutRemark returns a range's first line up to any comment that follows the range.
func withoutRemark(r *api.Range) string {
	before, code, _ := r.Split()
	if comment := strings.Index(r.StartLine, "//"); r.End.Line == r.Start.Line && comment > 0 && comment >= len(before)+len(code) {
		return squeeze(r.StartLine[:comment])
	}
	return squeeze(r.StartLine)
}

// marks returns the mark of each finding, given the text of their files.
func marks(findings []api.Finding, text func(path string) []byte) []mark {
	files := map[string]func(int) surroundings{}
	all := make([]mark, len(findings))
	for i := range findings {
		f := &findings[i]
		says, line := wording(f)
		if f.Tag == api.TagFormatting {
			for place := range places {
				all[i][place] = hash(says, f.Path)
			}
			continue
		}
		if files[f.Path] == nil {
			files[f.Path] = surroundingsIn(text(f.Path))
		}
		around := files[f.Path](f.At.Line)
		function := around.function
		all[i] = mark{
			betweenSameLines: hash(says, f.Path, function, line, around.neighbours),
			inSameFunction:   hash(says, f.Path, function, line),
			inSameFile:       hash(says, f.Path, line),
			onSameCode:       hash(says, f.Path, function, offendingCode(&f.Range)),
			inAnyFile:        hash(says, withoutRemark(&f.Range)),
		}
	}
	return all
}

// surroundings is the function that a line lies in, and a hash of its neighbours.
type surroundings struct{ function, neighbours string }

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
				s.function = squeeze(functionName.FindString(lines[i]))
				break
			}
		}
		s.neighbours = fmt.Sprint(hash(squeeze(lines[number-1]), squeeze(lines[number+1])))
		known[number] = s
		return s
	}
}

// offendingCode returns the part of a range that lies on its first line.
func offendingCode(r *api.Range) string {
	_, code, _ := r.Split()
	return squeeze(code)
}

// pair matches marks one to one, the closest first, trying the places up to
// loosest. For each of now it returns an index into earlier, or -1.
func pair(now, earlier []mark, loosest int) []int {
	partner := make([]int, len(now))
	for i := range partner {
		partner[i] = -1
	}
	taken := make([]bool, len(earlier))
	for place := range loosest + 1 {
		free := map[uint64][]int{}
		for j, m := range earlier {
			if !taken[j] {
				free[m[place]] = append(free[m[place]], j)
			}
		}
		for i, m := range now {
			if queue := free[m[place]]; partner[i] < 0 && len(queue) > 0 {
				partner[i], taken[queue[0]] = queue[0], true
				free[m[place]] = queue[1:]
			}
		}
	}
	return partner
}

// lineCounts counts each line of a text, white space aside.
func lineCounts(text []byte) map[string]int {
	counts := map[string]int{}
	for line := range bytes.Lines(text) {
		counts[squeeze(string(line))]++
	}
	return counts
}
