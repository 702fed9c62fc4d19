package store

import (
	"bytes"
	"context"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/hotlint/hotlint/internal/source"
)

func keyOf(n int) source.Hash { return new(Key).Add(strconv.Itoa(n)).Sum() }

func TestDamageIsAMiss(t *testing.T) {
	s := Open(t.TempDir())
	s.Put(keyOf(1), []byte("one"))
	s.Put(keyOf(2), []byte("two"))
	if got, ok := s.Get(keyOf(1)); !ok || string(got) != "one" {
		t.Fatalf("got %q, %v", got, ok)
	}
	whole, _ := os.ReadFile(s.path(keyOf(1)))
	other, _ := os.ReadFile(s.path(keyOf(2)))
	for name, damaged := range map[string][]byte{
		"empty": nil, "cut": whole[:len(whole)-1], "altered": bytes.Replace(whole, []byte("one"), []byte("two"), 1), "another key's": other,
	} {
		if err := os.WriteFile(s.path(keyOf(1)), damaged, 0o600); err != nil {
			t.Fatal(err)
		}
		if got, ok := s.Get(keyOf(1)); ok {
			t.Errorf("an entry that is %s gave %q", name, got)
		}
	}
}

func TestLeastRecentlyUsedGoFirst(t *testing.T) {
	s := &Store{dir: t.TempDir(), maxSize: 10_000}
	value := make([]byte, 496)
	for n := range 100 {
		s.Put(keyOf(n), value)
		long := time.Now().Add(time.Duration(n-200) * time.Hour)
		if err := os.Chtimes(s.path(keyOf(n)), long, long); err != nil {
			t.Fatal(err)
		}
		if _, ok := s.Get(keyOf(0)); !ok {
			t.Fatalf("the entry in use went after %d writes", n)
		}
	}
	var kept []int
	for n := range 100 {
		if _, ok := s.Get(keyOf(n)); ok {
			kept = append(kept, n)
		}
	}
	if len(kept) < 18 || len(kept) > 20 || kept[1] < 80 {
		t.Errorf("kept %v, want the first and about the last 18", kept)
	}
}

func TestFetchGivesUpWithItsCaller(t *testing.T) {
	silent := StartProgram("sleep 20", time.Minute)
	defer silent.Close()
	defer silent.fail(nil)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	Open(t.TempDir()).SharedThrough(silent).Fetch(ctx, keyOf(1), keyOf(2))
	if fault := silent.Fault(); fault != nil {
		t.Errorf("the fetch outlasted the program: %v", fault)
	}
}

func TestKeysFrameTheirParts(t *testing.T) {
	seen := map[source.Hash]int{}
	for i, key := range []*Key{new(Key).Add("ab"), new(Key).Add("a", "b"), new(Key).Add("a").Add("b"), new(Key).Add("ab", "")} {
		if j, clash := seen[key.Sum()]; clash {
			t.Errorf("keys %d and %d are equal", j, i)
		}
		seen[key.Sum()] = i
	}
}
