// Package differential tests that a cache changes speed only: after any edits,
// the warm daemon's answer is that of a new process that has cached nothing.
package differential
