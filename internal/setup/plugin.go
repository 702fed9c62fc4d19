package setup

import (
	"bytes"
	"errors"
)

// pluginMark starts a program that setup wrote.
const pluginMark = "// Written by hotlint setup"

// replacePlugin writes or removes a whole program, but never one of the user's own.
func replacePlugin(text, template []byte, remove bool) ([]byte, error) {
	foreign := len(text) > 0 && !bytes.HasPrefix(text, []byte(pluginMark))
	switch {
	case foreign && remove:
		return text, nil
	case foreign:
		return nil, errors.New("hotlint did not write it")
	case remove:
		return nil, nil
	}
	return template, nil
}
