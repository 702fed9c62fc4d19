// Package catalog describes the linters and their rules, as one config has them.
package catalog

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/golangci/golangci-lint/v2/pkg/lint/linter"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/worker/golangci"
	"github.com/hotlint/hotlint/internal/worker/golangci/config"
	"github.com/hotlint/hotlint/internal/worker/grade"
)

// Catalog is safe for concurrent use.
type Catalog struct {
	config    *config.Loaded
	ruleLists map[string]func() []rule
}

// New prepares each linter's list of rules to be made when first needed.
func New(loaded *config.Loaded) *Catalog {
	c := &Catalog{config: loaded, ruleLists: map[string]func() []rule{}}
	for name, list := range ruleSources {
		c.ruleLists[name] = sync.OnceValue(func() []rule {
			return slices.SortedFunc(slices.Values(list(c)), func(a, b rule) int { return strings.Compare(a.code, b.code) })
		})
	}
	return c
}

// Linters lists every linter and formatter that hotlint has. Its notices also
// name those that the config turns on and that cannot run.
func (c *Catalog) Linters() (*api.Catalog, error) {
	source, err := c.config.Source()
	if err != nil {
		return nil, err
	}
	effective, err := c.config.Effective()
	if err != nil {
		return nil, err
	}
	catalog := &api.Catalog{Config: c.config.Spec.Config, Source: source, Effective: effective, Notices: slices.Clone(c.config.Notices)}
	for _, name := range slices.Sorted(maps.Keys(c.config.Enabled)) {
		if bad, ok := c.config.Unusable[name]; ok {
			catalog.Notices = append(catalog.Notices, name+" is on, but cannot run: "+bad.Reason)
		}
	}
	for _, lc := range c.config.AllLinters() {
		if lc.Internal {
			continue
		}
		entry := api.Linter{
			Name:       lc.Name(),
			Summary:    summary(lc),
			Formatter:  golangci.IsFormatter(lc.Name()),
			Enabled:    c.config.Enabled[lc.Name()],
			CanFix:     lc.CanAutoFix,
			Fix:        grade.Rule(lc.Name(), lc.Name()),
			Deprecated: lc.IsDeprecated(),
		}
		for _, r := range c.rulesOf(lc.Name()) {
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
