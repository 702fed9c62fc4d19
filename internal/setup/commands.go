package setup

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"github.com/hotlint/hotlint/internal/env"
)

// commands holds the arguments that the written entries pass to hotlint.
type commands struct {
	server, hook []string
	// program is hotlint's absolute path, or empty to leave finding it to the agent's PATH.
	program string
}

func newCommands(req *Request, project, installed string) (*commands, error) {
	if req.Remove {
		return &commands{}, nil
	}
	var options []string
	if config := req.Config; config != "" {
		if _, err := os.Stat(config); err != nil {
			return nil, fmt.Errorf("--config: %w", err)
		}
		if !req.User {
			if !env.Within(project, config) {
				return nil, fmt.Errorf("%s lies outside the project, so teammates would not have it; move it there, or use --user", config)
			}
			config, _ = filepath.Rel(project, config)
		}
		options = append(options, "--config", filepath.ToSlash(config))
	}
	if len(req.BuildTags) > 0 {
		options = append(options, "--build-tags", strings.Join(req.BuildTags, ","))
	}
	for _, option := range options {
		// Agents expand variables in their settings before any shell sees them.
		if expansion.MatchString(option) || strings.ContainsFunc(option, unicode.IsControl) || !utf8.ValidString(option) {
			return nil, fmt.Errorf("%q cannot be written into an agent's settings; choose a name without $, {env:, {file: or control characters", option)
		}
	}
	c := &commands{server: slices.Concat([]string{"mcp"}, options), hook: options}
	// An app that a desktop starts has a short PATH. A path that needs no quoting is safe in every file.
	if req.User && plainWord.MatchString(installed) {
		c.program = installed
	}
	if req.Fix {
		c.hook = slices.Concat([]string{"--fix"}, options)
	}
	return c, nil
}

// expansion matches what some agent would replace in its settings.
var expansion = regexp.MustCompile(`\$|\{(env|file):`)

// fill puts the arguments into a template. JSON's strings are also TOML's and JavaScript's.
func (c *commands) fill(template []byte) []byte {
	// The hook's status is dropped, so that it stops no teammate who lacks hotlint.
	script := func(program string, args []string) string {
		words := []string{program, "hook"}
		for _, arg := range args {
			words = append(words, shellWord(arg))
		}
		return strings.Join(words, " ") + " 2>/dev/null; exit 0"
	}
	program := cmp.Or(c.program, "hotlint")
	plain, filled := script("hotlint", nil), script(program, c.hook)
	return []byte(strings.NewReplacer(
		`"command": "hotlint"`, `"command": `+jsonString(program),
		`command = "hotlint"`, `command = `+jsonString(program),
		`["mcp"]`, jsonList(c.server),
		`["hotlint", "mcp"]`, jsonList(slices.Concat([]string{program}, c.server)),
		`["hotlint", "hook"]`, jsonList(slices.Concat([]string{program, "hook"}, c.hook)),
		jsonString(plain), jsonString(filled),
		jsonString("sh -c "+shellWord(plain)), jsonString("sh -c "+shellWord(filled)),
	).Replace(string(template)))
}

// hookCommand matches the commands that setup writes, and their plain form.
var hookCommand = regexp.MustCompile(`^(sh -c ')?(/[\w./,=-]*/)?hotlint hook( |$)`)

var plainWord = regexp.MustCompile(`^[\w./,=-]+$`)

func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func jsonList(texts []string) string {
	var elements []string
	for _, text := range texts {
		elements = append(elements, jsonString(text))
	}
	return "[" + strings.Join(elements, ", ") + "]"
}

func jsonString(text string) string { return string(hujson.String(text)) }
