package fix

import (
	"strings"
	"testing"

	"github.com/hotlint/hotlint/internal/api"
)

func TestKeyHoldsOnlyPartOfALongLine(t *testing.T) {
	long := strings.Repeat("a ", 50*api.MaxLine)
	text := long + "\n" + long + "here " + long + "\n"
	k := keyOf(new(api.Finding), []byte(text), strings.Index(text, "here"))
	if size := len(k.line) + len(k.above); size > 2*api.MaxLine || !strings.Contains(k.line, "here") {
		t.Errorf("the key has %d bytes: %.40q", size, k.line)
	}
}
