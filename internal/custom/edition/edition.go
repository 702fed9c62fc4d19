// Package edition tells what `hotlint custom` has linked into this program.
//
// The early client may use it, so it imports nothing.
package edition

// The linker sets these.
var suffix, version string

// IsCustom reports whether this is a custom build: one with plugins.
func IsCustom() bool { return suffix != "" }

// Suffix returns what a custom build adds to its version, "-custom-gcl-HASH", or "".
func Suffix() string { return suffix }

// Version returns the version of the hotlint that built this one, or "" if the go
// command did so by itself, and so has recorded the version.
func Version() string { return version }
