package write

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/hotlint/hotlint/internal/fix"
)

// Changes writes changes that were planned earlier, all or none. It returns a
// *StaleError if a file no longer holds its old text.
//
// Every new text is on disk before the first is renamed into place, so a full
// disk changes nothing, and a kill leaves each file either old or new.
func Changes(ctx context.Context, changes []fix.Change) error {
	var staged []*replacement
	defer func() {
		for _, r := range staged {
			r.discard()
		}
	}()
	for _, c := range changes {
		if c.Unsaved {
			continue
		}
		r, err := stage(c)
		if errors.Is(err, fs.ErrNotExist) {
			return &StaleError{Paths: []string{c.Path}}
		} else if err != nil {
			return fmt.Errorf("cannot write %s, so no file was changed: %w", c.Path, err)
		}
		staged = append(staged, r)
	}

	unlock, err := lock(ctx, staged)
	defer unlock()
	if err != nil {
		return err
	}
	var stale []string
	for _, r := range staged {
		if !r.current() {
			stale = append(stale, r.Path)
		}
	}
	if stale != nil {
		return &StaleError{Paths: stale}
	}
	for i, r := range staged {
		if err := r.commit(); err != nil {
			return errors.Join(err, undo(staged[:i]))
		}
	}
	return nil
}

// undo puts back the old texts, except where someone has written since.
func undo(done []*replacement) error {
	var errs []error
	for _, r := range done {
		back, err := stage(fix.Change{Path: r.Path, Old: r.New, New: r.Old})
		if err == nil {
			err = back.commit()
			back.discard()
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// lock keeps other fixers from writing in the same directories. It locks the
// directories themselves, which leaves nothing behind and needs no shared state.
func lock(ctx context.Context, staged []*replacement) (unlock func(), err error) {
	var dirs []string
	for _, r := range staged {
		dirs = append(dirs, filepath.Dir(r.target))
	}
	slices.Sort(dirs)
	var held []*flock.Flock
	for _, dir := range slices.Compact(dirs) {
		l := flock.New(dir, flock.SetFlag(os.O_RDONLY))
		// NFS and Windows cannot lock a directory. There, comparing each text
		// just before it is replaced has to do.
		_, _ = l.TryLockContext(ctx, 5*time.Millisecond)
		held = append(held, l)
	}
	return func() {
		for _, l := range held {
			_ = l.Close()
		}
	}, ctx.Err()
}

// replacement is a change whose new text waits beside the file.
type replacement struct {
	fix.Change
	target string // the file behind any link
	temp   string
}

func stage(c fix.Change) (*replacement, error) {
	target, err := filepath.EvalSymlinks(c.Path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(target)
	if err != nil {
		return nil, err
	}
	// The go command ignores names that start with a dot.
	temp, err := os.CreateTemp(filepath.Dir(target), ".hotlint-*")
	if err != nil {
		return nil, err
	}
	r := &replacement{Change: c, target: target, temp: temp.Name()}
	keepOwner(temp, info)
	_, err = temp.Write(c.New)
	if err = errors.Join(err, temp.Chmod(info.Mode()), temp.Sync(), temp.Close()); err != nil {
		r.discard()
		return nil, err
	}
	return r, nil
}

// current reports whether the file still holds its old text.
func (r *replacement) current() bool {
	text, err := os.ReadFile(r.target)
	return err == nil && bytes.Equal(text, r.Old)
}

// commit looks once more, as late as it can: editors do not take the lock.
func (r *replacement) commit() error {
	if !r.current() {
		return &StaleError{Paths: []string{r.Path}}
	}
	return os.Rename(r.temp, r.target)
}

func (r *replacement) discard() { _ = os.Remove(r.temp) }
