package runtime

import (
	"crypto/rand"
	"slices"
	"sync"

	"github.com/hotlint/hotlint/internal/api"
)

// corrections remembers when each package was last corrected, so that any number
// of callers can follow at their own pace and miss none.
type corrections struct {
	mu     sync.Mutex
	cursor api.CorrectionCursor // the present
	latest map[string]int       // the cursor's count just after each directory's last correction
	grown  chan struct{}        // closed and replaced at each correction
}

func newCorrections() *corrections {
	return &corrections{cursor: api.CorrectionCursor{Runtime: rand.Text()}, latest: map[string]int{}, grown: make(chan struct{})}
}

func (c *corrections) add(dir string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cursor.Count++
	c.latest[dir] = c.cursor.Count
	close(c.grown)
	c.grown = make(chan struct{})
}

// since returns what follows a cursor, and a channel that is closed when there is more.
func (c *corrections) since(after api.CorrectionCursor) (*api.Corrections, <-chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	news := &api.Corrections{Next: c.cursor}
	for dir, count := range c.latest {
		if after.Runtime != c.cursor.Runtime || count > after.Count {
			news.Dirs = append(news.Dirs, dir)
		}
	}
	slices.Sort(news.Dirs)
	return news, c.grown
}
