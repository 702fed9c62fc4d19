// Package rpc carries calls over one byte stream: from a front end to the
// daemon, and from the runtime to a worker. Unlike net/rpc it has cancellation
// and progress, and keeps the types of package api's errors.
//
// The stream is gob. Each message is a header, followed by a body if it is a
// call or a result. Gob passes over fields that it does not know, so a process
// that outlives an upgrade can still talk to the new build.
package rpc

import (
	"bufio"
	"encoding/gob"
	"errors"
	"io"
	"sync"

	"github.com/hotlint/hotlint/internal/api"
)

// Method names a call and fixes the types of its request and its result.
type Method[Request, Result any] string

// Nothing is the request or the result of a method that has none.
type Nothing struct{}

// The methods of api.Service and api.Worker.
const (
	Inspect Method[api.InspectRequest, api.Result]      = "inspect"
	Check   Method[api.Job, api.Result]                 = "check"
	Format  Method[api.FormatRequest, api.Formatted]    = "format"
	Linters Method[api.CatalogRequest, api.Catalog]     = "linters"
	Explain Method[api.ExplainRequest, api.Explanation] = "explain"

	NextCorrection   Method[Nothing, api.Correction]               = "next-correction"
	AwaitCorrections Method[api.CorrectionCursor, api.Corrections] = "await-corrections"
)

type kind uint8

const (
	kindCall kind = iota
	kindCancel
	kindProgress
	kindResult
	kindFailure
)

type header struct {
	Kind     kind
	ID       uint64
	Method   string
	Progress api.Progress
	Failure  failure
}

// failure is an error in transit.
type failure struct {
	Message string
	Stale   bool
	Usage   *api.UsageError
	Config  *api.ConfigError
}

func failureOf(err error) failure {
	f := failure{Message: err.Error(), Stale: errors.Is(err, api.ErrStale)}
	f.Usage, _ = errors.AsType[*api.UsageError](err)
	f.Config, _ = errors.AsType[*api.ConfigError](err)
	return f
}

func (f *failure) Error() string { return f.Message }

func (f *failure) Unwrap() error {
	switch {
	case f.Stale:
		return api.ErrStale
	case f.Usage != nil:
		return f.Usage
	case f.Config != nil:
		return f.Config
	}
	return nil
}

// sender writes whole messages, from any goroutine.
type sender struct {
	mu      sync.Mutex
	stream  io.Closer
	buffer  *bufio.Writer
	encoder *gob.Encoder
}

func newSender(stream io.WriteCloser) *sender {
	buffer := bufio.NewWriterSize(stream, 32<<10)
	return &sender{stream: stream, buffer: buffer, encoder: gob.NewEncoder(buffer)}
}

// send writes a header and, unless it is nil, a body. If it cannot, it closes
// the stream, so that the loop that reads it reports the loss.
func (s *sender) send(h *header, body any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.encoder.Encode(h)
	if err == nil && body != nil {
		err = s.encoder.Encode(body)
	}
	if err != nil || s.buffer.Flush() != nil {
		s.stream.Close()
	}
}
