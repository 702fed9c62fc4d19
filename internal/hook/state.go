package hook

import (
	"cmp"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/mark"
)

// textID names a stored text. The empty one stands for a file that does not exist.
type textID string

func idOf(text []byte) textID {
	if len(text) == 0 {
		return ""
	}
	return textID(hashName(text))
}

// state is what a session remembers between events.
type state struct {
	// Start is the project when the turn began, or nil if that went unseen.
	Start *turnStart
	// Files holds what the agent's edit tools have touched, by path.
	Files map[string]*editedFile
	// Ledger holds the findings as last seen in each unit that was checked.
	Ledger []entry
	// Gone holds old findings that vanished, so that undoing an edit blames nobody.
	Gone []mark.Mark
	// Reviewed identifies the edited texts that the ledger was last settled for.
	Reviewed string
	// Said lists the notes and warnings that are not to be repeated.
	Said []string
	// Blind says why the turn has no Start although there is a project.
	Blind string
	// PromptID is that of the prompt that began the turn.
	PromptID string
	// Delegating is set from a stop at which subagents were at work until one at which none is.
	Delegating bool
	// Batches is set once the agent has been seen to send an event after each batch of tool calls.
	Batches bool
	// Batch holds the files edited since that event, each with the text that was first replaced.
	Batch map[string]textID
	// Silenced holds the findings that were named as hidden by a directive, by silenceKey.
	Silenced map[string]bool
	// Configs holds the config of each directory in the ledger, as the turn first saw it.
	Configs map[string]textID
	// Vanished holds the places of the findings that a change of those has hidden.
	Vanished []api.Finding
}

func newState() *state {
	return &state{Files: map[string]*editedFile{}, Batch: map[string]textID{}, Silenced: map[string]bool{}, Configs: map[string]textID{}}
}

// editedFile is the history of a file that the agent edited.
type editedFile struct {
	// Latest is its text when the hook last saw it.
	Latest textID
	// Unswept is its text before the first edit since the last sweep.
	Unswept *version
	// Unsettled is its text before the first edit that has not been checked in
	// full, because of a compile error or the budget.
	Unsettled *version
	// Late is set when the budget ran out: the next event takes the file up again.
	Late bool
	// Fixes are those that the hook has made since the last sweep, in order.
	Fixes []madeFix
}

// madeFix is a file's text before and after the hook fixed it.
type madeFix struct {
	Old, New textID
	// Settled is set once it has been checked in full. From then on it is part of
	// each edit's baseline, though not of the sweep's.
	Settled bool
}

// settle notes that nothing in the file's history waits for the next edit's check.
func (f *editedFile) settle() {
	f.Unsettled = nil
	for i := range f.Fixes {
		f.Fixes[i].Settled = true
	}
}

// version is a file's text at some earlier time.
type version struct {
	Text textID
	// Guess is set when changes since then may be somebody else's.
	Guess bool
}

// status says whose a finding is, and how far the agent has heard of it.
type status uint8

const (
	old     status = iota // not the agent's
	waiting               // unused code, to be told at stop
	owed                  // to be told at the next chance
	told                  // told after an edit
	closed                // never to be told, or not again
	fromFix               // brought about by a fix of the hook's, and to be told as that
)

// entry is a finding in the ledger.
type entry struct {
	Path   string
	Linter string
	Mark   mark.Mark
	At     api.Position
	Line   string // the text there
	Status status
	Guess  bool
	// Fixable is set when the hook is going to fix the finding.
	Fixable bool
}

// untold reports whether a finding is the agent's, and the agent has yet to hear of it.
func (e *entry) untold() bool { return e.Status == owed || e.Status == waiting }

// edited returns a file's history, which it begins if there is none.
func (s *state) edited(path string) *editedFile {
	s.Files[path] = cmp.Or(s.Files[path], &editedFile{})
	return s.Files[path]
}

// texts returns the texts that the state refers to.
func (s *state) texts() map[textID]bool {
	used := map[textID]bool{}
	if s.Start != nil {
		for _, v := range s.Start.Files {
			used[v.Text] = true
		}
	}
	for _, file := range s.Files {
		used[file.Latest] = true
		for _, made := range file.Fixes {
			used[made.Old], used[made.New] = true, true
		}
		for _, v := range []*version{file.Unswept, file.Unsettled} {
			if v != nil {
				used[v.Text] = true
			}
		}
	}
	return used
}
