package config

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/golangci/golangci-lint/v2/pkg/config"
	"github.com/mitchellh/mapstructure"

	"github.com/hotlint/hotlint/internal/api"
)

// checkKeys gives notice of unknown keys, and takes out of the document what
// must not reach golangci-lint's loader.
func (l *Loaded) checkKeys() error {
	// These switch golangci-lint into its own test modes.
	for _, key := range []string{"internaltest", "internalcmdtest"} {
		if _, ok := l.doc.values[key]; ok {
			l.noticef("unknown key %s", key)
			delete(l.doc.values, key)
		}
	}
	delete(l.doc.values, "$schema")
	delete(l.doc.values, "output")

	unknown, err := unknownKeys(l.doc.values)
	if err != nil {
		l.dropMistypedSettings()
		if unknown, err = unknownKeys(l.doc.values); err != nil {
			return err
		}
	}
	l.noticeUnknown(append(unknown, l.unknownBlankKeys()...))
	return nil
}

// unknownBlankKeys lists the unknown keys that hold nothing. viper leaves those
// out of the document's values.
func (l *Loaded) unknownBlankKeys() (keys []string) {
	written, _ := l.doc.written() // viper has parsed it
	delete(written, "$schema")
	delete(written, "output")
	for _, path := range blankPaths(written) {
		var alone any
		for _, key := range slices.Backward(strings.Split(strings.ToLower(path), ".")) {
			alone = map[string]any{key: alone}
		}
		unknown, _ := unknownKeys(alone.(map[string]any)) // the loader never sees it, so its type does no harm
		keys = append(keys, unknown...)
	}
	return keys
}

// blankPaths lists the dotted paths of the keys whose value is null or an empty mapping.
func blankPaths(values map[string]any) (paths []string) {
	for key, value := range values {
		inner, isMapping := value.(map[string]any)
		if value == nil || isMapping && len(inner) == 0 {
			paths = append(paths, key)
		}
		for _, path := range blankPaths(inner) {
			paths = append(paths, key+"."+path)
		}
	}
	return paths
}

// noticeUnknown gives one notice for all the keys, since every report repeats it.
func (l *Loaded) noticeUnknown(keys []string) {
	slices.Sort(keys)
	var places []string
	for _, key := range slices.Compact(keys) {
		if dot := strings.LastIndexByte(key, '.'); dot >= 0 {
			key = key[dot+1:] + " under " + key[:dot]
		}
		places = append(places, key)
	}
	if len(places) == 1 {
		l.noticef("unknown key %s", places[0])
	} else if len(places) > 1 {
		l.noticef("unknown keys: %s", strings.Join(places, ", "))
	}
}

// dropMistypedSettings disables each linter that has a value of the wrong type.
func (l *Loaded) dropMistypedSettings() {
	for _, section := range []string{"linters", "formatters"} {
		settings := l.doc.section(section, "settings")
		for _, name := range slices.Sorted(maps.Keys(settings)) {
			alone := map[string]any{section: map[string]any{"settings": map[string]any{name: settings[name]}}}
			if _, err := unknownKeys(alone); err != nil && name != "custom" {
				l.rejectSettings(name, err.Error())
			}
		}
	}
}

// rejectSettings marks a linter as failed and forgets its settings, so that the
// others can be built.
func (l *Loaded) rejectSettings(name, why string) {
	l.Unusable[name] = Obstacle{api.Failed, "bad settings: " + oneLine(why)}
	delete(l.doc.settingsOf(name), name)
}

// unknownKeys decodes values as golangci-lint will, and lists the paths of the
// keys that it would ignore.
func unknownKeys(values map[string]any) ([]string, error) {
	var seen mapstructure.Metadata
	decoder, err := mapstructure.NewDecoder(&mapstructure.DecoderConfig{
		Result:           &config.Config{},
		Metadata:         &seen,
		WeaklyTypedInput: true,
		DecodeHook:       config.DecodeHookFunc(),
	})
	if err != nil {
		return nil, err
	}
	if err := decoder.Decode(values); err != nil {
		if all, ok := errors.AsType[*mapstructure.Error](err); ok {
			return nil, errors.New(strings.Join(slices.Sorted(slices.Values(all.Errors)), "; "))
		}
		return nil, err
	}
	return seen.Unused, nil
}
