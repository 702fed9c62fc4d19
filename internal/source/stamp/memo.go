package stamp

import "sync"

// Memo holds values that are costly to find out, and may forget them at any time.
type Memo[T any] struct {
	mu     sync.Mutex
	values map[string]T
}

// Get returns a value, if it is still known.
func (m *Memo[T]) Get(key string) (value T, ok bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	value, ok = m.values[key]
	return value, ok
}

// Put adds a value, and first forgets all others if there are as many as the limit.
// A daemon sees worktrees come and go, so nothing may grow without one.
func (m *Memo[T]) Put(key string, value T, limit int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.values == nil || len(m.values) >= limit {
		m.values = map[string]T{}
	}
	m.values[key] = value
}

// Forget drops a value.
func (m *Memo[T]) Forget(key string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.values, key)
}
