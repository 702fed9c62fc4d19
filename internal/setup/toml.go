package setup

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

var (
	commandLine   = regexp.MustCompile(`(?m)^[ \t]*(command|args)[ \t]*=.*\n?`)
	variablesLine = regexp.MustCompile(`(?m)^env_vars = .*`)
	tableHeader   = regexp.MustCompile(`^\s*\[\[?\s*[\w"'-][^,]*\]\s*(#.*)?\s*$`)
	serverHeader  = regexp.MustCompile(`^\s*\[\s*mcp_servers\s*\.\s*["']?` + serverName + `["']?\s*[.\]]`)
)

// codexConfig is a parsed config.toml, with hotlint's server set apart.
type codexConfig struct {
	server map[string]any
	rest   map[string]any
}

func parseTOML(text []byte) (*codexConfig, error) {
	config := &codexConfig{rest: map[string]any{}}
	if err := toml.Unmarshal(text, &config.rest); err != nil {
		if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := decodeErr.Position()
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
		return nil, err
	}
	if servers, ok := config.rest["mcp_servers"].(map[string]any); ok {
		config.server, _ = servers[serverName].(map[string]any)
		if delete(servers, serverName); len(servers) == 0 {
			delete(config.rest, "mcp_servers")
		}
	}
	return config, nil
}

func (c *codexConfig) runsAs(other *codexConfig) bool {
	return reflect.DeepEqual(c.server["command"], other.server["command"]) && reflect.DeepEqual(c.server["args"], other.server["args"])
}

// mergeTOML adds the template's table to Codex's config, or removes it. No
// library keeps a TOML file's layout, so it edits lines, and parses the result
// to be sure that only hotlint's table changed.
func mergeTOML(text, template []byte, remove bool) ([]byte, error) {
	if !remove {
		text = withVariables(text, template)
	}
	before, err := parseTOML(text)
	if err != nil {
		return nil, err
	}
	wanted := &codexConfig{}
	if !remove {
		if wanted, err = parseTOML(template); err != nil {
			return nil, err
		}
	}
	var edited []byte
	switch {
	case before.runsAs(wanted) && (before.server == nil) == remove:
		return text, nil
	case before.server == nil && len(text) == 0:
		edited = template
	case before.server == nil && !bytes.HasSuffix(text, []byte("\n")):
		edited = slices.Concat(text, []byte("\n\n"), bytes.TrimSpace(template))
	case before.server == nil:
		edited = slices.Concat(text, []byte("\n"), template)
	case remove:
		if edited = withoutServer(text); !bytes.HasSuffix(text, []byte("\n")) {
			edited = bytes.TrimSuffix(edited, []byte("\n"))
		}
	default:
		edited = withCommand(text, template)
	}
	after, err := parseTOML(edited)
	if err != nil || !after.runsAs(wanted) || (after.server == nil) != remove || fmt.Sprint(after.rest) != fmt.Sprint(before.rest) {
		return nil, errors.New("hotlint's entry has to be a [mcp_servers.hotlint] table of its own, with command and args on one line each")
	}
	return edited, nil
}

// eachLine rebuilds a text. The function learns whether a line lies in hotlint's
// tables, and returns the text so far.
func eachLine(text []byte, add func(done []byte, line string, ours bool) []byte) (done []byte) {
	ours := false
	for line := range strings.Lines(string(text)) {
		if tableHeader.MatchString(line) {
			ours = serverHeader.MatchString(line)
		}
		done = add(done, line, ours)
	}
	return done
}

// withoutServer drops hotlint's tables, and keeps the comments in and after them.
func withoutServer(text []byte) []byte {
	return eachLine(text, func(done []byte, line string, ours bool) []byte {
		body := strings.TrimSpace(line)
		switch {
		case !ours || body == "" || body[0] == '#':
			return append(done, line...)
		case tableHeader.MatchString(line) && bytes.HasSuffix(done, []byte("\n\n")):
			return done[:len(done)-1] // the blank line that came with the table
		}
		return done
	})
}

// releasedVariables is the line that an earlier release wrote.
const releasedVariables = `env_vars = ["HOTLINT_CACHE", "HOTLINT_DAEMON", "XDG_CACHE_HOME", "CGO_ENABLED", "GOCACHE", "GOEXPERIMENT", "GOFLAGS", "GOMODCACHE", "GOPATH", "GOPRIVATE", "GOPROXY", "GOROOT", "GOTOOLCHAIN", "GOWORK"]`

// withVariables brings the list of variables up to date, unless the user has changed it.
func withVariables(text, template []byte) []byte {
	current := variablesLine.Find(template)
	return eachLine(text, func(done []byte, line string, ours bool) []byte {
		if ours {
			line = strings.Replace(line, releasedVariables, string(current), 1)
		}
		return append(done, line...)
	})
}

// withCommand puts the template's command and args into hotlint's table.
func withCommand(text, template []byte) []byte {
	wanted, inMainTable := bytes.Join(commandLine.FindAll(template, -1), nil), false
	return eachLine(text, func(done []byte, line string, ours bool) []byte {
		if tableHeader.MatchString(line) {
			if inMainTable = ours && strings.HasSuffix(serverHeader.FindString(line), "]"); inMainTable {
				line += string(wanted)
			}
		} else if inMainTable && commandLine.MatchString(line) {
			return done
		}
		return append(done, line...)
	})
}
