package adapt

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	stockconfig "github.com/golangci/golangci-lint/v2/pkg/config"

	"github.com/hotlint/hotlint/internal/git"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/source/stamp"
	"github.com/hotlint/hotlint/internal/worker/workspace"
)

// inputs is as driver.Linter.Inputs.
type inputs func(*workspace.Package) (string, error)

// inputsAt returns nil for a linter whose issues follow from the package and the config.
func (r row) inputsAt(s *site) inputs {
	var own inputs
	if r.inputs != nil {
		own = r.inputs(s)
	}
	if r.readsRoot == nil || !r.readsRoot(s) {
		return own
	}
	config := s.loaded.Config // whose places a pattern may name
	return func(pkg *workspace.Package) (text string, err error) {
		if own != nil {
			text, err = own(pkg)
		}
		return fmt.Sprint([]string{pkg.Dir, config.GetConfigDir(), config.GetBasePath(), text}), err // so another checkout cannot share its issues
	}
}

// today is for goheader, which knows this year, and from git that of each file's last
// change. git has not seen an unsaved one. Only a template with a year depends on either.
func today(s *site) inputs {
	if !s.headerMentions("mod-year") {
		return func(*workspace.Package) (string, error) {
			if s.headerMentions("year") {
				return strconv.Itoa(time.Now().Year()), nil
			}
			return "", nil
		}
	}
	gitFiles := sync.OnceValue(func() []string { // one of them changes with each commit and each `git add`
		g, err := git.Open(context.Background(), s.workspace.Go.Dir, os.Environ())
		if err != nil {
			return nil
		}
		paths, _ := g.Line(context.Background(), "rev-parse", "--git-path", "index", "--git-path", "logs/HEAD") // none outside a repository
		return strings.Split(paths, "\n")
	})
	return func(pkg *workspace.Package) (string, error) {
		state := []string{pkg.Dir, strconv.Itoa(time.Now().Year())}
		for _, path := range gitFiles() {
			if info, err := os.Stat(path); err == nil {
				state = append(state, fmt.Sprint(info.ModTime().UnixNano(), info.Size()))
			}
		}
		for _, f := range pkg.Files {
			if info, err := os.Stat(f.Path); err == nil {
				state = append(state, strconv.Itoa(info.ModTime().Year()))
			}
			if !f.Verbatim && workspace.ReadFile(f.Path).Hash != f.Hash {
				state = append(state, f.Path)
			}
		}
		return strings.Join(state, " "), nil
	}
}

func (s *site) headerMentions(value string) bool {
	return strings.Contains(strings.ToLower(fmt.Sprint(s.settings().Goheader)), value)
}

// otherFiles is for unparam, which parses every Go file in the package's directory.
func otherFiles(*site) inputs {
	var sums stamp.Cache[source.Hash]
	return func(pkg *workspace.Package) (string, error) {
		own := map[string]bool{}
		for _, f := range slices.Concat(pkg.Files, pkg.Ignored) {
			own[filepath.Base(f.Path)] = true
		}
		var state strings.Builder
		if slices.ContainsFunc(pkg.Files, func(f *workspace.File) bool { return !f.Verbatim }) {
			state.WriteString("a copy, which lacks them, of ")
		}
		entries, _ := os.ReadDir(pkg.Dir) // that of unsaved text need not exist
		for _, entry := range entries {
			if name := entry.Name(); filepath.Ext(name) == ".go" && !own[name] {
				sum, _ := sums.Get(filepath.Join(pkg.Dir, name), func(path string) (source.Hash, error) { return workspace.ReadFile(path).Hash, nil })
				fmt.Fprintf(&state, "%q %x ", name, sum)
			}
		}
		return state.String(), nil
	}
}

func moduleFiles(s *site) inputs {
	files := fmt.Sprintf("%x", s.workspace.ModuleFiles())
	return func(*workspace.Package) (string, error) { return files, nil }
}

// moduleTexts is for a linter that reads the go.mod files once, and reports lines in them.
func moduleTexts(s *site) inputs {
	var sums strings.Builder
	for _, module := range s.workspace.Modules() {
		fmt.Fprintf(&sums, "%x ", s.workspace.Pins.Add(module.GoMod))
	}
	return func(*workspace.Package) (string, error) { return sums.String(), nil }
}

// modulePaths is for gci, which groups the imports of the main modules.
func modulePaths(s *site) inputs {
	var paths strings.Builder
	for _, module := range s.workspace.Modules() {
		paths.WriteString(module.Path + " ")
	}
	return func(*workspace.Package) (string, error) { return paths.String(), nil }
}

func ownConfigs(s *site) inputs {
	return func(pkg *workspace.Package) (sums string, err error) {
		files, err := s.loaded.OwnConfigs(s.linter.Name, pkg.Dir)
		for _, path := range files {
			sums += fmt.Sprintf("%q %x ", path, workspace.ReadFile(path).Hash)
		}
		return sums, err
	}
}

func mndReadsRoot(s *site) bool {
	return len(s.settings().Mnd.IgnoredFiles) > 0 || s.rootLooksLikeTest()
}

// testInPath is how mnd and testpackage know a test file: by a pattern for any part of its path.
var testInPath = regexp.MustCompile(`_test.go`)

func (l *Linters) rootLooksLikeTest() bool { return testInPath.MatchString(l.workspace.Go.Dir) }

func protogetterReadsRoot(s *site) bool { return len(s.settings().ProtoGetter.SkipFiles) > 0 }

func testpackageReadsRoot(s *site) bool {
	return s.rootLooksLikeTest() || s.settings().Testpackage.SkipRegexp != stockconfig.NewDefault().Linters.Settings.Testpackage.SkipRegexp
}

func depguardReadsRoot(s *site) bool {
	for _, rule := range s.settings().Depguard.Rules {
		if slices.ContainsFunc(rule.Files, s.globMayMatchRoot) {
			return true
		}
	}
	return false
}

var globLiteral = regexp.MustCompile(`[^*?/\\{},!]+`)

// globMayMatchRoot reports whether more of a pattern than a leading ** could be
// matched against the module's own path.
func (l *Linters) globMayMatchRoot(pattern string) bool {
	pattern = strings.TrimPrefix(pattern, "!")
	if pattern == "$all" || pattern == "$test" {
		return false
	}
	return !strings.HasPrefix(pattern, "**") || strings.Contains(pattern, "[") ||
		slices.ContainsFunc(globLiteral.FindAllString(pattern, -1), func(literal string) bool { return strings.Contains(l.workspace.Go.Dir, literal) })
}
