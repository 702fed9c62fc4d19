package hook

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/hotlint/hotlint/internal/env"
	"github.com/hotlint/hotlint/internal/source"
)

// keepSessions is how long an idle session's state is kept for a resume.
const keepSessions = 7 * 24 * time.Hour

// The files of a store. The state's name changes when its layout does.
const (
	stateFile = "state.1"
	textsDir  = "texts" // file contents, by hash
	stashDir  = "stash" // the text at the last pre-edit event, by path
	// subagentsDir has an empty file, named as its store is, for each subagent with edits to take over.
	subagentsDir = "subagents"
)

// store is one session's private directory.
type store struct{ dir string }

func hashName(text []byte) string {
	sum := source.Sum(text)
	return hex.EncodeToString(sum[:16])
}

func openStore(sessions, id string) (store, error) {
	s := store{filepath.Join(sessions, hashName([]byte(id)))}
	if env.Exists(filepath.Join(s.dir, stashDir)) {
		return s, nil
	}
	for _, other := range s.others() {
		if time.Since(other.modified()) > keepSessions {
			_ = os.RemoveAll(other.dir) // the next new session tries again
		}
	}
	return s, errors.Join(os.MkdirAll(filepath.Join(s.dir, textsDir), 0o700), os.MkdirAll(filepath.Join(s.dir, stashDir), 0o700))
}

// others returns the stores of all other sessions.
func (s store) others() []store {
	entries, _ := os.ReadDir(filepath.Dir(s.dir))
	var stores []store
	for _, entry := range entries {
		if entry.Name() != filepath.Base(s.dir) {
			stores = append(stores, store{filepath.Join(filepath.Dir(s.dir), entry.Name())})
		}
	}
	return stores
}

func (s store) modified() time.Time {
	info, err := os.Stat(s.dir)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// write replaces a file in one step. It does not sync: a crash costs only a baseline.
func (s store) write(name string, data []byte) error {
	temp, err := os.CreateTemp(s.dir, "new")
	if err != nil {
		return err
	}
	_, err = temp.Write(data)
	if err = errors.Join(err, temp.Close()); err != nil {
		return errors.Join(err, os.Remove(temp.Name()))
	}
	return os.Rename(temp.Name(), filepath.Join(s.dir, name))
}

// stash keeps the text of files that are about to be edited. It takes no lock,
// so that an edit never waits for the check of another.
func (s store) stash(edits []edit) error {
	var errs []error
	for _, e := range edits {
		errs = append(errs, s.write(filepath.Join(stashDir, hashName([]byte(e.path))), readText(e.path)))
	}
	return errors.Join(errs...)
}

// unstash returns a stashed text, once.
func (s store) unstash(path string) ([]byte, bool) {
	name := filepath.Join(s.dir, stashDir, hashName([]byte(path)))
	text, err := os.ReadFile(name)
	return text, err == nil && os.Remove(name) == nil
}

// read returns the stored state, or a new one if that is missing or damaged.
func (s store) read() *state {
	saved := newState()
	data, err := os.ReadFile(filepath.Join(s.dir, stateFile))
	if err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(saved) != nil {
		return newState()
	}
	return saved
}

// session is a state that is locked against other goroutines and processes.
type session struct {
	store
	*state
	held *flock.Flock
	// failed holds the errors in storing texts.
	failed error
}

func (s store) lock(ctx context.Context) (*session, error) {
	held := flock.New(filepath.Join(s.dir, "lock"))
	if _, err := held.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return nil, err
	}
	return &session{store: s, state: s.read(), held: held}, nil
}

func (s *session) unlock() { _ = s.held.Unlock() }

func (s *session) save() error {
	var data bytes.Buffer
	if err := errors.Join(s.failed, gob.NewEncoder(&data).Encode(s.state)); err != nil {
		return err
	}
	return s.write(stateFile, data.Bytes())
}

// keep stores a text.
func (s *session) keep(text []byte) textID {
	id := idOf(text)
	if name := filepath.Join(textsDir, string(id)); id != "" && !env.Exists(filepath.Join(s.dir, name)) {
		s.failed = errors.Join(s.failed, s.write(name, text))
	}
	return id
}

func (s *session) text(id textID) []byte {
	if id == "" {
		return nil
	}
	text, _ := os.ReadFile(filepath.Join(s.dir, textsDir, string(id)))
	return text
}

// dropUnusedTexts removes the texts that the state no longer refers to.
func (s *session) dropUnusedTexts() {
	used := s.texts()
	entries, _ := os.ReadDir(filepath.Join(s.dir, textsDir))
	for _, entry := range entries {
		if !used[textID(entry.Name())] {
			_ = os.Remove(filepath.Join(s.dir, textsDir, entry.Name())) // it goes with the session otherwise
		}
	}
}
