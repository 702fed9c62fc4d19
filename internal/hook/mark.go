package hook

import (
	"bytes"
	"hash/fnv"
	"regexp"
	"strings"

	"github.com/hotlint/hotlint/internal/runtime/api"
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
	if comment := strings.Index(r.StartLine, "//"); r.End.Line == r.Start.Line && comment > 0 && comment >= r.End.Column-1 {
		return squeeze(r.StartLine[:comment])
	}
	return squeeze(r.StartLine)
}

// marks returns the mark of each finding, given the text of their files.
func marks(findings []api.Finding, text func(path string) []byte) []mark {
	files := map[string][]string{}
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
		lines, ok := files[f.Path]
		if !ok {
			lines = strings.Split(string(text(f.Path)), "\n")
			files[f.Path] = lines
		}
		function, above, below := surroundings(lines, f.At.Line-1)
		all[i] = mark{
			betweenSameLines: hash(says, f.Path, function, line, above, below),
			inSameFunction:   hash(says, f.Path, function, line),
			inSameFile:       hash(says, f.Path, line),
			onSameCode:       hash(says, f.Path, function, offendingCode(&f.Range)),
			inAnyFile:        hash(says, withoutRemark(&f.Range)),
		}
	}
	return all
}

// surroundings returns the function that a line lies in, and its neighbours.
func surroundings(lines []string, at int) (function, above, below string) {
	if at < 0 || at >= len(lines) {
		return "", "", ""
	}
	for i := at; i >= 0 && (i == at || !strings.HasPrefix(lines[i], "}")); i-- {
		if strings.HasPrefix(lines[i], "func") {
			function = squeeze(functionName.FindString(lines[i]))
			break
		}
	}
	if at > 0 {
		above = squeeze(lines[at-1])
	}
	if at+1 < len(lines) {
		below = squeeze(lines[at+1])
	}
	return function, above, below
}

// offendingCode returns the part of a range that lies on its first line.
func offendingCode(r *api.Range) string {
	code := r.StartLine
	if r.End.Line == r.Start.Line {
		code = code[:max(0, min(len(code), r.End.Column-1))]
	}
	return squeeze(code[max(0, min(len(code), r.Start.Column-1)):])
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
