package runtime

import (
	"bytes"
	"go/build"
	"go/build/constraint"
	"math/bits"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/source/gofile"
)

// ports has a GOOS/GOARCH pair for each system and architecture, the likeliest first.
var ports = strings.Fields(`
	linux/amd64 linux/arm64 darwin/arm64 darwin/amd64 windows/amd64 windows/arm64 windows/386
	freebsd/amd64 freebsd/arm64 freebsd/386 freebsd/arm freebsd/riscv64
	openbsd/amd64 openbsd/arm64 openbsd/386 openbsd/arm openbsd/ppc64 openbsd/riscv64
	netbsd/amd64 netbsd/arm64 netbsd/386 netbsd/arm dragonfly/amd64 solaris/amd64 illumos/amd64 aix/ppc64
	plan9/amd64 plan9/386 plan9/arm js/wasm wasip1/wasm android/arm64 android/amd64 android/arm android/386 ios/arm64 ios/amd64
	linux/386 linux/arm linux/loong64 linux/mips linux/mipsle linux/mips64 linux/mips64le
	linux/ppc64 linux/ppc64le linux/riscv64 linux/s390x`)

// ignoreTag cannot be set like other tags, because the standard library's own
// generators would then break its packages.
const ignoreTag = "ignore"

// maxFreeTags bounds the search, which tries every subset of a constraint's tags.
const maxFreeTags = 8

// buildContext says how to depart from the caller's context to include a file.
type buildContext struct {
	port   string // "GOOS/GOARCH", or empty for the caller's
	tags   string // separated by spaces
	noCgo  bool
	script string // the file, if it is one that "//go:build ignore" sets apart
}

func (b buildContext) apply(t *target) *target {
	other := *t
	other.spec.ChosenTags = union(strings.Fields(b.tags))
	other.environ = slices.Clip(t.environ)
	if goos, goarch, ok := strings.Cut(b.port, "/"); ok {
		other.environ = append(other.environ, "GOOS="+goos, "GOARCH="+goarch)
	}
	if b.noCgo || b.port != "" {
		other.environ = append(other.environ, "CGO_ENABLED=0")
	}
	return &other
}

// subsets returns every subset of items, the smallest first.
func subsets(items []string) [][]string {
	all := make([][]string, 1<<len(items))
	for mask := 1; mask < len(all); mask++ {
		top := bits.Len(uint(mask)) - 1
		all[mask] = slices.Concat(all[mask&^(1<<top)], items[top:top+1])
	}
	slices.SortStableFunc(all, func(a, b []string) int { return len(a) - len(b) })
	return all
}

// header is a file up to the end of its package clause.
type header struct {
	path     string
	text     []byte
	importsC bool
	freeTags []string // the tags in its constraints that only -tags can set, sorted
}

// matches reports whether the file's name and constraints suit a context.
func (h *header) matches(ctxt build.Context) bool {
	ok, err := gofile.Suits(ctxt, h.path, h.text)
	return ok && err == nil
}

func readHeader(path string, text []byte) header {
	file := gofile.Head(text) // the worker reports errors
	h := header{path: path, text: text, importsC: len(gofile.Preambles(file)) > 0}
	if file.Name.Name != "" {
		h.text = bytes.Clone(text[:min(len(text), int(file.Name.End()-file.FileStart))])
	}
	for _, group := range file.Comments {
		for _, comment := range group.List {
			expr, err := constraint.Parse(comment.Text)
			if err != nil || comment.Pos() > file.Package {
				continue
			}
			expr.Eval(func(tag string) bool { // which visits every tag
				if isFreeTag(tag) {
					h.freeTags = append(h.freeTags, tag)
				}
				return false
			})
		}
	}
	h.freeTags = union(h.freeTags)
	return h
}

// isFreeTag reports whether a tag is the user's to set, and not the toolchain's.
func isFreeTag(tag string) bool {
	namesPort := func(port string) bool {
		goos, goarch, _ := strings.Cut(port, "/")
		return tag == goos || tag == goarch || strings.HasPrefix(tag, goarch+".")
	}
	return !slices.Contains([]string{"unix", "cgo", "gc", "gccgo", "zos", "hurd"}, tag) &&
		!strings.HasPrefix(tag, "go1.") && !strings.HasPrefix(tag, "goexperiment.") && !slices.ContainsFunc(ports, namesPort)
}
