package fix

import "testing"

func TestTidy(t *testing.T) {
	const messy = "package p\n\nvar x  =  1\n\n"
	for _, c := range []struct{ name, before, after, want string }{
		{"indents a touched line", "func f() {\n\tg( )\n\treturn\n}\n", "func f() {\n\tg( )\n\t\nreturn\n}\n", "func f() {\n\tg( )\n\n\treturn\n}\n"},
		{"drops the gap that a deletion leaves", "func f() {\n\tg()\n\n\th()\n\n\ti()\n}\n", "func f() {\n\tg()\n\n\t\n\n\ti()\n}\n", "func f() {\n\tg()\n\n\ti()\n}\n"},
		{"drops parentheses", "func f() {\n\tif !(a && b) {\n\t}\n}\n", "func f() {\n\tif (!a || !b) {\n\t}\n}\n", "func f() {\n\tif !a || !b {\n\t}\n}\n"},
		{
			"keeps halves of two pairs of parentheses",
			"var y = 6 / ((1 +\n\t1 +\n\ta)) * ((2 +\n\t1 +\n\t2))\n", "var y = 6 / ((1 +\n\t1 +\n\tb)) * ((2 +\n\t1 +\n\t2))\n",
			"var y = 6 / ((1 +\n\t1 +\n\tb)) * ((2 +\n\t1 +\n\t2))\n",
		},
		{
			"keeps them after a negation",
			"var y = !((p &&\n\tq &&\n\ta)) || ((r &&\n\tq &&\n\tp))\n", "var y = !((p &&\n\tq &&\n\tb)) || ((r &&\n\tq &&\n\tp))\n",
			"var y = !((p &&\n\tq &&\n\tb)) || ((r &&\n\tq &&\n\tp))\n",
		},
		{"splits a line", "func f() {\n\tg()\n}\n", "func f() {\n\tg(); h()\n}\n", "func f() {\n\tg()\n\th()\n}\n"},
		{"drops a dangling comment line", "// A is.\n//\n//nolint:lll\nvar A int\n", "// A is.\n//\nvar A int\n", "// A is.\nvar A int\n"},
		{"keeps a far gap", "var y = 1\nvar z = 1\n\n\nvar w = 1\n", "var y=2\nvar z = 1\n\n\nvar w = 1\n", "var y = 2\nvar z = 1\n\n\nvar w = 1\n"},
	} {
		if got := string(tidy("a.go", []byte(messy+c.before), []byte(messy+c.after))); got != messy+c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, messy+c.want)
		}
	}
}

func TestTidyKeepsAFormattedFileFormatted(t *testing.T) {
	before := "package p\n\ntype T struct {\n\tA interface{} // a\n\tB int         // b\n}\n"
	after := "package p\n\ntype T struct {\n\tA any // a\n\tB int         // b\n}\n"
	want := "package p\n\ntype T struct {\n\tA any // a\n\tB int // b\n}\n"
	if got := string(tidy("a.go", []byte(before), []byte(after))); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
