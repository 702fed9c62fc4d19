package workspace

import (
	"os"
	"sync"

	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/worker/store"
)

// Pins watches the files, present or not, and the directories that were read
// for good. Its zero value is ready for use.
type Pins struct {
	mu   sync.Mutex
	pins []pin
	// targets has where each of some paths led, links resolved.
	targets map[string]string
}

type pin struct {
	path string
	last diskFile
	sum  source.Hash
	// meaning, unless nil, gives the sum of a file in which not every byte counts.
	meaning func(*File) source.Hash
}

func (p pin) reread() pin {
	was := p.last.file
	p.last = readFile(p.path, p.last)
	switch file := p.last.file; {
	case file.Err == errIrregular: //nolint:errorlint // it is never wrapped
		names := new(store.Key)
		entries, _ := os.ReadDir(p.path) // none unless it is a directory
		for _, entry := range entries {
			names.Add(entry.Name())
		}
		p.sum = names.Sum()
	case p.meaning == nil:
		p.sum = file.RawHash
	case was == nil || was.RawHash != file.RawHash:
		p.sum = p.meaning(file)
	}
	return p
}

// Add notes the paths' present contents, and returns a hash of those.
func (p *Pins) Add(paths ...string) source.Hash { return p.add(nil, paths...) }

func (p *Pins) add(meaning func(*File) source.Hash, paths ...string) source.Hash {
	p.mu.Lock()
	defer p.mu.Unlock()
	key := new(store.Key)
	for _, path := range paths {
		added := pin{path: path, meaning: meaning}.reread()
		p.pins = append(p.pins, added)
		key.AddHash(added.sum)
	}
	return key.Sum()
}

// Resolve returns where a path leads, and notes that.
func (p *Pins) Resolve(path string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	target := resolve(path, ".")
	if target != path {
		if p.targets == nil {
			p.targets = map[string]string{}
		}
		p.targets[path] = target
	}
	return target
}

// Changed reports whether anything has changed since it was added.
func (p *Pins) Changed() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	for path, target := range p.targets {
		if resolve(path, ".") != target {
			return true
		}
	}
	for i, last := range p.pins {
		now := last.reread()
		if now.sum != last.sum {
			return true
		}
		p.pins[i] = now
	}
	return false
}
