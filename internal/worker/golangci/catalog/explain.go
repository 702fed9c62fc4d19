package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/golangci"
	"github.com/hotlint/hotlint/internal/worker/golangci/config"
	"github.com/hotlint/hotlint/internal/worker/grade"
)

// Explain describes a linter, a rule or "linter/rule", in any case. A name that
// is none of them is an *api.UsageError.
func (c *Catalog) Explain(code string) (*api.Explanation, error) {
	code = strings.TrimSuffix(strings.TrimSpace(code), ":")
	owner, name, qualified := strings.Cut(strings.ToLower(code), "/")
	if !qualified {
		owner, name = "", owner
	}
	if lc := c.config.Linter(name); lc != nil && (owner == "" || owner == name) {
		return c.explainLinter(lc.Name())
	}
	if bad, ok := c.config.Unusable[name]; ok && bad.Kind == api.Unavailable {
		return nil, &api.UsageError{Message: fmt.Sprintf("hotlint has no text for %q: %s", code, bad.Reason)}
	}

	var found []*api.Explanation
	known := c.config.LinterNames()
	for _, linter := range slices.Sorted(maps.Keys(ruleSources)) {
		for _, r := range c.rulesOf(linter) {
			known = append(known, r.code, linter+"/"+r.code)
			if strings.EqualFold(r.code, name) && (owner == "" || owner == linter) {
				explanation, err := c.explainRule(linter, r)
				if err != nil {
					return nil, err
				}
				found = append(found, explanation)
			}
		}
	}
	if len(found) == 0 {
		known = slices.DeleteFunc(known, func(candidate string) bool { return strings.Contains(candidate, "/") != qualified })
		hint := cmp.Or(config.DidYouMean(code, known), "; give a finding's code or linter")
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

func (c *Catalog) explainLinter(name string) (*api.Explanation, error) {
	if name == api.Typecheck {
		return &api.Explanation{
			Code: name, Linter: name, Enabled: true, Fix: api.NoFix,
			Text: "A compile error. Linters that need types cannot run on its package, or on those that import it, " +
				"until it is mended; an unused import or variable stops none.",
			Silence: "It cannot be silenced.",
		}, nil
	}
	lc := c.config.Linter(name)
	text := lc.Linter.Desc()
	if lc.IsDeprecated() {
		text = paragraphs(text, fmt.Sprintf("Deprecated since %s: %s", lc.Deprecation.Since, lc.Deprecation.Message))
		if lc.Deprecation.Replacement != "" {
			text += " Use " + lc.Deprecation.Replacement + "."
		}
	}
	if c.config.DoesNothing(name) {
		text = paragraphs(text, "It does nothing here: Go "+c.config.Config.Run.Go+" is too old for it.")
	}
	if bad, ok := c.config.Unusable[name]; ok {
		text = paragraphs(text, "It cannot run: "+bad.Reason)
	}
	codes := map[bool][]string{}
	for _, r := range c.rulesOf(name) {
		codes[r.on] = append(codes[r.on], r.code)
	}
	if on := codes[true]; len(on) > 0 {
		text = paragraphs(text, "Rules on: "+strings.Join(on, ", "))
	}
	if off := codes[false]; len(off) > 0 {
		text = paragraphs(text, "Rules off: "+strings.Join(off, ", "))
	}
	silence := silenceLine(name) + "Everywhere:\n\n```yaml\nlinters:\n  disable:\n    - " + name + "\n```"
	if golangci.IsFormatter(name) {
		silence = "Take it out of `formatters.enable`, or list the file under `formatters.exclusions.paths`."
	}
	settings, err := c.config.SettingsYAML()(name)
	return &api.Explanation{
		Code: name, Linter: name, Text: text, URL: cmp.Or(lc.OriginalURL, c.URL(name, name, "")),
		Enabled: c.config.Enabled[name], Fix: grade.Rule(name, name), Settings: settings, Silence: silence,
	}, err
}

func (c *Catalog) explainRule(linter string, r rule) (*api.Explanation, error) {
	text := cmp.Or(strings.TrimSpace(r.text), ownText(linter, r.code))
	if text == "" {
		text = paragraphs(fmt.Sprintf("%s ships no text for this rule; see the link. About %[1]s:", linter), c.config.Linter(linter).Linter.Desc())
	}
	silence := silenceLine(linter) + fmt.Sprintf("Everywhere:\n\n```yaml\nlinters:\n  exclusions:\n    rules:\n"+
		"      - linters: [%s]\n        text: \"^%s: \"\n```", linter, r.code)
	settings, err := c.config.SettingsYAML()(linter)
	return &api.Explanation{
		Code: r.code, Linter: linter, Text: text, URL: c.URL(linter, r.code, ""),
		Enabled: c.config.Enabled[linter] && r.on, Fix: grade.Rule(linter, r.code), Settings: settings, Silence: silence,
	}, err
}

func silenceLine(linter string) string {
	return "On one line: `//nolint:" + linter + " // the reason`\n\n"
}
