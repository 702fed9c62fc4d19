package runtime

import (
	"cmp"
	"context"
	"go/build"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlint/hotlint/internal/api"
)

// allPlatforms stands for the builds that the named packages' files call for.
const allPlatforms = "all"

// toolsTag sets apart a file that only pins tools.
const toolsTag = "tools"

var platformSyntax = regexp.MustCompile(`^(\w+)(/\w+)?((?:\+[\pL\pN_.]+)*)$`)

// parsePlatform reads GOOS[/GOARCH][+TAG...]. A system alone gets the caller's
// architecture if it has that, and otherwise its likeliest.
func parsePlatform(text string, own goSettings) (buildContext, error) {
	parts := platformSyntax.FindStringSubmatch(text)
	if parts == nil {
		return buildContext{}, usagef("%q is not a platform; write GOOS[/GOARCH][+TAG...], such as windows or linux/arm64+purego, or %s", text, allPlatforms)
	}
	port := parts[1] + cmp.Or(parts[2], "/"+own.GOARCH)
	if !slices.Contains(ports, port) {
		likeliest := slices.IndexFunc(ports, func(port string) bool { return strings.HasPrefix(port, parts[1]+"/") })
		if likeliest < 0 || parts[2] != "" {
			return buildContext{}, usagef("there is no platform %s; `go tool dist list` names them all", parts[1]+parts[2])
		}
		port = ports[likeliest]
	}
	tags := union(strings.Fields(strings.ReplaceAll(parts[3], "+", " ")))
	if i := slices.IndexFunc(tags, func(tag string) bool { return !isFreeTag(tag) || tag == ignoreTag }); i >= 0 {
		return buildContext{}, usagef("the tag %s in platform %s cannot be set by hand; separate platforms with commas", tags[i], text)
	}
	if port == own.port() {
		port = ""
	}
	return buildContext{port: port, tags: strings.Join(tags, " ")}, nil
}

func checkPlatforms(platforms []string) error {
	for _, platform := range platforms {
		if _, err := parsePlatform(platform, goSettings{}); err != nil && platform != allPlatforms {
			return err
		}
	}
	return nil
}

// name is the platform as a report shows it.
func (b buildContext) name(own goSettings) string {
	name := strings.Join(append([]string{cmp.Or(b.port, own.port())}, strings.Fields(b.tags)...), "+")
	if b.noCgo {
		name += " without cgo"
	}
	return name
}

// matrix chooses the builds for one share.
type matrix struct {
	view    *view
	own     goSettings
	ownTags []string
}

// matrix asks the go command for its settings, once for each target.
func (c checker) matrix(ctx context.Context, t *target, job *api.Job) (_ *matrix, err error) {
	own, known := c.lessons.goSettings.Get(t.key())
	if !known {
		if own, err = t.askGo(ctx); err != nil {
			return nil, err
		}
		c.lessons.goSettings.Put(t.key(), own, maxLessons)
	}
	return &matrix{view: newView(c.layout, &api.Options{}, &job.Query.Overlay), own: own, ownTags: slices.Concat(t.spec.BuildTags, t.spec.ChosenTags)}, nil
}

// builds returns what some platforms stand for in some directories, without repeats.
func (m *matrix) builds(platforms, dirs []string) (builds []buildContext, err error) {
	for _, platform := range platforms {
		if platform == allPlatforms {
			builds = appendNew(builds, m.cover(m.headers(dirs)))
			continue
		}
		b, err := parsePlatform(platform, m.own)
		if err != nil {
			return nil, err
		}
		builds = appendNew(builds, []buildContext{b})
	}
	return builds, nil
}

// headers reads the Go files of some directories. A worker reports those that cannot be read.
func (m *matrix) headers(dirs []string) (headers []header) {
	for _, dir := range dirs {
		entries, err := m.view.list(dir)
		if err != nil {
			continue
		}
		for _, name := range entries.goFiles {
			if h, err := m.view.header(filepath.Join(dir, name)); err == nil {
				headers = append(headers, h)
			}
		}
	}
	return headers
}

// solve finds the context nearest to the caller's that includes a file: on the
// same port if it can, and with the fewest tags. It fails if there is none, or
// if the caller's own context seems to include the file.
func (m *matrix) solve(h *header) (buildContext, bool) {
	if h.matches(m.context(buildContext{})) {
		return buildContext{}, false
	}
	candidates := []buildContext{{}, {noCgo: true}}
	for _, port := range ports {
		candidates = append(candidates, buildContext{port: port})
	}
	tagSets := subsets(h.freeTags[:min(len(h.freeTags), maxFreeTags)])
	for _, b := range candidates {
		for _, tags := range tagSets {
			if b.tags = strings.Join(tags, " "); !h.matches(m.context(b)) {
				continue
			}
			if at := slices.Index(tags, ignoreTag); at >= 0 {
				b.script, b.tags = h.path, strings.Join(slices.Delete(tags, at, at+1), " ")
			}
			return b, true
		}
	}
	return buildContext{}, false
}

// callFor returns the caller's build, and then the nearest to it for each file
// that it leaves out. So tags that no file combines stay apart.
func (m *matrix) callFor(headers []header) []buildContext {
	builds := []buildContext{{}}
	for i := range headers {
		b, ok := m.solve(&headers[i])
		if !ok {
			b, ok = m.portForCgo(&headers[i])
		}
		if ok && b.script == "" && b.tags != toolsTag {
			builds = appendNew(builds, []buildContext{b})
		}
	}
	slices.SortStableFunc(builds, func(a, b buildContext) int { return slices.Index(ports, a.port) - slices.Index(ports, b.port) })
	return builds
}

// cover returns builds that include every file, of which none can be spared.
func (m *matrix) cover(headers []header) []buildContext {
	builds := m.callFor(headers)
	for i := len(builds) - 1; i >= 0 && len(builds) > 1; i-- {
		others := slices.Delete(slices.Clone(builds), i, i+1)
		needsIt := func(h header) bool {
			return (m.includes(&h, builds[i]) || m.needsCgoOn(&h, builds[i])) &&
				!slices.ContainsFunc(others, func(b buildContext) bool { return m.includes(&h, b) })
		}
		if !slices.ContainsFunc(headers, needsIt) {
			builds = others
		}
	}
	return builds
}

// portForCgo finds another system that would build a file that the caller's does not, given cgo.
func (m *matrix) portForCgo(h *header) (buildContext, bool) {
	if !m.includes(h, buildContext{}) {
		for _, port := range ports {
			if b := (buildContext{port: port}); m.needsCgoOn(h, b) {
				return b, true
			}
		}
	}
	return buildContext{}, false
}

func (m *matrix) includes(h *header, b buildContext) bool {
	ctxt := m.context(b)
	return h.matches(ctxt) && (ctxt.CgoEnabled || !h.importsC)
}

// needsCgoOn reports whether a build lacks a file only because hotlint has no C
// compiler for its system. A caller who has cgo off wants no such file.
func (m *matrix) needsCgoOn(h *header, b buildContext) bool {
	if b.port == "" || m.own.CgoEnabled != "1" || m.includes(h, b) {
		return false
	}
	ctxt := m.context(b)
	ctxt.CgoEnabled = true
	return h.matches(ctxt)
}

// context returns a build's rules for choosing files.
func (m *matrix) context(b buildContext) build.Context {
	ctxt := build.Default
	ctxt.GOOS, ctxt.GOARCH, _ = strings.Cut(cmp.Or(b.port, m.own.port()), "/")
	ctxt.CgoEnabled = m.own.CgoEnabled == "1" && !b.noCgo && b.port == ""
	ctxt.BuildTags = slices.Concat(m.ownTags, strings.Fields(b.tags))
	return ctxt
}
