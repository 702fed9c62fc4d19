// Package store is the disk cache: values under keys that hash everything the
// values were computed from. Any number of processes may share a directory.
// It only ever changes speed: a damaged entry is a miss and a failed write is
// dropped.
package store

import (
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
}

// Open returns the store in dir, or nil if dir is empty.
func Open(dir string) *Store {
	if dir == "" {
		return nil
	}
	return &Store{dir: dir, maxSize: maxSize}
}

func (s *Store) path(key source.Hash) string {
	name := hex.EncodeToString(key[:])
	return filepath.Join(s.dir, name[:2], name[2:])
}

func checksum(key source.Hash, value []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(key[:]), crc32.IEEETable, value)
}

// Get returns the value under key, if it is there and whole.
func (s *Store) Get(key source.Hash) ([]byte, bool) {
	if s == nil {
		return nil, false
	}
	path := s.path(key)
	data, err := os.ReadFile(path)
	if err != nil || len(data) < crc32.Size {
		return nil, false
	}
	value := data[crc32.Size:]
	if binary.BigEndian.Uint32(data) != checksum(key, value) {
		return nil, false
	}
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > useGranularity {
		_ = os.Chtimes(path, time.Time{}, time.Now())
	}
	return value, true
}

// Put stores a value. It needs no lock and no rename, since the checksum turns
// a torn or interleaved write into a miss.
func (s *Store) Put(key source.Hash, value []byte) {
	if s == nil {
		return
	}
	path := s.path(key)
	data := append(binary.BigEndian.AppendUint32(nil, checksum(key, value)), value...)
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	_ = os.WriteFile(path, data, 0o600)
	s.trimIfDue(int64(len(data)))
}
