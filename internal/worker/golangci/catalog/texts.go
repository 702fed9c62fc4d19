package catalog

import (
	_ "embed"
	"strings"
)

// ownTexts describes the rules whose linters compile in no text. Each line is
// "linter/rule", a space and the text.
//
//go:embed texts.txt
var ownTexts string

// ownText returns hotlint's line about a rule, or "".
func ownText(linter, code string) string {
	_, rest, _ := strings.Cut("\n"+ownTexts, "\n"+linter+"/"+code+" ")
	text, _, _ := strings.Cut(rest, "\n")
	return text
}
