package differential

import (
	"flag"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlint/hotlint/test/testenv"
)

var (
	seed  = flag.Uint64("seed", 1, "seeds the random edits")
	steps = flag.Int("steps", 25, "how many random edits to make")
)

// withoutGocritic spares each cold run a second of set-up.
const withoutGocritic = "--disable=gocritic"

// TestEachEdit takes each alternative of the model in turn, and undoes it.
func TestEachEdit(t *testing.T) {
	m := newModel(t)
	p := newPair(t, m.dir, modelImports...)
	first := p.check(t, p.warm, "", withoutGocritic)
	if slices.ContainsFunc(first, func(line string) bool {
		return strings.Contains(line, `"typecheck"`) || strings.Contains(line, `"kind"`)
	}) {
		t.Fatalf("the model does not compile:\n%s", strings.Join(first, "\n"))
	}
	for _, c := range m.choices() {
		for alternative := 1; alternative < len(m.alternatives(c)); alternative++ {
			edit := m.take(t, c, alternative)
			warm := p.check(t, p.warm, "", withoutGocritic)
			same(t, edit, warm, p.checkCold(t, withoutGocritic))
			if slices.Equal(warm, first) {
				t.Errorf("%s, which changes no finding and so tests nothing", edit)
			}
		}
		m.take(t, c, 0)
	}
}

func TestRandomEdits(t *testing.T) {
	random := rand.New(rand.NewPCG(*seed, 0))
	m := newModel(t)
	p := newPair(t, m.dir, modelImports...)
	p.check(t, p.warm, "")
	choices, files := m.choices(), slices.DeleteFunc(m.files(), func(file string) bool { return filepath.Ext(file) != ".go" })
	var history []string
	var repair func() string // of the edit that last broke the build
	for range *steps {
		var undo func() string
		edit := func() string {
			file, c := files[random.IntN(len(files))], choices[random.IntN(len(choices))]
			name, alternative := m.names[file], m.taken[c]
			undo = func() string { m.rename(t, file, name); return file + " is back" }
			switch kind := random.IntN(10); {
			case repair != nil:
				return repair()
			case kind == 0:
				m.rename(t, file, map[bool]string{true: file}[name == ""])
				return file + " is deleted or added"
			case kind == 1:
				m.rename(t, file, filepath.Join(filepath.Dir(file), string(rune('a'+random.IntN(26)))+filepath.Base(file)))
				return file + " is renamed to " + m.names[file]
			}
			undo = func() string { return m.take(t, c, alternative) }
			count := len(m.alternatives(c))
			return m.take(t, c, (alternative+1+random.IntN(count-1))%count)
		}
		history = append(history, edit())
		findings := p.agree(t, "after these edits:\n"+strings.Join(history, "\n"))
		if repair = nil; slices.ContainsFunc(findings, func(line string) bool { return strings.Contains(line, `"blocked"`) }) {
			repair = undo
		}
	}
}

// TestUnsavedEqualsSaved gives each file's next version first as unsaved text.
func TestUnsavedEqualsSaved(t *testing.T) {
	m := newModel(t)
	p := newPair(t, m.dir, modelImports...)
	// Another daemon, so that the answer for saved text is not the same one again.
	saved := append(testenv.Env(t), "HOTLINT_DAEMON=1")
	for _, c := range m.choices() {
		if filepath.Ext(c.file) != ".go" {
			continue
		}
		m.taken[c] = 1
		unsaved := p.check(t, p.warm, m.text(c.file), "--stdin-path", c.file)
		edit := m.take(t, c, 1)
		same(t, edit+", unsaved and saved", unsaved, p.check(t, saved, "", c.file))
		m.take(t, c, 0)
	}
}
