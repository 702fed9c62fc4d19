package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotlint/hotlint/internal/dropin/printers"
	"github.com/hotlint/hotlint/internal/env"
)

const (
	formatText = "text"
	formatJSON = "json"
)

// choice is a flag that takes one of a few words.
type choice struct {
	value string
	words []string
}

// addChoiceFlag gives a command a flag whose default is the first of its words.
func addChoiceFlag(cmd *cobra.Command, name, usage string, words ...string) *choice {
	c := &choice{value: words[0], words: words}
	cmd.Flags().Var(c, name, usage+": "+strings.Join(words, ", "))
	return c
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return "WORD" }

func (c *choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("use one of %s", strings.Join(c.words, ", "))
	}
	c.value = word
	return nil
}

// outputFlags are the flags with which check and fix say how to print.
type outputFlags struct {
	format, color *choice
}

func addOutputFlags(cmd *cobra.Command) *outputFlags {
	return &outputFlags{
		format: addChoiceFlag(cmd, "format", "print in this `FORMAT`", append([]string{formatText, formatJSON}, printers.Formats()...)...),
		color:  addChoiceFlag(cmd, "color", "`WHEN` to colour text", "auto", "always", "never"),
	}
}

// newText prepares to write the text format on one of the caller's streams.
func (f *outputFlags) newText(e *env.Env, stream io.Writer, terminal bool) *textWriter {
	auto := terminal && e.Getenv("NO_COLOR") == "" && e.Getenv("TERM") != "dumb"
	color := f.color.value == "always" || f.color.value == "auto" && auto
	return &textWriter{Writer: bufio.NewWriter(stream), dir: e.Dir, color: color}
}

// writeJSON prints one line for a program, or indented lines for a person.
func writeJSON(e *env.Env, value any) error {
	encoder := json.NewEncoder(e.Stdout)
	encoder.SetEscapeHTML(false)
	if e.Terminal {
		encoder.SetIndent("", "  ")
	}
	return encoder.Encode(value)
}

// writeAs prints a value in the text or the JSON format.
func writeAs(e *env.Env, format string, value fmt.Stringer) error {
	if format == formatJSON {
		return writeJSON(e, value)
	}
	_, err := fmt.Fprint(e.Stdout, printable(value.String()))
	return err
}
