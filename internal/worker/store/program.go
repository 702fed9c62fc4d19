package store

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hotlint/hotlint/internal/source"
)

// Program is a cache program: a child that keeps entries for many machines, and
// speaks the protocol of `go doc cmd/go/internal/cacheprog`. Nothing that it does can
// cost more than time. At its first fault it is ended, and holds nothing from then on.
type Program struct {
	life     context.Context
	fail     context.CancelCauseFunc
	patience time.Duration
	ready    chan struct{} // closed once stdin and known are set
	stdin    io.WriteCloser
	writing  sync.Mutex    // keeps each request in one piece
	known    []string      // the commands that it takes
	ended    chan struct{} // closed once the process has gone
	puts     sync.WaitGroup
	answers  atomic.Int64
	told     atomic.Bool // of its fault

	mu      sync.Mutex // guards the rest
	lastID  int64
	waiting map[int64]chan response
}

type request struct {
	ID                 int64
	Command            string
	ActionID, OutputID []byte `json:",omitempty"`
	BodySize           int    `json:",omitempty"`
}

type response struct {
	ID            int64
	Err           string
	KnownCommands []string
	Miss          bool
	OutputID      []byte
	DiskPath      string
}

// maxEntry is many times the summary of the largest packages.
const maxEntry = 256 << 20

// commandWord matches the words of a command as the go command splits it.
var commandWord = regexp.MustCompile(`'([^']*)'|"([^"]*)"|(\S+)`)

// StartProgram starts a command, which must not be blank. It may keep requests
// waiting in silence for as long as patience.
func StartProgram(command string, patience time.Duration) *Program {
	p := &Program{patience: patience, waiting: map[int64]chan response{}, ready: make(chan struct{}), ended: make(chan struct{})}
	p.life, p.fail = context.WithCancelCause(context.Background())
	var words []string
	for _, match := range commandWord.FindAllStringSubmatch(command, -1) {
		words = append(words, match[1]+match[2]+match[3])
	}
	go func() {
		defer close(p.ended)
		p.fail(p.run(exec.CommandContext(p.life, words[0], words[1:]...)))
	}()
	return p
}

// run returns why the process has ended.
func (p *Program) run(cmd *exec.Cmd) (err error) {
	cmd.Stderr = os.Stderr
	if p.stdin, err = cmd.StdinPipe(); err != nil {
		return err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	context.AfterFunc(p.life, func() { stdout.Close() }) // a child of its own may hold the pipe open
	if err := p.read(stdout); !errors.Is(err, io.EOF) {
		p.fail(fmt.Errorf("its answer cannot be read: %w", err))
	}
	return cmp.Or(cmd.Wait(), errors.New("it has ended"))
}

func (p *Program) read(stdout io.Reader) error {
	decoder := json.NewDecoder(stdout)
	var greeting response
	if err := decoder.Decode(&greeting); err != nil {
		return err
	}
	p.known = greeting.KnownCommands
	close(p.ready)
	for {
		var answer response
		if err := decoder.Decode(&answer); err != nil {
			return err
		}
		p.mu.Lock()
		asker := p.waiting[answer.ID]
		delete(p.waiting, answer.ID)
		p.mu.Unlock()
		if asker == nil {
			return fmt.Errorf("nothing was asked with the ID %d", answer.ID)
		}
		p.answers.Add(1)
		asker <- answer
	}
}

// awaitSilence ends a program that gives no answer at all for as long as patience,
// until done. A request may wait longer behind others.
func (p *Program) awaitSilence(done <-chan struct{}) {
	for heard := int64(-1); heard != p.answers.Load(); {
		heard = p.answers.Load()
		select {
		case <-done:
			return
		case <-time.After(p.patience):
		}
	}
	p.fail(fmt.Errorf("it did not answer in %v", p.patience))
}

// ask returns nil unless the program takes the command, and answers without an error.
func (p *Program) ask(req request, body []byte) *response {
	answered := make(chan struct{})
	defer close(answered)
	go p.awaitSilence(answered)
	select {
	case <-p.ready:
	case <-p.life.Done():
		return nil
	}
	if !slices.Contains(p.known, req.Command) {
		return nil
	}
	answers := make(chan response, 1)
	p.mu.Lock()
	p.lastID++
	req.ID, req.BodySize = p.lastID, len(body)
	p.waiting[req.ID] = answers
	p.mu.Unlock()

	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	_ = encoder.Encode(req) // plain data
	if data.WriteByte('\n'); len(body) > 0 {
		_ = encoder.Encode(body)
	}
	p.writing.Lock()
	_, _ = p.stdin.Write(data.Bytes()) // the program's end unblocks this, and the reader notices that
	p.writing.Unlock()
	select {
	case answer := <-answers:
		if answer.Err == "" {
			return &answer
		}
		p.fail(fmt.Errorf("it answered %q", answer.Err))
	case <-p.life.Done():
	}
	return nil
}

// actionID keeps hotlint's entries apart from those of the go command and of golangci-lint.
func actionID(key source.Hash) []byte {
	id := new(Key).Add("hotlint").AddHash(key).Sum()
	return id[:]
}

// get returns an entry as it was put, or nil.
func (p *Program) get(key source.Hash) []byte {
	answer := p.ask(request{Command: "get", ActionID: actionID(key)}, nil)
	if answer == nil || answer.Miss {
		return nil
	}
	var entry []byte
	if info, err := os.Stat(answer.DiskPath); err == nil && info.Mode().IsRegular() && info.Size() <= maxEntry {
		entry, _ = os.ReadFile(answer.DiskPath) // what is missing fails the hash
	}
	if sum := sha256.Sum256(entry); !bytes.Equal(sum[:], answer.OutputID) || !isWhole(key, entry) {
		p.fail(errors.New("it gave a damaged entry"))
		return nil
	}
	return entry
}

// put does not wait.
func (p *Program) put(key source.Hash, entry []byte) {
	p.puts.Go(func() {
		sum := sha256.Sum256(entry)
		p.ask(request{Command: "put", ActionID: actionID(key), OutputID: sum[:]}, entry)
	})
}

// Fault returns what has put the program out of use, the first time that there is
// something. The nil Program has none.
func (p *Program) Fault() error {
	if p == nil || p.life.Err() == nil || p.told.Swap(true) {
		return nil
	}
	return context.Cause(p.life)
}

// Close lets the program store what it was given, and waits for its end. Nothing
// may be put meanwhile.
func (p *Program) Close() {
	if p == nil {
		return
	}
	p.puts.Wait()
	p.ask(request{Command: "close"}, nil)
	go p.awaitSilence(p.ended)
	if p.life.Err() == nil { // so ask has found it ready
		p.stdin.Close()
	}
	<-p.ended
}
