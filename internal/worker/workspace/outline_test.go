package workspace

import (
	"fmt"
	"go/parser"
	"runtime"
	"strings"
	"testing"
)

func parseText(text string) *Syntax {
	return parse(newFile("a.go", []byte(text)), FirstBase, parser.ParseComments)
}

func TestOutlineOfOneLineAllocatesInStep(t *testing.T) {
	allocated := func(n int) uint64 {
		text := []byte("package p\n")
		for i := range n {
			text = fmt.Appendf(text, "func f%04d() {}; var v%04[1]d int; ", i)
		}
		s := parseText(string(text))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		s.Outline()
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if small, large := allocated(500), allocated(2000); large > 7*small {
		t.Errorf("four times the declarations took %d bytes, against %d", large, small)
	}
}

func TestCommentCountsForAllOnItsLine(t *testing.T) {
	const text = "package p; var a int // 1\nvar b int; func c() {}; var d int // 2\nfunc e() {} // 3\nvar f int // 4\n"
	before := parseText(text).Outline().Shape.Decls
	for comment, want := range map[string]string{"1": "a", "2": "bcd", "3": "e", "4": "f"} {
		changed := ""
		for i, decl := range parseText(strings.Replace(text, comment, "x", 1)).Outline().Shape.Decls {
			if decl.Hash != before[i].Hash {
				changed += decl.Names[0]
			}
		}
		if changed != want {
			t.Errorf("comment %s changed %q, want %q", comment, changed, want)
		}
	}
}
