package main

import (
	"os"
	"syscall"
)

// maxRSS is the peak of a process or of the largest of its children, in bytes.
func maxRSS(state *os.ProcessState) int64 {
	return int64(state.SysUsage().(*syscall.Rusage).Maxrss) << 10 //nolint:unconvert // it is an int32 on 32-bit systems
}
