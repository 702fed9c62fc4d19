//go:build unix

package spawn

import (
	"os"
	"syscall"
)

// bequeath hands files to a new process and returns their descriptors there. It
// also gives the process a group of its own, for KillGroup.
func bequeath(attr *os.ProcAttr, files ...*os.File) (descriptors []uintptr, err error) {
	attr.Sys = &syscall.SysProcAttr{Setpgid: true}
	for _, file := range files {
		descriptors, attr.Files = append(descriptors, uintptr(len(attr.Files))), append(attr.Files, file)
	}
	return descriptors, nil
}

// Adopt opens one of a worker's pipes, in the worker, and keeps it from its children.
func Adopt(fd uintptr) *os.File {
	syscall.CloseOnExec(int(fd))
	return os.NewFile(fd, "pipe")
}

// KillGroup ends the worker and the go commands that it started.
func (c *Child) KillGroup() { _ = syscall.Kill(-c.Pid, syscall.SIGKILL) }
