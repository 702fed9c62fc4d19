package hook

import (
	"bytes"
	"context"
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source/gofile"
)

// To learn what the agent's directives silence, the code is inspected once more
// with their keywords misspelt, which moves nothing.

// These are for the directives other than //nolint.
var (
	// keyword matches the word that makes a comment one.
	keyword = regexp.MustCompile(`^//(lint):(?:file-)?ignore\b|^//(gosec):disable\b|#(nosec)\b`)
	// explainedDirective matches one that names what it silences and gives a reason.
	explainedDirective = regexp.MustCompile(`^//lint:(file-)?ignore\s+\w\S*\s+\w|(#nosec|gosec:disable)\s+G\d+.*--\s*\w`)
)

// directive is a comment that silences findings.
type directive struct {
	path          string
	offset        int
	at            api.Position
	comment, line string
}

func (d *directive) explained() bool {
	if nolint, ok := gofile.ParseNolint(d.comment); ok {
		return !nolint.All && strings.ContainsFunc(nolint.Reason, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	}
	return explainedDirective.MatchString(d.comment)
}

// keywordAt returns where the word starts that makes a comment a directive, or -1.
func keywordAt(comment string) int {
	if _, ok := gofile.ParseNolint(comment); ok {
		return strings.Index(comment, "nolint")
	}
	if groups := keyword.FindStringSubmatchIndex(comment); groups != nil {
		return max(groups[2], groups[4], groups[6]) // all but one are -1
	}
	return -1
}

func directivesIn(path string, text []byte) (found []directive) {
	file := token.NewFileSet().AddFile(path, -1, len(text))
	var s scanner.Scanner
	s.Init(file, text, nil, scanner.ScanComments)
	for pos, kind, comment := s.Scan(); kind != token.EOF; pos, kind, comment = s.Scan() {
		if kind == token.COMMENT && keywordAt(comment) >= 0 {
			at := file.PositionFor(pos, false)
			code := strings.TrimSpace(string(text[at.Offset-at.Column+1 : at.Offset]))
			found = append(found, directive{path, at.Offset, api.Position{Line: at.Line, Column: at.Column}, comment, code + comment})
		}
	}
	return found
}

// addedDirectives returns those that the baseline lacks. One that has moved, or
// whose line was edited, is not added.
func (b baseline) addedDirectives() []directive {
	var now []directive
	comments, lines := map[string]int{}, map[string]int{} // how many more there are of each
	for path, before := range b {
		if !isGo(path) {
			continue
		}
		for _, d := range directivesIn(path, readText(path)) {
			now = append(now, d)
			comments[d.comment]++
			lines[d.line]++
		}
		for _, d := range directivesIn(path, before.text) {
			comments[d.comment]--
			lines[d.line]--
		}
	}
	return slices.DeleteFunc(now, func(d directive) bool { return comments[d.comment] <= 0 || lines[d.line] <= 0 })
}

// silenced returns the findings that the added directives hide, either those
// with an explanation or those without, if the session has not heard of them.
func (r *review) silenced(ctx context.Context, explained bool) ([]api.Finding, error) {
	added := slices.DeleteFunc(r.base.sure().addedDirectives(), func(d directive) bool { return d.explained() != explained })
	if len(added) == 0 {
		return nil, nil
	}
	disarmed := baseline{}
	for _, d := range added {
		text := disarmed.text(d.path)
		if !bytes.HasPrefix(text[min(d.offset, len(text)):], []byte(d.comment)) {
			continue // the file has just changed
		}
		text[d.offset+keywordAt(d.comment)] = 'x'
		disarmed[d.path] = earlier{text: text}
	}
	bare, err := r.findings(ctx, disarmed)
	if err != nil {
		return nil, err
	}
	if bare.Skips(api.Pending) {
		r.warnOnce("hotlint ran out of time to check what this turn's new directives silence")
	}
	return slices.DeleteFunc(slices.Clone(bare.Findings), func(f api.Finding) bool {
		onDirective := func(d directive) bool {
			return d.path == f.Path && d.at.Line == f.At.Line && d.at.Column <= f.At.Column
		}
		same := func(seen api.Finding) bool { return seen.Path == f.Path && seen.At == f.At && seen.Linter == f.Linter }
		return f.Tag == api.TagFormatting || slices.ContainsFunc(added, onDirective) || slices.ContainsFunc(r.now.Findings, same) ||
			missed(r.now, f.Path, f.Linter) != "" || r.Silenced[silenceKey(&f)]
	}), nil
}

func silenceKey(f *api.Finding) string {
	return hashName([]byte(strings.Join([]string{f.Path, f.Linter, f.Message, f.Range.StartLine}, "\n")))
}

// exposeDirectives adds to a message what the turn's directives silence.
func (r *review) exposeDirectives(ctx context.Context, m *message) (err error) {
	if m.silenced, err = r.silenced(ctx, false); err != nil {
		return err
	}
	m.explained, err = r.silenced(ctx, true)
	for _, f := range slices.Concat(m.silenced, m.explained) {
		r.Silenced[silenceKey(&f)] = true
	}
	return err
}
