package testenv

import (
	"testing"
	"time"
)

// Await waits for something that another process is bound to bring about.
func Await(tb testing.TB, what string, done func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatal("gave up waiting for", what)
		}
	}
}
