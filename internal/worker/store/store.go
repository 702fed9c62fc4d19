// Package store is the disk cache: values under keys that hash everything the
// values were computed from. Any number of processes may share a directory.
// It only ever changes speed: a damaged entry is a miss and a failed write is
// dropped.
package store

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/hotlint/hotlint/internal/source"
)

const (
	// maxSize bounds the directory, in bytes. The types and facts of a module
	// with a thousand dependencies take less than a tenth of it.
	maxSize = 1 << 30
	// useGranularity is how often a read refreshes an entry's time of last use.
	useGranularity = time.Hour
)

// Store is a cache directory. The nil Store holds nothing.
type Store struct {
	dir     string
	maxSize int64
	written atomic.Int64 // bytes since the last trim
	// program, unless nil, holds the same entries for other machines.
	program *Program
}

// Open returns the store in dir, or nil if dir is empty.
func Open(dir string) *Store {
	if dir == "" {
		return nil
	}
	return &Store{dir: dir, maxSize: maxSize}
}

// SharedThrough returns a store in the same directory whose entries may come from a
// program, or rest on some that did. They never mix with those of s.
func (s *Store) SharedThrough(program *Program) *Store {
	return &Store{dir: s.dir, maxSize: s.maxSize, program: program}
}

func (s *Store) path(key source.Hash) string {
	name := hex.EncodeToString(key[:])
	if s.program != nil {
		name += "-shared"
	}
	return filepath.Join(s.dir, name[:2], name[2:])
}

func checksum(key source.Hash, value []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(key[:]), crc32.IEEETable, value)
}

// isWhole reports whether an entry is the checksum of a value under key, and that value.
func isWhole(key source.Hash, entry []byte) bool {
	return len(entry) >= crc32.Size && binary.BigEndian.Uint32(entry) == checksum(key, entry[crc32.Size:])
}

func entryOf(key source.Hash, value []byte) []byte {
	return append(binary.BigEndian.AppendUint32(nil, checksum(key, value)), value...)
}

// Fetch asks the program, if there is one, for those of some keys that the
// directory lacks. It stops waiting when ctx ends; what arrives later is still kept.
func (s *Store) Fetch(ctx context.Context, keys ...source.Hash) {
	if s == nil || s.program == nil || ctx.Err() != nil {
		return
	}
	done := make(chan struct{}, len(keys))
	for _, key := range keys {
		go func() {
			if _, err := os.Stat(s.path(key)); err != nil {
				if entry := s.program.get(key); entry != nil {
					s.write(key, entry)
				}
			}
			done <- struct{}{}
		}()
	}
	for range keys {
		select {
		case <-done:
		case <-ctx.Done():
			return
		}
	}
}

// Share is Put, and also gives the value to the program, if there is one.
func (s *Store) Share(key source.Hash, value []byte) {
	if s.Put(key, value); s != nil && s.program != nil {
		s.program.put(key, entryOf(key, value))
	}
}

// Get returns the value under key, if it is there and whole.
func (s *Store) Get(key source.Hash) ([]byte, bool) {
	if s == nil {
		return nil, false
	}
	path := s.path(key)
	data, err := os.ReadFile(path)
	if err != nil || !isWhole(key, data) {
		return nil, false
	}
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > useGranularity {
		_ = os.Chtimes(path, time.Time{}, time.Now())
	}
	return data[crc32.Size:], true
}

// Put stores a value. It needs no lock and no rename, since the checksum turns
// a torn or interleaved write into a miss.
func (s *Store) Put(key source.Hash, value []byte) {
	if s != nil {
		s.write(key, entryOf(key, value))
	}
}

func (s *Store) write(key source.Hash, data []byte) {
	path := s.path(key)
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	_ = os.WriteFile(path, data, 0o600)
	s.trimIfDue(int64(len(data)))
}
