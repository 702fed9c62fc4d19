package imports

import (
	"testing"

	"github.com/hotlint/hotlint/internal/source/gofile"
)

func TestRepair(t *testing.T) {
	for _, c := range []struct{ name, imports, before, after, want string }{
		{"first import", "", "1", "errors.New", "import \"errors\"\n\n"},
		{"replaced", "import \"fmt\"\n\n", "fmt.X", "strconv.X", "import \"strconv\"\n\n"},
		{"replaced in parentheses", "import (\n\t\"fmt\"\n)\n\n", "fmt.X", "strconv.X", "import (\n\t\"strconv\"\n)\n\n"},
		{"last one removed", "import (\n\t\"fmt\" // why\n)\n\n", "fmt.X", "1", ""},
		{
			"comment stays with its import", "import \"os\" // why\n\n", "os.X", "os.X + io.X",
			"import (\n\t\"io\"\n\t\"os\" // why\n)\n\n",
		},
		{
			"above a doc comment", "import (\n\t// why\n\t\"os\"\n)\n\n", "os.X", "os.X + io.X",
			"import (\n\t\"io\"\n\t// why\n\t\"os\"\n)\n\n",
		},
		{
			"last group emptied", "import (\n\t\"os\"\n\n\t\"a.org/go-x/v2\"\n)\n\n", "os.X + x.X", "os.X",
			"import (\n\t\"os\"\n)\n\n",
		},
		{"name unlike its path", "import \"a.org/libyaml\"\n\n", "yaml.X", "1", ""},
		{"one line", "import (\"fmt\"; \"os\")\n\n", "fmt.X + os.X", "os.X + io.X", "import \"io\"\n\nimport ( \"os\")\n\n"},
		{"cgo", "// int x;\nimport \"C\"\n\n", "C.x", "io.X", "import \"io\"\n\n// int x;\nimport \"C\"\n\n"},
		{"unused before", "import \"os\"\n\n", "1", "2", "import \"os\"\n\n"},
		{"a sibling's variable", "", "time.X", "time.X + time.Y", ""},
		{"a parameter", "", "1", "func(hex T) { hex.X() }", ""},
	} {
		file := func(imports, expr string) string { return "package p\n\n" + imports + "var _ = " + expr + "\n" }
		before, after := gofile.Parse("a.go", []byte(file(c.imports, c.before))), gofile.Parse("a.go", []byte(file(c.imports, c.after)))
		if got, want := string(Repair(before, after, nil)), file(c.want, c.after); got != want {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, want)
		}
	}
}
