// Package spawn starts a worker's process. The early client uses it to start one
// ahead of need, so it imports nothing that package os does not.
package spawn

import (
	"os"
	"strconv"
)

// Command is the argument that makes hotlint's binary a worker. The descriptors
// of the pipes for its calls and its answers follow.
const Command = "worker"

// Child is a started worker, with the parent's ends of its pipes.
type Child struct {
	*os.Process
	Calls, Answers *os.File
	Output         *os.File // its standard output and error
}

// Start starts a program, or this one if that is empty, as a worker. No name may be
// in environ twice.
func Start(program, dir string, environ []string) (_ *Child, err error) {
	if program == "" {
		if program, err = os.Executable(); err != nil {
			return nil, err
		}
	}
	var readers, writers [3]*os.File
	defer func() {
		closeAll(readers[0], writers[1], writers[2]) // the child's ends
		if err != nil {
			closeAll(writers[0], readers[1], readers[2])
		}
	}()
	for i := range readers {
		if readers[i], writers[i], err = os.Pipe(); err != nil {
			return nil, err
		}
	}
	null, err := os.Open(os.DevNull)
	if err != nil {
		return nil, err
	}
	defer null.Close()
	attr := &os.ProcAttr{Dir: dir, Env: environ, Files: []*os.File{null, writers[2], writers[2]}}
	descriptors, err := bequeath(attr, readers[0], writers[1])
	if err != nil {
		return nil, err
	}
	args := []string{program, Command}
	for _, fd := range descriptors {
		args = append(args, strconv.FormatUint(uint64(fd), 10))
	}
	process, err := os.StartProcess(program, args, attr)
	if err != nil {
		return nil, err
	}
	return &Child{Process: process, Calls: writers[0], Answers: readers[1], Output: readers[2]}, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		file.Close()
	}
}
