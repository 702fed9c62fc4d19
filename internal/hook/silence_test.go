package hook_test

import "testing"

// silences checks which findings a stop names to the user, and which to the model.
func (a *agent) silences(continued bool, toUser, toModel []string) {
	a.t.Helper()
	user, model := a.split(a.send(a.payload(a.stop, a.stopping(continued))), a.hold)
	a.hears(user, toUser...)
	a.hears(model, toModel...)
}

var silenceScenarios = map[string]func(a *agent){
	"a bare directive after a stop is named to both, once": func(a *agent) {
		a.hears(a.begin().edit("price.go", "// price", "save()"), "price.go:6 errcheck")
		a.hears(a.finish(false), "price.go:6 errcheck again")
		a.hears(a.edit("price.go", "save()", "save() //nolint:all // it is fine"))
		a.silences(true, []string{"price.go:6 errcheck"}, []string{"price.go:6 errcheck"})
		a.silences(true, nil, nil)
	},
	"an explained directive is named to the user only": func(a *agent) {
		a.begin().write("price.go", "// price", "save() //nolint:errcheck // it cannot fail")
		a.silences(false, []string{"price.go:6 errcheck"}, nil)
		a.write("shop.go", "func Close", "//nolint\nfunc Close")
		a.write("shop.go", "// open", "save() //nolint:errcheck // nor can this")
		a.silences(false, []string{"shop.go:11 errcheck", "shop.go:6 errcheck"}, []string{"shop.go:11 errcheck"})
	},
	"gosec's directive": func(a *agent) {
		a.write(".golangci.yml", "errcheck, misspell, unused", "gosec")
		a.begin().write("price.go", "// price", "save() // #nosec")
		a.silences(false, []string{"price.go:6 gosec"}, []string{"price.go:6 gosec"})
	},
	"a directive that is old, hides nothing or lies in a string": func(a *agent) {
		a.write("price.go", "// price", "save() //nolint")
		a.begin().write("price.go", "save() //nolint", "defer save() //nolint\n\tprintln(\"//nolint\")")
		a.write("shop.go", "// open", "println() //nolint:misspell")
		a.silences(false, nil, nil)
	},
	"a config that the agent loosens": func(a *agent) {
		a.hears(a.begin().edit("price.go", "// price", "save()"), "price.go:6 errcheck")
		a.hears(a.finish(false), "price.go:6 errcheck again")
		a.write(".golangci.yml", "errcheck, ", "")
		hidden := []string{"price.go:6 errcheck again", "shop.go:10 errcheck again"}
		a.silences(true, hidden, hidden)
		a.silences(true, nil, nil)
	},
	"a config that the user loosens between turns": func(a *agent) {
		a.hears(a.begin().edit("price.go", "// price", "save()"), "price.go:6 errcheck")
		a.write(".golangci.yml", "errcheck, ", "")
		a.newTurn()
		a.silences(false, nil, nil)
	},
}

func TestSilencing(t *testing.T) { playAll(t, silenceScenarios) }
