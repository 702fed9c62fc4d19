package lsp

import (
	"encoding/json"
	"testing"
)

// TestBesideGopls checks what is offered to clients that also send each request to another server.
func TestBesideGopls(t *testing.T) {
	t.Parallel()
	emacs := object{"name": "emacs"}
	dir := module(t, "[staticcheck]", "-- a.go --\npackage m\n\nfunc Loud(b bool) bool { return b == true }\n")
	for _, c := range []struct {
		params            object
		formats, resolves bool
	}{
		{object{"clientInfo": emacs}, false, false},
		{object{"clientInfo": emacs, "initializationOptions": object{"formatting": true}}, true, false},
		{object{"initializationOptions": object{"formatting": false}}, false, true},
		{object{"clientInfo": object{"name": "Neovim"}}, true, true},
	} {
		c.params["capabilities"] = json.RawMessage(resolving)
		e := startEditor(t, dir, c.params)
		if e.offered.DocumentFormattingProvider != c.formats || e.offered.CodeActionProvider.ResolveProvider != c.resolves {
			t.Errorf("%s is offered %+v", c.params, e.offered)
		}
		if !c.formats && !c.resolves {
			e.open("a.go")
			if action := e.pick("a.go", "b == true", "staticcheck"); action.Edit == nil {
				t.Errorf("the action %+v has no edit", action)
			}
		}
	}
}
