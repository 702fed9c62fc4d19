package driver

import (
	"go/token"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/hotlint/hotlint/internal/api"
)

// position follows //line directives where they lead to one of the package's
// files, as those of cgo do, and otherwise gives the physical place.
func (p *parsed) position(pos token.Pos) token.Position {
	if adjusted := p.fset.PositionFor(pos, true); p.sources[adjusted.Filename] != nil {
		return adjusted
	}
	return p.fset.PositionFor(pos, false)
}

// unadjust brings back an issue that a //line directive has led out of the
// package, if the directive covers its whole file. Any other stays astray and is
// never reported, as in golangci-lint.
func (p *parsed) unadjust(issue *api.Issue) {
	var home *token.File // of several with that name, one that has the issue's line at its offset
	for i := 0; i < len(p.syntax) && p.sources[issue.Path] == nil; i++ {
		if s := p.syntax[i]; s.Token.Position(s.AST.Pos()).Filename == issue.Path && issue.Offset <= s.Token.Size() &&
			(home == nil || s.Token.Position(s.Token.Pos(issue.Offset)).Line == issue.Line) {
			home = s.Token
		}
	}
	if home != nil {
		at := home.PositionFor(home.Pos(issue.Offset), false)
		issue.Path, issue.Line, issue.Column = at.Filename, at.Line, at.Column
	}
}

func (p *parsed) compileError(at token.Position, message string) api.Issue {
	if pkg := p.pkg; p.sources[at.Filename] == nil && len(pkg.Files) > 0 {
		at = token.Position{Filename: pkg.Files[0].Path, Line: 1, Column: 1}
	}
	return api.Issue{Linter: api.Typecheck, Text: message, Path: at.Filename, Line: at.Line, Column: at.Column, Offset: at.Offset}
}

// issue converts a diagnostic. Its Linter, and the prefix of its Text, are left
// for the report to add.
func (p *parsed) issue(analyzer *analysis.Analyzer, d analysis.Diagnostic) api.Issue {
	at := p.position(d.Pos)
	issue := api.Issue{
		Analyzer: analyzer.Name, Text: d.Message, URL: d.URL,
		Path: at.Filename, Line: at.Line, Column: at.Column, Offset: at.Offset,
	}
	if issue.URL == "" || strings.HasPrefix(issue.URL, "#") {
		issue.URL = analyzer.URL
	}
	if end := p.position(d.End); d.End > d.Pos && end.Filename == at.Filename {
		issue.EndLine, issue.EndColumn = end.Line, end.Column
	}
	for _, info := range d.Related {
		issue.Related = append(issue.Related, p.related(&issue, info.Pos, info.End, info.Message))
	}
	for _, suggested := range d.SuggestedFixes {
		if fix, ok := p.fix(suggested); ok {
			issue.Fixes = append(issue.Fixes, fix)
		}
	}
	return issue
}

// related places a note where it points, or at its issue if that is outside the
// package: a dependency's lines can move without this package being redone.
func (p *parsed) related(issue *api.Issue, pos, end token.Pos, message string) api.Related {
	message = strings.ReplaceAll(message, p.workspace.Go.Scratch, "$TMPDIR") // SA9007 quotes it, and each worker has its own
	note := api.Related{Path: issue.Path, Message: message, Range: api.Range{Start: api.Position{Line: issue.Line, Column: issue.Column}}}
	if at := p.position(pos); p.sources[at.Filename] != nil {
		note.Path, note.Range.Start = at.Filename, api.Position{Line: at.Line, Column: at.Column}
		if until := p.position(end); end > pos && until.Filename == at.Filename {
			note.Range.End = api.Position{Line: until.Line, Column: until.Column}
		}
	}
	return note
}

// fix converts a fix whose edits all lie in the package's own text.
func (p *parsed) fix(suggested analysis.SuggestedFix) (api.Fix, bool) {
	fix := api.Fix{Message: suggested.Message}
	for _, edit := range suggested.TextEdits {
		if !edit.End.IsValid() {
			edit.End = edit.Pos
		}
		file := p.fset.File(edit.Pos)
		if file == nil || p.sources[file.Name()] == nil || edit.End < edit.Pos || int(edit.End) > file.Base()+file.Size() {
			return api.Fix{}, false
		}
		fix.Edits = append(fix.Edits, api.Edit{Path: file.Name(), Start: file.Offset(edit.Pos), End: file.Offset(edit.End), Text: string(edit.NewText)})
	}
	return fix, len(fix.Edits) > 0
}
