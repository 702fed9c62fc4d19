package golangci

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/golangci/golangci-lint/v2/pkg/goformatters"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/grade"
)

// Explain describes a linter, a rule or "linter/rule", in any case. A name that
// is none of them is an *api.UsageError.
func (s *Setup) Explain(code string) (*api.Explanation, error) {
	code = strings.TrimSuffix(strings.TrimSpace(code), ":")
	owner, name, qualified := strings.Cut(strings.ToLower(code), "/")
	if !qualified {
		owner, name = "", owner
	}
	if lc := s.Linter(name); lc != nil && (owner == "" || owner == name) {
		return s.explainLinter(lc.Name())
	}
	if bad, ok := s.unusable[name]; ok && bad.kind == api.Unavailable {
		return nil, &api.UsageError{Message: fmt.Sprintf("hotlint has no text for %q: %s", code, bad.reason)}
	}

	var found []*api.Explanation
	known := s.linterNames()
	for _, linter := range slices.Sorted(maps.Keys(ruleSources)) {
		for _, r := range s.rulesOf(linter) {
			known = append(known, r.code, linter+"/"+r.code)
			if strings.EqualFold(r.code, name) && (owner == "" || owner == linter) {
				explanation, err := s.explainRule(linter, r)
				if err != nil {
					return nil, err
				}
				found = append(found, explanation)
			}
		}
	}
	if len(found) == 0 {
		known = slices.DeleteFunc(known, func(candidate string) bool { return strings.Contains(candidate, "/") != qualified })
		hint := cmp.Or(didYouMean(code, known), "; give a finding's code or linter")
		return nil, &api.UsageError{Message: fmt.Sprintf("unknown linter or rule %q%s", code, hint)}
	}
	// Of namesakes, the one that can have fired is meant.
	best := found[max(slices.IndexFunc(found, func(e *api.Explanation) bool { return e.Enabled }), 0)]
	for _, other := range found {
		if other != best {
			best.Text = paragraphs(best.Text, fmt.Sprintf("Another rule has this name: `%s/%s`.", other.Linter, other.Code))
		}
	}
	return best, nil
}

func (s *Setup) explainLinter(name string) (*api.Explanation, error) {
	if name == api.Typecheck {
		return &api.Explanation{
			Code: name, Linter: name, Enabled: true, Fix: api.NoFix,
			Text: "A compile error. Linters that need types cannot run on its package, or on those that import it, " +
				"until it is mended; an unused import or variable stops none.",
			Silence: "It cannot be silenced.",
		}, nil
	}
	lc := s.Linter(name)
	text := lc.Linter.Desc()
	if lc.IsDeprecated() {
		text = paragraphs(text, fmt.Sprintf("Deprecated since %s: %s", lc.Deprecation.Since, lc.Deprecation.Message))
		if lc.Deprecation.Replacement != "" {
			text += " Use " + lc.Deprecation.Replacement + "."
		}
	}
	if s.doesNothing(name) {
		text = paragraphs(text, "It does nothing here: Go "+s.Config.Run.Go+" is too old for it.")
	}
	if bad, ok := s.unusable[name]; ok {
		text = paragraphs(text, "It cannot run: "+bad.reason)
	}
	codes := map[bool][]string{}
	for _, r := range s.rulesOf(name) {
		codes[r.on] = append(codes[r.on], r.code)
	}
	for _, on := range []bool{true, false} {
		if len(codes[on]) > 0 {
			text = paragraphs(text, map[bool]string{true: "Rules on: ", false: "Rules off: "}[on]+strings.Join(codes[on], ", "))
		}
	}
	silence := silenceLine(name) + "Everywhere:\n\n```yaml\nlinters:\n  disable:\n    - " + name + "\n```"
	if goformatters.IsFormatter(name) {
		silence = "Take it out of `formatters.enable`, or list the file under `formatters.exclusions.paths`."
	}
	settings, err := s.SettingsYAML()(name)
	return &api.Explanation{
		Code: name, Linter: name, Text: text, URL: cmp.Or(lc.OriginalURL, s.url(name, name)),
		Enabled: s.enabled[name], Fix: grade.Rule(name, name), Settings: settings, Silence: silence,
	}, err
}

func (s *Setup) explainRule(linter string, r rule) (*api.Explanation, error) {
	text := strings.TrimSpace(r.text)
	if text == "" {
		text = paragraphs(fmt.Sprintf("%s ships no text for this rule; see the link. About %[1]s:", linter), s.Linter(linter).Linter.Desc())
	}
	silence := silenceLine(linter) + fmt.Sprintf("Everywhere:\n\n```yaml\nlinters:\n  exclusions:\n    rules:\n"+
		"      - linters: [%s]\n        text: \"^%s: \"\n```", linter, r.code)
	settings, err := s.SettingsYAML()(linter)
	return &api.Explanation{
		Code: r.code, Linter: linter, Text: text, URL: s.url(linter, r.code),
		Enabled: s.enabled[linter] && r.on, Fix: grade.Rule(linter, r.code), Settings: settings, Silence: silence,
	}, err
}

func silenceLine(linter string) string {
	return "On one line: `//nolint:" + linter + " // the reason`\n\n"
}

// SettingsYAML returns a function that gives a linter's or a formatter's settings as
// they are now, defaults included.
func (s *Setup) SettingsYAML() func(name string) (string, error) {
	sections := map[string]map[string]any{
		"linters":    plain(reflect.ValueOf(s.Config.Linters.Settings)).(map[string]any),
		"formatters": plain(reflect.ValueOf(s.Config.Formatters.Settings)).(map[string]any),
	}
	return func(name string) (string, error) { return toYAML(descend(sections[sectionOf(name)], name)) }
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
