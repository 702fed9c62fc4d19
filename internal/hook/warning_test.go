package hook_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/test/testenv"
)

var (
	systemMessage = regexp.MustCompile(`,?"systemMessage":("(?:[^"\\]|\\.)*")`)
	progressLine  = regexp.MustCompile(`^\{"type":"progress","message":(".*")\}\n`)
)

// split returns what a reply shows the user and what, in a shape, it tells the model.
func (a *agent) split(reply, shape string) (user, model string) {
	a.t.Helper()
	channel := systemMessage
	switch a.name {
	case cursor.name:
		model = a.textIn(reply, shape)
		if user, _, asked := strings.Cut(model, "\nTell the user"); asked {
			return user, model
		}
		return "", model
	case copilot.name, copilotAsClaude.name:
		channel = progressLine
	}
	if match := channel.FindStringSubmatch(reply); match != nil {
		testenv.Check(a.t, json.Unmarshal([]byte(match[1]), &user))
		reply = strings.NewReplacer("{}\n", "", "{,", "{").Replace(strings.Replace(reply, match[0], "", 1))
	}
	return user, a.textIn(reply, shape)
}

// warnedAtEdit makes an edit and returns what the user is shown, which the model must hear too.
func (a *agent) warnedAtEdit(name, old, text string) string {
	a.t.Helper()
	user, model := a.split(a.send(a.apply(name, old, text)), a.context)
	a.says(model, user)
	return user
}

func (a *agent) warnedAtStop() (user, model string) {
	a.t.Helper()
	return a.split(a.send(a.payload(a.stop, a.stopping(false))), a.hold)
}

// saysOfPlugin checks that the command which builds a plugin reaches the user alone.
func (a *agent) saysOfPlugin(user, model string) {
	a.t.Helper()
	a.says(user, "does not run house", "plugin")
	if a.name != cursor.name {
		a.says(user, "hotlint custom")
	}
	if strings.Contains(model, "hotlint custom") {
		a.t.Errorf("the model is told %q", model)
	}
}

var warnings = map[string]func(a *agent){
	"a Go that is too new, at an edit": func(a *agent) {
		a.write("go.mod", "go 1.24", "go 1.99")
		a.says(a.begin().warnedAtEdit("price.go", "// price", "save()"), "hotlint cannot check", "1.99")
		a.hears(a.edit("till/till.go", "package till", "package till // edited"))
		a.hears(a.finish(false))
	},
	"a Go that is too new, after shell edits": func(a *agent) {
		a.write("go.mod", "go 1.24", "go 1.99")
		a.begin().write("price.go", "// price", "save()")
		user, model := a.warnedAtStop()
		a.says(user, "hotlint cannot check", "1.99")
		if model != "" && a.name != cursor.name {
			a.t.Errorf("the agent is held back with %q", model)
		}
		a.newTurn()
		a.hears(a.edit("shop.go", "// open", "save()"))
		a.hears(a.finish(false))
	},
	"a misspelt linter, whatever else changes in the config": func(a *agent) {
		a.write(".golangci.yml", "unused]", "unused, errchek]")
		a.says(a.begin().warnedAtEdit("price.go", "// price", "// cost"), "does not run errchek", "errcheck")
		a.hears(a.edit(".golangci.yml", "misspell, ", ""))
		a.hears(a.edit("price.go", "// cost", "// price"))
		a.hears(a.finish(false))
	},
	"a plugin, at a stop that holds the agent back": func(a *agent) {
		a.write(".golangci.yml", "unused]", "unused, house]\n  settings: {custom: {house: {type: module}}}")
		a.begin().write("price.go", "// price", "save()")
		user, model := a.warnedAtStop()
		a.saysOfPlugin(user, model)
		a.hears(model, "price.go:6 errcheck")
		a.hears(a.edit("price.go", "save()", "// price"))
	},
	"a plugin, at a clean edit": func(a *agent) {
		a.write(".golangci.yml", "unused]", "unused, house]\n  settings: {custom: {house: {type: module}}}")
		a.begin()
		a.saysOfPlugin(a.split(a.send(a.apply("price.go", "// price", "// cost")), a.context))
		a.hears(a.edit("price.go", "// cost", "// price"))
	},
}

func TestUserIsWarnedOnce(t *testing.T) {
	environ := testenv.Env(t)
	for name, play := range warnings {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, d := range dialects {
				t.Run(d.name, func(t *testing.T) {
					play(&agent{dialect: d, t: t, dir: testenv.Module(t, shop), environ: environ, session: t.Name(), flags: []string{"--budget=10m"}})
				})
			}
		})
	}
}
