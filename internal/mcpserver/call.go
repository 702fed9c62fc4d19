package mcpserver

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hotlint/hotlint/internal/api"
)

// A call is one request, with the means to talk to its client.
//
// Handlers ask the client questions in straight-line code. A client of a
// stateful revision is sent requests while the handler waits. A stateless one
// gets them as the result and repeats its request with the answers, so the
// handler runs again from the top: it must change nothing before its last
// question. The answers so far travel in the request state.
type call struct {
	session   *mcp.ServerSession
	can       mcp.ClientCapabilities
	stateless bool
	textOnly  bool // the client gets no structured form
	answers   mcp.InputResponseMap
	// checkout is the git worktree that the caller says it works in, or "".
	checkout string
	// progress is nil unless the client asked for it.
	progress func(api.Progress)
}

func newCall[P mcp.Params](req *mcp.ServerRequest[P]) *call {
	client := recognise(req)
	c := &call{session: req.Session, textOnly: client.readsText, stateless: req.ProtocolVersion() >= statelessRevision, answers: mcp.InputResponseMap{}}
	if can := req.ClientCapabilities(); can != nil {
		c.can = *can
	}
	if client.neverSamples {
		c.can.Sampling = nil
	}
	return c
}

// withoutQuestions suits a call to a method that cannot return questions. The
// roots of a stateless client are then out of reach.
func (c *call) withoutQuestions() *call {
	if c.stateless {
		c.can = mcp.ClientCapabilities{}
	}
	return c
}

// resume takes in the answers that a repeated request carries.
func (c *call) resume(state string, answers mcp.InputResponseMap) error {
	if !c.stateless {
		return nil
	}
	if state != "" {
		var earlier mcp.InputResponseMap
		_, text, _ := strings.Cut(state, " ")
		if !hmac.Equal([]byte(state), []byte(seal(text))) || json.Unmarshal([]byte(text), &earlier) != nil {
			return invalidParams(errors.New("requestState was altered, or comes from an earlier server: repeat the call without it"))
		}
		maps.Copy(c.answers, earlier)
	}
	maps.Copy(c.answers, answers)
	return nil
}

var sealKey = sync.OnceValue(rand.Text)

// seal makes a text into a request state, which the protocol wants tamper-proof.
func seal(text string) string {
	mac := hmac.New(sha256.New, []byte(sealKey()))
	mac.Write([]byte(text))
	return fmt.Sprintf("%x %s", mac.Sum(nil), text)
}

// inputRequired ends a handler's run for a stateless client that has questions
// to answer.
type inputRequired struct {
	questions mcp.InputRequestMap
	state     string
}

func (*inputRequired) Error() string { return "the client has questions to answer" }

// ask puts the questions that have no answer yet to the client, and leaves the
// answers in c.answers under the same keys. One that the client refuses stays
// without.
func (c *call) ask(ctx context.Context, questions mcp.InputRequestMap) error {
	maps.DeleteFunc(questions, func(key string, _ mcp.InputRequest) bool { return c.answers[key] != nil })
	if len(questions) == 0 {
		return nil
	}
	if c.stateless {
		return &inputRequired{questions: questions, state: seal(string(encode(c.answers)))}
	}
	var (
		group sync.WaitGroup
		mu    sync.Mutex
	)
	for key, question := range questions {
		group.Go(func() {
			answer, err := c.send(ctx, question)
			if err != nil {
				c.log(ctx, "warning", "the client did not answer: "+err.Error())
				return
			}
			mu.Lock()
			defer mu.Unlock()
			c.answers[key] = answer
		})
	}
	group.Wait()
	return nil
}

// questionKey names a question by its content, so that an answer to one that has
// since changed counts for nothing.
func questionKey(kind, content string) string {
	return fmt.Sprintf("%s-%.8x", kind, sha256.Sum256([]byte(content)))
}

// patience returns how long a client may take over a question.
func patience(question mcp.InputRequest) time.Duration {
	switch question.(type) {
	case *mcp.ElicitParams: // a person reads a diff
		return 10 * time.Minute
	case *mcp.CreateMessageWithToolsParams:
		return time.Minute
	}
	return 5 * time.Second
}

func (c *call) send(ctx context.Context, question mcp.InputRequest) (mcp.InputResponse, error) {
	ctx, cancel := context.WithTimeout(ctx, patience(question))
	defer cancel()
	switch question := question.(type) {
	case *mcp.ListRootsParams:
		return c.session.ListRoots(ctx, question)
	case *mcp.ElicitParams:
		return c.session.Elicit(ctx, question)
	case *mcp.CreateMessageWithToolsParams:
		return c.session.CreateMessageWithTools(ctx, question)
	}
	return nil, fmt.Errorf("unknown question %T", question)
}

// log sends a message to a client that has set a log level. One that has gone
// away is noticed elsewhere.
func (c *call) log(ctx context.Context, level mcp.LoggingLevel, message string) {
	_ = c.session.Log(ctx, &mcp.LoggingMessageParams{Logger: "hotlint", Level: level, Data: message})
}

// progressInterval keeps a run over a thousand packages from sending a thousand
// notifications.
const progressInterval = 200 * time.Millisecond

// reportProgress makes c.progress notify the client under its token.
func (c *call) reportProgress(ctx context.Context, token any) {
	var (
		mu   sync.Mutex
		done = -1
		sent time.Time
	)
	c.progress = func(p api.Progress) {
		mu.Lock()
		defer mu.Unlock()
		// The protocol wants each value to exceed the one before.
		if p.Done <= done || p.Done < p.Total && time.Since(sent) < progressInterval {
			return
		}
		done, sent = p.Done, time.Now()
		_ = c.session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
			ProgressToken: token,
			Progress:      float64(p.Done),
			Total:         float64(p.Total),
			Message:       fmt.Sprintf("%d of %d packages analysed", p.Done, p.Total),
		})
	}
}

func invalidParams(err error) error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
}
