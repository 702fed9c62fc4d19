package golangci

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
func (s *Setup) checkKeys() error {
	// These switch golangci-lint into its own test modes.
	for _, key := range []string{"internaltest", "internalcmdtest"} {
		if _, ok := s.doc.values[key]; ok {
			s.noticef("unknown key %s", key)
			delete(s.doc.values, key)
		}
	}
	delete(s.doc.values, "$schema")
	delete(s.doc.values, "output")

	unknown, err := unknownKeys(s.doc.values)
	if err != nil {
		s.dropMistypedSettings()
		if unknown, err = unknownKeys(s.doc.values); err != nil {
			return err
		}
	}
	unknown = append(unknown, s.unknownBlankKeys()...)
	slices.Sort(unknown)
	s.noticeUnknown(slices.Compact(unknown))
	return nil
}

// unknownBlankKeys lists the unknown keys that hold nothing. viper leaves those
// out of the document's values.
func (s *Setup) unknownBlankKeys() (keys []string) {
	written, _ := s.doc.written() // viper has parsed it
	delete(written, "$schema")
	delete(written, "output")
	for _, path := range blankPaths(written) {
		var alone map[string]any
		for _, key := range slices.Backward(strings.Split(strings.ToLower(path), ".")) {
			if alone == nil {
				alone = map[string]any{key: nil}
			} else {
				alone = map[string]any{key: alone}
			}
		}
		unknown, _ := unknownKeys(alone) // the loader never sees it, so its type does no harm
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
func (s *Setup) noticeUnknown(keys []string) {
	var places []string
	for _, key := range keys {
		if dot := strings.LastIndexByte(key, '.'); dot >= 0 {
			key = key[dot+1:] + " under " + key[:dot]
		}
		places = append(places, key)
	}
	if len(places) == 1 {
		s.noticef("unknown key %s", places[0])
	} else if len(places) > 1 {
		s.noticef("unknown keys: %s", strings.Join(places, ", "))
	}
}

// dropMistypedSettings disables each linter that has a value of the wrong type.
func (s *Setup) dropMistypedSettings() {
	for _, section := range []string{"linters", "formatters"} {
		settings := s.doc.section(section, "settings")
		for _, name := range slices.Sorted(maps.Keys(settings)) {
			alone := map[string]any{section: map[string]any{"settings": map[string]any{name: settings[name]}}}
			if _, err := unknownKeys(alone); err != nil && name != "custom" {
				s.rejectSettings(name, err.Error())
			}
		}
	}
}

// rejectSettings marks a linter as failed and forgets its settings, so that the
// others can be built.
func (s *Setup) rejectSettings(name, why string) {
	s.unusable[name] = obstacle{api.Failed, "bad settings: " + oneLine(why)}
	delete(s.doc.settingsOf(name), name)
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
	return slices.Sorted(slices.Values(seen.Unused)), nil
}
