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

// processes lists those that pass a test, which gets a process's ID.
func processes(wanted func(pid string) bool) (list []proc) {
	dirs, _ := filepath.Glob("/proc/[0-9]*") // the pattern is valid
	for _, dir := range dirs {
		pid := filepath.Base(dir)
		if !wanted(pid) {
			continue
		}
		// Between fork and exec, a child looks like its parent and shares its memory.
		args := readProc(pid + "/cmdline")
		if args != readProc(parentOf(pid)+"/cmdline") {
			list = append(list, proc{pid, strings.Contains(args, "\x00"+worker.Command+"\x00")})
		}
	}
	return list
}

func parentOf(pid string) string { return procField(pid+"/status", "PPid") }

// running lists a program's processes.
func running(program string) []proc {
	return processes(func(pid string) bool {
		exe, _ := os.Readlink("/proc/" + pid + "/exe")
		return exe == program
	})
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
	peaks := map[proc]int64{}
	stop := poll(func() {
		for _, p := range running(program) {
			peaks[p] = max(peaks[p], procBytes(p.pid+"/status", "VmHWM"))
		}
	})
	return func() (total memory) {
		stop()
		for p, peak := range peaks {
			total.add(p, peak)
		}
		return total
	}
}

// watchDescendants returns a function that ends the watch, and gives the most
// memory that all the benchmark's descendants held at one time, go commands included.
func watchDescendants() func() memory {
	ours := map[string]bool{"": false, "0": false, strconv.Itoa(os.Getpid()): true}
	var isOurs func(pid string) bool
	isOurs = func(pid string) bool {
		if _, known := ours[pid]; !known {
			ours[pid] = isOurs(parentOf(pid))
		}
		return ours[pid]
	}
	var peak memory
	stop := poll(func() {
		var now memory
		for _, p := range processes(func(pid string) bool { return isOurs(pid) && pid != strconv.Itoa(os.Getpid()) }) {
			now.add(p, procBytes(p.pid+"/status", "VmRSS"))
		}
		peak = memory{max(peak.all, now.all), max(peak.worker, now.worker)}
	})
	return func() memory {
		stop()
		return peak
	}
}

// poll calls look again and again, and a last time within stop.
func poll(look func()) (stop func()) {
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for last := false; !last; look() {
			select {
			case <-stopping:
				last = true
			case <-time.After(pollInterval):
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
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
