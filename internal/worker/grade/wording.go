package grade

import (
	"bytes"
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source/edit"
	"github.com/hotlint/hotlint/internal/source/gofile"
)

// No list of markers is complete, so a line that looks like data is left alone too.
var (
	data = regexp.MustCompile(`^(?:\t| {4})` + // a block of code
		`|^\s*[a-z][\w.-]*:\s|^\s*[\w.-]+(?: \w+)?:\s*\S+(?:,\s*\S+)*\s*$` + // a key and its value
		`|\w=\S|\s@\w|\{\{` + // settings, parameters and templates
		`|^\s*[<$!%{]|^\s*\[[^\]]*\]\s*$|^[^a-z]*[A-Z]{3}[^a-z]*$|^\s*\w+-\S+\s*$`) // <!-- x -->, [START x], END OMIT, no-cover
	note = regexp.MustCompile(`^\s*(?i:todo|fixme|note|bug|deprecated)\b`)
)

// longestSentence, in bytes, also bounds the work for each of a line's fixes.
const longestSentence = 1000

// inSentence admits one edit to a line of a comment that only people read, before and after.
func (s *site) inSentence() bool {
	e := edit.Trim(s.file.Text, s.edits[0])
	// A line break in a comment can end a statement.
	if len(s.edits) > 1 || !s.file.InProse(e) || bytes.ContainsRune(s.file.Text[e.Start:e.End], '\n') {
		return false
	}
	comment := s.file.Touching(gofile.Span{Start: e.Start, End: e.End})[0]
	line := gofile.Span{Start: max(comment.Start, s.lineAt(e.Start).Start), End: min(comment.End, s.lineAt(e.End).End)}
	if line.End-line.Start > longestSentence || s.trailsConstant(comment) {
		return false
	}
	words := string(s.file.Text[line.Start:line.End])
	if line.Start == comment.Start {
		words = words[len("//"):]
	}
	return (note.MatchString(words) || !data.MatchString(words)) && !gofile.Marked(s.file.After(line, []api.Edit{e}))
}

// trailsConstant reports whether a comment may be a constant's text, as for stringer -linecomment.
func (s *site) trailsConstant(comment gofile.Comment) bool {
	code := len(bytes.TrimRight(s.file.Text[:comment.Start], " \t"))
	return !s.startsLine(comment.Start) && slices.ContainsFunc(s.file.Around(api.Edit{Start: code - 1, End: code}), func(n ast.Node) bool {
		decl, ok := n.(*ast.GenDecl)
		return ok && decl.Tok == token.CONST
	})
}

// inSeveralWords is inSentence, but not for a comment of one word, which may be a marker.
func (s *site) inSeveralWords() bool {
	if !s.inSentence() {
		return false
	}
	e := edit.Trim(s.file.Text, s.edits[0])
	comment := s.file.Touching(gofile.Span{Start: e.Start, End: e.End})[0]
	return comment.Span != comment.Group || strings.ContainsAny(strings.Trim(comment.Text, "/* \t"), " \n")
}

// punctuates admits a full stop or a capital letter.
func (s *site) punctuates() bool {
	e := edit.Trim(s.file.Text, s.edits[0])
	bare := func(text string) string { return strings.Trim(text, ". \t") }
	if e.Text == "." && s.file.Text[e.Start-1] == '.' { // godot looks for the comment's text, and may find it earlier on the line
		return s.Flawed("it would put the full stop in another comment")
	}
	if e.Text == "." && strings.Trim(string(s.file.Text[e.End:s.lineAt(e.End).End]), " \t*/") != "" {
		return false
	}
	return strings.EqualFold(bare(s.Old(e)), bare(e.Text)) && s.inSeveralWords() && (e.Text == "." || !s.startsName(e.Start))
}

var (
	beforeWord = regexp.MustCompile(`(?:^|\s|//|/\*)\(?(?:\pL+-)*$`)
	afterWord  = regexp.MustCompile(`^(?:-\pL+)*(?:'s)?\)?[.,;!?]*(?:$|\s|\*/)`)
)

// respells admits a word that stands free: no part of a name, a path, a list of values or a quotation.
func (s *site) respells() bool {
	if !s.inSentence() {
		return false
	}
	e := s.edits[0]
	before, after := string(s.file.Text[s.lineAt(e.Start).Start:e.Start]), string(s.file.Text[e.End:s.lineAt(e.End).End])
	quoted := strings.Count(before, `"`)%2 == 1 || strings.Count(before, "`")%2 == 1
	return !quoted && beforeWord.MatchString(before) && afterWord.MatchString(after) && !s.startsName(e.Start)
}

var identifier = regexp.MustCompile(`^[\pL\d_]+`)

// startsName reports whether the word at an offset is also one of the file's identifiers.
func (s *site) startsName(offset int) bool {
	return s.file.HasIdentifier(string(identifier.Find(s.file.Text[offset:])))
}

// neverDoubled are the words that English does not repeat. Any other may be data, a
// parameter's name or the end of a phrasal verb, as in "what it points to to zero".
var neverDoubled = strings.Fields("an and are be but its not of should the we which will")

// dropsRepeat admits the removal of such a word.
func (s *site) dropsRepeat() bool {
	e := s.edits[0]
	_, list, _ := strings.Cut(s.finding.Message, "(")
	repeated := strings.Split(strings.TrimSuffix(list, ") found"), ",")
	if !strings.HasPrefix(s.Old(e), "/") {
		return false
	}
	others := func(comment string) []string {
		return slices.DeleteFunc(strings.Fields(strings.TrimPrefix(comment, "//")), func(word string) bool {
			return slices.Contains(repeated, strings.TrimRight(word, ","))
		})
	}
	// dupword loses a last word that is one letter long, or ends in a letter of several bytes.
	if !slices.Equal(others(s.Old(e)), others(e.Text)) {
		return s.Flawed("it would also delete a word that is not repeated")
	}
	return !slices.ContainsFunc(repeated, func(word string) bool { return !slices.Contains(neverDoubled, strings.ToLower(word)) }) && s.inSentence()
}
