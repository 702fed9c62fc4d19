// Package faults tests the real binary while things go wrong around it: processes
// are killed, linters crash, the cache is damaged and files change under it.
// After each test no process and no temporary file may be left.
package faults
