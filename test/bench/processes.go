package main

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/hotlint/hotlint/internal/worker"
)

// pollInterval is short enough to see a worker that lives for one check, and
// long enough to take no noticeable share of a core.
const pollInterval = 50 * time.Millisecond

// A proc is a running process.
type proc struct {
	pid    string
	worker bool
}

// running lists a program's processes.
func running(program string) (list []proc) {
	dirs, _ := filepath.Glob("/proc/[0-9]*") // the pattern is valid
	for _, dir := range dirs {
		pid := filepath.Base(dir)
		if exe, _ := os.Readlink(dir + "/exe"); exe != program {
			continue
		}
		// Between fork and exec, a child looks like its parent and shares its memory.
		args := readProc(pid + "/cmdline")
		if args != readProc(procField(pid+"/status", "PPid")+"/cmdline") {
			list = append(list, proc{pid, strings.Contains(args, "\x00"+worker.Command+"\x00")})
		}
	}
	return list
}

// readProc returns nothing for a process that has ended, and where there is no /proc.
func readProc(name string) string {
	text, _ := os.ReadFile("/proc/" + name)
	return string(text)
}

// procField returns what follows the colon on a key's line.
func procField(name, key string) string {
	_, rest, _ := strings.Cut(readProc(name), key)
	line, _, _ := strings.Cut(rest, "\n")
	return strings.Trim(line, ": \t")
}

func procBytes(name, key string) int64 {
	kilobytes, _ := strconv.ParseInt(strings.TrimSuffix(procField(name, key), " kB"), 10, 64)
	return kilobytes << 10
}

// memory is resident memory, in bytes.
type memory struct{ all, worker int64 }

func (m *memory) add(p proc, size int64) {
	m.all += size
	if p.worker {
		m.worker = max(m.worker, size)
	}
}

// watchMemory returns a function that ends the watch, and adds up the peaks
// that a program's processes reached during it.
func watchMemory(program string) func() memory {
	for _, p := range running(program) {
		// This resets the peak. If it fails, the peak is an earlier and higher one.
		_ = os.WriteFile("/proc/"+p.pid+"/clear_refs", []byte("5"), 0)
	}
	stop, result := make(chan struct{}), make(chan memory)
	go func() {
		peaks := map[proc]int64{}
		for stopped := false; !stopped; {
			select {
			case <-stop:
				stopped = true
			case <-time.After(pollInterval):
			}
			for _, p := range running(program) {
				peaks[p] = max(peaks[p], procBytes(p.pid+"/status", "VmHWM"))
			}
		}
		var total memory
		for p, peak := range peaks {
			total.add(p, peak)
		}
		result <- total
	}()
	return func() memory {
		close(stop)
		return <-result
	}
}

// settle waits, for a minute at most, until the lab's servers have been idle for
// a while: one tool's background work must not slow the next.
func (l *lab) settle(ctx context.Context, idle time.Duration) {
	for deadline := time.Now().Add(time.Minute); ctx.Err() == nil && time.Now().Before(deadline); {
		before := l.cpuTime()
		time.Sleep(idle)
		if l.cpuTime()-before < idle/10 {
			return
		}
	}
}

func (l *lab) cpuTime() (total time.Duration) {
	const userTime, systemTime, tick = 13, 14, 10 * time.Millisecond
	for _, p := range append(running(l.hotlint), running(l.gopls)...) {
		if stat := strings.Fields(readProc(p.pid + "/stat")); len(stat) > systemTime {
			for _, field := range stat[userTime : systemTime+1] {
				ticks, _ := strconv.Atoi(field)
				total += time.Duration(ticks) * tick
			}
		}
	}
	return total
}
