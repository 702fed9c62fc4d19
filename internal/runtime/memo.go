package runtime

import "sync"

// maxMemos bounds a memo in a daemon that sees worktrees come and go.
const maxMemos = 1000

// memo holds values that are costly to find out, and may forget them at any time.
type memo[T any] struct {
	mu     sync.Mutex
	values map[string]T
}

func (m *memo[T]) get(key string) (value T, ok bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	value, ok = m.values[key]
	return value, ok
}

func (m *memo[T]) put(key string, value T) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.values == nil || len(m.values) >= maxMemos {
		m.values = map[string]T{}
	}
	m.values[key] = value
}

func (m *memo[T]) forget(key string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.values, key)
}
