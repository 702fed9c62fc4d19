package config

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/golangci/golangci-lint/v2/pkg/config"

	"github.com/hotlint/hotlint/internal/worker/golangci"
)

// Source returns the config file's text, converted to YAML if it has another format.
func (l *Loaded) Source() (string, error) {
	if l.doc.format == "yaml" {
		return string(l.doc.text), nil
	}
	values, err := l.doc.written()
	if err != nil {
		return "", err
	}
	return configYAML(values)
}

// Effective returns the config with each linter that is on named, and without
// the keys that hotlint ignores.
func (l *Loaded) Effective() (string, error) {
	values, err := l.doc.written()
	if err != nil {
		return "", err
	}
	set := func(section, key string, value any) {
		if Descend(values, section) == nil {
			values[section] = map[string]any{}
		}
		Descend(values, section)[key] = value
	}
	enabled := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(l.Enabled)) {
		enabled[golangci.SectionOf(name)] = append(enabled[golangci.SectionOf(name)], name)
	}
	for section, names := range enabled {
		set(section, "enable", names)
	}
	set("linters", "default", config.GroupNone)
	if len(l.Config.Run.BuildTags) > 0 {
		set("run", "build-tags", l.Config.Run.BuildTags)
	}
	for section, keys := range map[string][]string{
		"linters": {"disable", "fast-only"},
		"issues":  {"fix", "max-issues-per-linter", "max-same-issues", "uniq-by-line"},
		"run":     {"timeout", "concurrency", "issues-exit-code", "allow-parallel-runners", "allow-serial-runners", "enable-build-vcs"},
	} {
		maps.DeleteFunc(Descend(values, section), func(key string, _ any) bool { return slices.Contains(keys, key) })
		if len(Descend(values, section)) == 0 {
			delete(values, section)
		}
	}
	delete(values, "output")
	return configYAML(values)
}

// SettingsYAML returns a function that gives a linter's or a formatter's settings as
// they are now, defaults included.
func (l *Loaded) SettingsYAML() func(name string) (string, error) {
	sections := map[string]map[string]any{
		"linters":    plain(reflect.ValueOf(l.Config.Linters.Settings)).(map[string]any),
		"formatters": plain(reflect.ValueOf(l.Config.Formatters.Settings)).(map[string]any),
	}
	return func(name string) (string, error) {
		if l.IsPlugin(name) {
			return toYAML(Descend(sections["linters"], "custom", name))
		}
		return toYAML(Descend(sections[golangci.SectionOf(name)], name))
	}
}

// plain turns settings into maps and lists, under the keys that a config uses.
// What is unset is nil, since an empty list can mean something else. The items
// of a list have no blank fields.
func plain(v reflect.Value) any {
	if slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Interface, reflect.Map, reflect.Slice}, v.Kind()) && v.IsNil() {
		return nil
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return plain(v.Elem())
	case reflect.Struct:
		fields := map[string]any{}
		for field, value := range v.Fields() {
			key, option, _ := strings.Cut(field.Tag.Get("mapstructure"), ",")
			if key == "-" || !field.IsExported() {
				continue
			}
			if content := plain(value); option == "squash" {
				maps.Copy(fields, content.(map[string]any))
			} else {
				fields[cmp.Or(key, strings.ToLower(field.Name))] = content
			}
		}
		return fields
	case reflect.Map:
		entries := map[string]any{}
		for key, value := range v.Seq2() {
			entries[fmt.Sprint(key)] = plain(value)
		}
		return entries
	case reflect.Slice:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = plain(v.Index(i))
			if fields, ok := items[i].(map[string]any); ok && v.Index(i).Kind() == reflect.Struct {
				maps.DeleteFunc(fields, func(_ string, value any) bool { return value == nil || reflect.ValueOf(value).IsZero() })
			}
		}
		return items
	}
	return v.Interface()
}
