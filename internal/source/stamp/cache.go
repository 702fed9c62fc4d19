package stamp

import "sync"

// maxCached bounds a Cache in a daemon that sees worktrees come and go.
const maxCached = 200_000

// Cache remembers what was read from files or directories until they change.
type Cache[T any] struct {
	mu      sync.Mutex
	entries map[string]stamped[T]
}

type stamped[T any] struct {
	stamp Stamp
	value T
}

// Get returns what read makes of the file at path as it is now.
func (c *Cache[T]) Get(path string, read func(path string) (T, error)) (value T, err error) {
	now, err := Path(path)
	if err != nil {
		return value, err
	}
	c.mu.Lock()
	entry, ok := c.entries[path]
	c.mu.Unlock()
	if ok && entry.stamp == now {
		return entry.value, nil
	}
	settled := now.Settled()
	if value, err = read(path); err != nil || !settled {
		return value, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil || len(c.entries) >= maxCached {
		c.entries = map[string]stamped[T]{}
	}
	c.entries[path] = stamped[T]{now, value}
	return value, nil
}
