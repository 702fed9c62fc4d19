package stamp

// maxCached bounds the entries of a Cache.
const maxCached = 200_000

// Cache remembers what was read from files or directories until they change.
type Cache[T any] struct{ entries Memo[stamped[T]] }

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
	if entry, ok := c.entries.Get(path); ok && entry.stamp == now {
		return entry.value, nil
	}
	settled := now.Settled()
	if value, err = read(path); err == nil && settled {
		c.entries.Put(path, stamped[T]{now, value}, maxCached)
	}
	return value, err
}
