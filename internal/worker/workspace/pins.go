package workspace

import (
	"errors"
	"os"
	"slices"
	"sync"

	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/source/stamp"
	"github.com/hotlint/hotlint/internal/worker/store"
)

// Pins watches the files, present or not, and the directories that were read
// for good. Its zero value is ready for use.
type Pins struct {
	mu sync.Mutex
	// changed has a test for each thing that was noted.
	changed []func() bool
}

// Add notes the paths' present contents, and returns a hash of those.
func (p *Pins) Add(paths ...string) source.Hash { return p.add(contentOf, paths...) }

// add is Add, for files in which only what sumOf covers counts.
func (p *Pins) add(sumOf func(path string) (source.Hash, error), paths ...string) source.Hash {
	key, sums := new(store.Key), new(stamp.Cache[source.Hash])
	for _, path := range paths {
		was, _ := sums.Get(path, sumOf) // what cannot be read has the zero hash
		key.AddHash(was)
		p.note(func() bool {
			now, _ := sums.Get(path, sumOf)
			return now != was
		})
	}
	return key.Sum()
}

// contentOf identifies a file by its bytes, and a directory by its names.
func contentOf(path string) (source.Hash, error) {
	if f := ReadFile(path); !errors.Is(f.Err, errIrregular) {
		return f.RawHash, f.Err
	}
	names := new(store.Key)
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		names.Add(entry.Name())
	}
	return names.Sum(), err
}

// Resolve returns where a path leads, and notes that.
func (p *Pins) Resolve(path string) string {
	target := resolve(path, ".")
	if target != path {
		p.note(func() bool { return resolve(path, ".") != target })
	}
	return target
}

func (p *Pins) note(changed func() bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.changed = append(p.changed, changed)
}

// Changed reports whether anything has changed since it was added.
func (p *Pins) Changed() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.ContainsFunc(p.changed, func(changed func() bool) bool { return changed() })
}
