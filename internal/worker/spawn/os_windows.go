package spawn

import (
	"os"
	"syscall"
)

// bequeath hands files to a new process and returns their handles there.
func bequeath(attr *os.ProcAttr, files ...*os.File) (handles []uintptr, err error) {
	attr.Sys = &syscall.SysProcAttr{}
	for _, file := range files {
		handle := syscall.Handle(file.Fd())
		if err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return nil, err
		}
		handles, attr.Sys.AdditionalInheritedHandles = append(handles, uintptr(handle)), append(attr.Sys.AdditionalInheritedHandles, handle)
	}
	return handles, nil
}

// Adopt opens one of a worker's pipes, in the worker.
func Adopt(handle uintptr) *os.File { return os.NewFile(handle, "pipe") }

// KillGroup ends the worker.
func (c *Child) KillGroup() { _ = c.Kill() }
