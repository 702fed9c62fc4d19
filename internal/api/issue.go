package api

// Issue is a linter's raw report, before the config's filters make it a Finding.
type Issue struct {
	Linter, Analyzer string
	Text             string // as golangci-lint has it, the analyzer's prefix included
	Severity, URL    string

	Path                 string
	Line, Column, Offset int // golangci-lint's position; Column may be 0
	EndLine, EndColumn   int // 0 if unknown
	LineTo               int // the last line of an issue about whole lines; 0 if unknown

	// ExpectNoLint marks nolintlint's claim that a directive is unused, for one
	// linter or, if ExpectedNoLintLinter is empty, for all.
	ExpectNoLint         bool
	ExpectedNoLintLinter string

	Related []Related // their ranges may lack an end and the lines' text
	Fixes   []Fix     // graded only as far as a review has
}
