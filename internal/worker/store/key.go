package store

import (
	"encoding/binary"

	"github.com/hotlint/hotlint/internal/source"
)

// Key collects the inputs of a computation. Each is framed, so that different
// inputs never run together into the same key.
type Key struct {
	data []byte
}

// Add adds strings, as one list.
func (k *Key) Add(parts ...string) *Key {
	k.data = binary.AppendUvarint(k.data, uint64(len(parts)))
	for _, part := range parts {
		k.data = append(binary.AppendUvarint(k.data, uint64(len(part))), part...)
	}
	return k
}

// AddHash adds a hash.
func (k *Key) AddHash(h source.Hash) *Key {
	k.data = append(k.data, h[:]...)
	return k
}

// Sum returns the key of all that was added.
func (k *Key) Sum() source.Hash { return source.Sum(k.data) }
