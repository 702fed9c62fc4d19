package testenv

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TeamCache is a cache program with the directory of its entries.
type TeamCache struct {
	tb               testing.TB
	program, entries string
}

// NewTeamCache builds the program. The cache starts empty.
func NewTeamCache(tb testing.TB) *TeamCache {
	tb.Helper()
	c := &TeamCache{tb, filepath.Join(tb.TempDir(), "cache program"), tb.TempDir()}
	Go(tb, Root(), "build", "-o", c.program, "test/testenv/testdata/cacheprog.go")
	return c
}

// Variable returns the setting that selects the program, with one of its faults or "".
func (c *TeamCache) Variable(fault string) string {
	return fmt.Sprintf(`GOLANGCI_LINT_CACHEPROG="%s" '%s' %s`, c.program, c.entries, fault)
}

// Holding returns the paths of the entries that have some text.
func (c *TeamCache) Holding(text string) (paths []string) {
	all, err := filepath.Glob(filepath.Join(c.entries, "*"))
	Check(c.tb, err)
	for _, path := range all {
		if strings.Contains(ReadFile(c.tb, path), text) {
			paths = append(paths, path)
		}
	}
	return paths
}

// Forge replaces text in the entries with text as long, and mends their checksums.
// A CRC changes by that of the difference, whatever key went before.
func (c *TeamCache) Forge(old, text string) {
	paths := c.Holding(old)
	if len(paths) == 0 {
		c.tb.Fatalf("no entry holds %q", old)
	}
	for _, path := range paths {
		entry := []byte(ReadFile(c.tb, path))
		forged := bytes.ReplaceAll(entry[crc32.Size:], []byte(old), []byte(text))
		sum := binary.BigEndian.Uint32(entry) ^ crc32.ChecksumIEEE(entry[crc32.Size:]) ^ crc32.ChecksumIEEE(forged)
		Check(c.tb, os.WriteFile(path, append(binary.BigEndian.AppendUint32(nil, sum), forged...), 0o600))
	}
}
