package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/viper"
	"go.yaml.in/yaml/v3"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/worker/golangci"
)

// document is a config file's content.
type document struct {
	text   []byte
	format string // "yaml", "toml" or "json"
	// values are as golangci-lint reads them: with keys in lower case.
	values map[string]any
}

// decoders has the formats of a config.
var decoders = map[string]func([]byte, any) error{"yaml": yaml.Unmarshal, "toml": toml.Unmarshal, "json": json.Unmarshal}

// written returns a new copy of the values, with keys as the file spells them.
func (d *document) written() (map[string]any, error) {
	values := map[string]any{}
	err := decoders[d.format](d.text, &values)
	return values, err
}

// configYAML writes a whole config, its version first.
func configYAML(values map[string]any) (string, error) {
	delete(values, "version")
	delete(values, "$schema")
	text, err := toYAML(values)
	return versionLine + text, err
}

const versionLine = "version: \"2\"\n"

func toYAML(values map[string]any) (string, error) {
	if len(values) == 0 {
		return "", nil
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(values), encoder.Close())
	return text.String(), err
}

// section returns the mapping at a path of keys, or nil.
func (d *document) section(keys ...string) map[string]any { return Descend(d.values, keys...) }

// Descend returns the mapping at a path of keys, or nil.
func Descend(values map[string]any, keys ...string) map[string]any {
	for _, key := range keys {
		values, _ = values[key].(map[string]any)
	}
	return values
}

// settingsOf returns the section that holds a linter's or a formatter's settings.
func (d *document) settingsOf(name string) map[string]any {
	return d.section(golangci.SectionOf(name), "settings")
}

func (l *Loaded) readDocument() (*document, error) {
	path := l.Spec.Config
	if path == "" {
		return parseDocument([]byte(versionLine), "yaml")
	}
	l.Inputs = append(l.Inputs, path)
	l.targets[path] = env.Resolve(l.Spec.Dir, path)
	read := source.ReadText
	if env.Within(l.repository(), path) { // it may be a link
		read = l.ReadNamed
	}
	text, err := read(path)
	if err != nil {
		return nil, err
	}
	format := cmp.Or(strings.TrimPrefix(strings.ToLower(filepath.Ext(path)), "."), "yaml")
	doc, err := parseDocument(text, strings.Replace(format, "yml", "yaml", 1))
	if err != nil {
		return nil, &api.ConfigError{Path: path, Line: errorLine(err, text), Message: err.Error()}
	}
	if len(doc.values) == 0 { // as it is during `hotlint suggest-config > .golangci.yml`
		l.noticef("it sets nothing, so the defaults apply")
		return parseDocument([]byte(versionLine), "yaml")
	}
	if doc.values["version"] == nil {
		return l.convertV1(doc)
	}
	if version := fmt.Sprint(doc.values["version"]); version != "2" {
		return nil, fmt.Errorf(`version %s is not supported; write version: "2", or no version in a v1 file`, version)
	}
	return doc, nil
}

// parseDocument reads text as golangci-lint does, through viper.
func parseDocument(text []byte, format string) (*document, error) {
	if decoders[format] == nil {
		return nil, fmt.Errorf("the format %q is not supported; use .yml, .yaml, .toml or .json", format)
	}
	v := viper.New()
	v.SetConfigType(format)
	if err := v.ReadConfig(bytes.NewReader(text)); err != nil {
		return nil, syntaxError(err, text, format)
	}
	return &document{text: text, format: format, values: v.AllSettings()}, nil
}

// syntaxError recovers the place of a syntax error, which viper drops for JSON
// and TOML.
func syntaxError(err error, text []byte, format string) error {
	var values map[string]any
	switch format {
	case "json":
		if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, &values)); ok {
			return fmt.Errorf("json: line %d: %w", 1+bytes.Count(text[:max(bad.Offset-1, 0)], []byte("\n")), bad)
		}
	case "toml":
		if bad, ok := errors.AsType[*toml.DecodeError](toml.Unmarshal(text, &values)); ok {
			line, _ := bad.Position()
			return fmt.Errorf("toml: line %d: %s", line, strings.TrimPrefix(bad.Error(), "toml: "))
		}
	}
	return errors.New(oneLine(strings.TrimPrefix(err.Error(), "While parsing config: ")))
}

var linePattern = regexp.MustCompile(`\bline (\d+):`)

func errorLine(err error, text []byte) int {
	match := linePattern.FindStringSubmatch(err.Error())
	if match == nil {
		return 0
	}
	line, _ := strconv.Atoi(match[1])
	return min(line, 1+bytes.Count(text, []byte("\n")))
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
