package golangci

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/golangci/golangci-lint/v2/pkg/config"
	"github.com/golangci/golangci-lint/v2/pkg/goformatters"
	"github.com/golangci/golangci-lint/v2/pkg/lint/linter"

	"github.com/hotlint/hotlint/internal/api"
)

// Catalog lists every linter and formatter that hotlint has. Its notices also
// name those that the config turns on and that cannot run.
func (s *Setup) Catalog() (*api.Catalog, error) {
	source, err := s.doc.asYAML()
	if err != nil {
		return nil, err
	}
	effective, err := s.effective()
	if err != nil {
		return nil, err
	}
	catalog := &api.Catalog{Config: s.spec.Config, Source: source, Effective: effective, Notices: slices.Clone(s.Notices)}
	for _, name := range slices.Sorted(maps.Keys(s.enabled)) {
		if bad, ok := s.unusable[name]; ok {
			catalog.Notices = append(catalog.Notices, name+" is on, but cannot run: "+bad.reason)
		}
	}
	for _, lc := range s.manager.GetAllSupportedLinterConfigs() {
		if lc.Internal {
			continue
		}
		entry := api.Linter{
			Name:       lc.Name(),
			Summary:    summary(lc),
			URL:        cmp.Or(lc.OriginalURL, s.url(lc.Name(), "")),
			Formatter:  goformatters.IsFormatter(lc.Name()),
			Enabled:    s.enabled[lc.Name()],
			CanFix:     lc.CanAutoFix,
			Deprecated: lc.IsDeprecated(),
		}
		for _, r := range s.rulesOf(lc.Name()) {
			entry.Rules = append(entry.Rules, r.code)
		}
		catalog.Linters = append(catalog.Linters, entry)
	}
	slices.SortFunc(catalog.Linters, func(a, b api.Linter) int { return strings.Compare(a.Name, b.Name) })
	return catalog, nil
}

// selfReference matches an opening such as "Errcheck is a program for ".
var selfReference = regexp.MustCompile(`^\S+ is a (linter that|program for) `)

// summary returns the first sentence of a linter's description.
func summary(lc *linter.Config) string {
	line, _, _ := strings.Cut(strings.TrimSpace(lc.Linter.Desc()), "\n")
	line, _, _ = strings.Cut(strings.ReplaceAll(line, "e.g. ", "such as "), ". ")
	line = selfReference.ReplaceAllString(line, "")
	return strings.TrimSuffix(strings.ToUpper(line[:1])+line[1:], ".")
}

// effective returns the config with each linter that is on named, and without
// the keys that hotlint ignores.
func (s *Setup) effective() (string, error) {
	values, err := s.doc.written()
	if err != nil {
		return "", err
	}
	set := func(section, key string, value any) {
		if descend(values, section) == nil {
			values[section] = map[string]any{}
		}
		descend(values, section)[key] = value
	}
	enabled := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(s.enabled)) {
		enabled[sectionOf(name)] = append(enabled[sectionOf(name)], name)
	}
	for section, names := range enabled {
		set(section, "enable", names)
	}
	set("linters", "default", config.GroupNone)
	if len(s.Config.Run.BuildTags) > 0 {
		set("run", "build-tags", s.Config.Run.BuildTags)
	}
	for section, keys := range map[string][]string{
		"linters": {"disable", "fast-only"},
		"issues":  {"fix", "max-issues-per-linter", "max-same-issues", "uniq-by-line"},
		"run":     {"timeout", "concurrency", "issues-exit-code", "allow-parallel-runners", "allow-serial-runners", "enable-build-vcs"},
	} {
		maps.DeleteFunc(descend(values, section), func(key string, _ any) bool { return slices.Contains(keys, key) })
		if len(descend(values, section)) == 0 {
			delete(values, section)
		}
	}
	delete(values, "output")
	return configYAML(values)
}
