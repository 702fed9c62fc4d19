package config

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	schemas "github.com/golangci/golangci-lint/v2/jsonschema"
	"github.com/golangci/golangci-lint/v2/pkg/commands"
	"github.com/golangci/golangci-lint/v2/pkg/logutils"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// convertV1 returns a v1 config's v2 form. It runs golangci-lint's migrate
// command, in this process, on a scratch copy.
func (l *Loaded) convertV1(old *document) (*document, error) {
	linters := old.section("linters")
	if linters["default"] != nil || linters["settings"] != nil || linters["exclusions"] != nil || old.values["formatters"] != nil {
		return nil, errors.New(`it has v2's keys but no version; add the line version: "2"`)
	}
	dir, err := os.MkdirTemp(l.Spec.ScratchDir, "migrate")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	scratch := filepath.Join(dir, "config."+old.format)
	if err := os.WriteFile(scratch, old.text, 0o600); err != nil {
		return nil, err
	}
	if err := runMigrate(scratch); err != nil {
		return nil, fmt.Errorf("it is a v1 file that cannot be converted: %s", oneLine(strings.ReplaceAll(err.Error(), scratch, l.Name())))
	}
	text, err := os.ReadFile(filepath.Join(dir, "config.yaml"))
	if err != nil {
		return nil, err
	}
	unknown, err := unknownV1Keys(old)
	if err != nil {
		return nil, err
	}
	l.Notices = append(l.Notices, l.Name()+" is a v1 file; it was converted in memory")
	l.noticeUnknown(unknown)
	return parseDocument(text, "yaml")
}

// runMigrate leaves the v2 form of a file beside it, as YAML. The command is the
// migration's only public entry, and it takes its arguments and outputs from globals.
func runMigrate(path string) (err error) {
	args, stdout, stderr := os.Args, logutils.StdOut, logutils.StdErr
	defer func() {
		os.Args, logutils.StdOut, logutils.StdErr = args, stdout, stderr
		if p := recover(); p != nil {
			err = fmt.Errorf("%v", p)
		}
	}()
	os.Args = []string{"golangci-lint", "migrate", "--config", path, "--format", "yaml", "--skip-validation"}
	logutils.StdOut, logutils.StdErr = io.Discard, io.Discard
	return commands.Execute(commands.BuildInfo{})
}

// unknownV1Keys lists the keys that v1's schema does not have. The migration
// drops them without a word.
func unknownV1Keys(old *document) (keys []string, err error) {
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(schemas.NewEmbedLoader())
	compiler.DefaultDraft(jsonschema.Draft7)
	schema, err := compiler.Compile(schemas.V1Schema)
	if err != nil {
		return nil, err
	}
	written, err := old.written()
	if err != nil {
		return nil, err
	}
	delete(written, "$schema")
	var collect func(*jsonschema.ValidationError)
	collect = func(fault *jsonschema.ValidationError) {
		if extra, ok := fault.ErrorKind.(*kind.AdditionalProperties); ok {
			for _, key := range extra.Properties {
				keys = append(keys, strings.Join(append(slices.Clone(fault.InstanceLocation), key), "."))
			}
		}
		for _, cause := range fault.Causes {
			collect(cause)
		}
	}
	if fault, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(written)); ok {
		collect(fault)
	}
	return keys, nil
}
