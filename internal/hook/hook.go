// Package hook answers a coding agent's lifecycle events with the findings that
// the agent's own work brought about.
//
// A finding is the agent's when the code has it now and would not have it with
// the agent's changes undone. The second half is an inspection with the old
// texts as its overlay. After an edit those are the texts before that edit; at
// stop they are the texts at the start of the turn, so shell edits count too.
// A ledger, kept on disk for each session, remembers what was told. A subagent
// has a session of its own, whose edits its parent takes over when it stops.
package hook

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/hotlint/hotlint/internal/api"
)

// DefaultBudget is how long an event waits for findings.
const DefaultBudget = 10 * time.Second

// grace is the time past the budget for locks, git and a slow runtime. The sum
// stays under the 30 s after which some agents kill a hook.
const grace = 10 * time.Second

// Hook holds what answering an event needs.
type Hook struct {
	// Service is called only when there is Go code to check.
	Service  func() (api.Service, error)
	Options  api.Options
	StateDir string // sessions are kept below it
	Budget   time.Duration
	Fix      bool // apply safe fixes to the edited files
}

// handling is one event being answered, with its session locked.
type handling struct {
	*Hook
	*session
	event    *Event
	deadline time.Time
	repo     *repository // the one last asked for
	// warnings are the sentences about what went unchecked, and notes those about
	// anything else but findings.
	warnings, notes []string
	forUser         []string // what only the user is told
}

// Answer handles an event and returns the reply to print, which is nil when
// there is nothing to say. An error means that the session's state is unusable.
func (hook *Hook) Answer(ctx context.Context, event *Event) ([]byte, error) {
	if event.Kind == ignored {
		return nil, nil
	}
	if event.Kind == beforeCall {
		return event.callReply(hook.Options.Env), nil
	}
	store, err := hook.store(event.Session)
	if err != nil {
		return nil, err
	}
	if event.Kind == beforeEdit {
		return nil, store.stash(event.Edits)
	}

	deadline := time.Now().Add(hook.Budget)
	ctx, cancel := context.WithDeadline(ctx, deadline.Add(grace))
	defer cancel()
	session, err := store.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer session.unlock()

	h := &handling{Hook: hook, session: session, event: event, deadline: deadline}
	var reply []byte
	switch event.Kind {
	case sessionStart:
		h.Batches = false // its settings may have changed
		h.begin(ctx)
		h.warm(ctx)
	case prompt:
		h.prompt(ctx)
	case afterBatch:
		text := h.afterBatch(ctx)
		reply = event.contextReply(text, h.withUserOnly(h.warningText()))
	case afterEdit:
		text := h.afterEdit(ctx)
		reply = event.contextReply(text, h.withUserOnly(h.warningText()))
	case stop:
		text, hold := h.stop(ctx)
		if !hold {
			text = h.withUserOnly(text) // all of it goes to the user
		}
		reply = event.stopReply(text, h.withUserOnly(h.warningText()), hold)
	}
	return reply, errors.Join(session.save(), h.reportToParent(), h.noteActivity())
}

func (hook *Hook) store(session string) (store, error) {
	return openStore(filepath.Join(hook.StateDir, "sessions"), session)
}

// inspect runs a request within what is left of the budget.
func (h *handling) inspect(ctx context.Context, req api.InspectRequest) (*api.Result, error) {
	service, err := h.Service()
	if err != nil {
		return nil, err
	}
	req.Options = h.Options
	req.Query.IgnoreNew, req.Query.MindOtherBuilds = true, true
	if req.Query.Budget == 0 {
		// Even a late call gets the time to collect a result that is ready.
		req.Query.Budget = max(time.Until(h.deadline), min(h.Budget, 250*time.Millisecond))
	}
	return service.Inspect(ctx, &req, nil)
}

// warm starts the analysis of the project's module and does not wait for it.
func (h *handling) warm(ctx context.Context) {
	if root := moduleRoot(h.event.Dir); root != "" {
		// Whatever fails here fails again at the first edit, which can say so.
		_, _ = h.inspect(ctx, api.InspectRequest{Paths: []string{root}, Recursive: true, Query: api.Query{Budget: time.Millisecond}})
	}
}

// noteOnce adds a note unless the session has heard it.
func (h *handling) noteOnce(note string) {
	if h.isNews(note) {
		h.notes = append(h.notes, note)
	}
}

// isNews reports whether the session has yet to hear a sentence, and counts it as heard.
func (h *handling) isNews(sentence string) bool {
	if slices.Contains(h.Said, sentence) {
		return false
	}
	h.Said = append(h.Said, sentence)
	return true
}
