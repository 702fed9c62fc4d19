package proof

import "github.com/hotlint/hotlint/internal/api"

// Offer is a fix under review, by a guard of this package or of package grade.
type Offer struct {
	Fix  *api.Fix
	Text []byte // of the file that it edits
}

// Old returns the text that an edit replaces.
func (o Offer) Old(e api.Edit) string { return string(o.Text[e.Start:e.End]) }

// Flawed marks the fix as wrong. It returns false, which is a guard's answer then.
func (o Offer) Flawed(reason string) bool {
	o.Fix.Flaw = reason
	return false
}
