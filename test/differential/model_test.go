package differential

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/hotlint/hotlint/test/testenv"
)

// model is a module whose files are templates. In them «a¦b¦c» is a choice, and
// an edit takes another alternative of one choice.
type model struct {
	dir       string
	templates map[string]string // by the file's first name
	names     map[string]string // its present name; empty while it is deleted
	taken     map[choice]int
}

type choice struct {
	file  string
	index int
}

var choicePattern = regexp.MustCompile(`(?s)«(.*?)»`)

func newModel(t *testing.T) *model {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", "module.txtar"))
	testenv.Check(t, err)
	m := &model{dir: testenv.TempDir(t), templates: map[string]string{}, names: map[string]string{}, taken: map[choice]int{}}
	m.templates[".golangci.yml"] = everyLinter + "«¦run:\n  tests: false\n»"
	for _, file := range archive.Files {
		m.templates[file.Name] = string(file.Data)
	}
	for file := range m.templates {
		m.rename(t, file, file)
	}
	return m
}

func (m *model) files() []string { return slices.Sorted(maps.Keys(m.templates)) }

func (m *model) choices() (all []choice) {
	for _, file := range m.files() {
		for index := range choicePattern.FindAllString(m.templates[file], -1) {
			all = append(all, choice{file, index})
		}
	}
	return all
}

func (m *model) alternatives(c choice) []string {
	return strings.Split(choicePattern.FindAllStringSubmatch(m.templates[c.file], -1)[c.index][1], "¦")
}

func (m *model) take(t *testing.T, c choice, alternative int) (description string) {
	t.Helper()
	m.taken[c] = alternative
	m.rename(t, c.file, m.names[c.file])
	return c.file + " takes " + strconv.Quote(m.alternatives(c)[alternative])
}

// text returns a file with the imports of the standard library that it needs.
func (m *model) text(file string) string {
	index := -1
	text := choicePattern.ReplaceAllStringFunc(m.templates[file], func(string) string {
		index++
		return m.alternatives(choice{file, index})[m.taken[choice{file, index}]]
	})
	imports := ""
	for _, path := range modelImports {
		if strings.Contains(text, path+".") {
			imports += "\nimport \"" + path + "\"\n"
		}
	}
	clause, rest, _ := strings.Cut(text, "\n")
	if filepath.Ext(file) != ".go" {
		return text
	}
	return clause + "\n" + imports + rest
}

var modelImports = []string{"context", "errors", "fmt", "io", "os", "sort", "strings", "testing"}

// rename writes a file under a name, or deletes it if the name is empty.
func (m *model) rename(t *testing.T, file, name string) {
	t.Helper()
	if old := m.names[file]; old != "" && old != name {
		testenv.Check(t, os.Remove(filepath.Join(m.dir, old)))
	}
	if m.names[file] = name; name != "" {
		testenv.WriteFile(t, filepath.Join(m.dir, name), m.text(file))
	}
}
