package fix

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/source/edit"
)

// maxRounds ends fixes that feed each other without ever repeating a text. Real
// code settles in under ten.
const maxRounds = 40

// Plan fixes what the request names until nothing more applies.
func Plan(ctx context.Context, svc api.Service, req *Request) (*Outcome, error) {
	start := cmp.Or(narrowed(ctx, svc, req), &req.Inspect)
	s, err := begin(ctx, svc, req, start)
	if err != nil {
		return nil, err
	}
	first := s.result
	for {
		banned := len(s.banned)
		if err := s.run(ctx); err != nil {
			return nil, err
		}
		switch {
		case len(s.banned) > banned: // fixes that undo each other come to light only once applied
			s.rewind(start, first)
		case s.request != &req.Inspect:
			s.request = &req.Inspect
			if s.result, err = s.inspect(ctx, req.Inspect, nil, req.Progress); err != nil {
				return nil, err
			}
		default:
			return s.outcome(), nil
		}
	}
}

// Try applies one fix of a finding, whatever its grade, and nothing else. The
// fix may be the caller's own; its edits refer to the text that the request
// inspects, and must lie in the request's paths. The outcome has either changes
// or one rejection. Set CompileOnly in the request's query unless the remaining
// findings are wanted.
func Try(ctx context.Context, svc api.Service, req *Request, finding *api.Finding, fix api.Fix) (*Outcome, error) {
	s, err := begin(ctx, svc, req, &req.Inspect)
	if err != nil {
		return nil, err
	}
	s.barIgnored(ctx, slices.Collect(maps.Keys(edit.ByFile(fix.Edits))))
	if c, refusal := s.prepare(finding, fix); c == nil {
		s.reject(finding, refusal)
	} else if err := s.round(ctx, []*candidate{c}); err != nil {
		return nil, err
	}
	return s.outcome(), nil
}

// session is the state of one Plan or Try.
type session struct {
	svc    api.Service
	req    *Request
	files  map[string]*file
	links  map[string]string // see sharedFiles
	stale  map[string]bool
	embeds map[string][]string // each directory's //go:embed patterns
	// banned holds the fixes that undo each other, and held those that have
	// failed before, which wait until there is nothing else to do.
	banned map[key]string
	held   map[key]bool

	// What the accepted fixes have led to.
	changed map[string]*version
	request *api.InspectRequest // the caller's, or a narrowed one
	result  *api.Result         // the answer to it
	applied []*candidate
	history map[string][]step
	refused map[api.FindingID]Rejection // for findings of result

	drafted map[string]*draft // each file's latest draft
}

func begin(ctx context.Context, svc api.Service, req *Request, request *api.InspectRequest) (*session, error) {
	s := &session{
		svc: svc, req: req,
		files: make(map[string]*file), stale: make(map[string]bool), embeds: make(map[string][]string),
		banned: make(map[key]string), held: make(map[key]bool),
	}
	result, err := s.inspect(ctx, *request, nil, req.Progress)
	if err != nil {
		return nil, err
	}
	s.links = sharedFiles(result)
	s.rewind(request, result)
	return s, nil
}

// rewind drops all accepted fixes.
func (s *session) rewind(request *api.InspectRequest, first *api.Result) {
	s.request = request
	s.changed, s.result, s.applied = make(map[string]*version), first, nil
	s.history, s.refused = make(map[string][]step), make(map[api.FindingID]Rejection)
	s.drafted = make(map[string]*draft)
}

// current returns a file as the accepted fixes left it, or nil if it is unreadable.
func (s *session) current(path string) *version {
	if v := s.changed[path]; v != nil {
		return v
	}
	return s.file(path).original
}

// reject leaves a finding alone until the text changes.
func (s *session) reject(f *api.Finding, reason string) {
	s.refused[f.ID()] = Rejection{Finding: *f, Reason: reason}
}

// refuse rejects a fix that was tried, and puts it last from now on.
func (s *session) refuse(c *candidate, reason string) {
	s.reject(c.finding, reason)
	s.held[c.key] = true
}

// run goes through rounds until every wanted fix is applied or refused.
func (s *session) run(ctx context.Context) error {
	for rounds := 0; ; {
		s.barIgnored(ctx, s.wantedFiles())
		batch := s.choose()
		if len(batch) == 0 {
			return nil
		}
		if rounds == maxRounds {
			for _, c := range batch {
				s.refuse(c, fmt.Sprintf("the code was still changing after %d rounds of fixes", maxRounds))
			}
			continue
		}
		before := s.result
		if err := s.round(ctx, batch); err != nil {
			return err
		}
		if s.result != before {
			rounds++
		}
	}
}

// choose returns the next batch: fixes that do not overlap, safe ones first.
func (s *session) choose() []*candidate {
	var safe, unsafe, held []*candidate
	for i := range s.result.Findings {
		f := &s.result.Findings[i]
		fix, wanted := s.req.alternative(f)
		if _, refused := s.refused[f.ID()]; !wanted || refused {
			continue
		}
		switch c, refusal := s.prepare(f, fix); {
		case c == nil:
			s.reject(f, refusal)
		case s.banned[c.key] != "":
			s.reject(f, s.banned[c.key])
		case s.held[c.key]:
			held = append(held, c)
		case fix.Grade == api.Safe:
			safe = append(safe, c)
		default:
			unsafe = append(unsafe, c)
		}
	}
	queue := slices.Concat(safe, unsafe)
	if len(queue) == 0 {
		queue = held
	}
	claims := edit.Claims{}
	var batch []*candidate
	for _, c := range queue {
		if claims.Claim(c.edits()) {
			batch = append(batch, c)
		}
	}
	return batch
}

// round accepts the part of a batch that verifies.
func (s *session) round(ctx context.Context, batch []*candidate) error {
	batch, v, err := s.settle(ctx, batch)
	if err != nil || v == nil {
		return err
	}
	effective := make(map[*candidate]bool)
	for path, d := range v.drafts {
		if bytes.Equal(d.text, d.base.Text) {
			continue
		}
		s.changed[path] = newVersion(d.parsed(), d.raw)
		s.record(d)
		for _, c := range d.candidates {
			effective[c] = true
		}
	}
	for _, c := range batch {
		if c.formats() {
			if reason := v.drafts[c.finding.Path].unmet[c.finding.Linter]; reason != "" {
				s.refuse(c, reason)
				continue
			}
		}
		if effective[c] {
			s.applied = append(s.applied, c)
			continue
		}
		s.refuse(c, "it changes nothing once the file is formatted")
		if !c.formats() { // it only seemed to work, beside others in earlier rounds
			s.applied = slices.DeleteFunc(s.applied, func(earlier *candidate) bool { return earlier.key == c.key })
		}
	}
	if len(effective) > 0 {
		s.result, s.refused = v.result, make(map[api.FindingID]Rejection)
	}
	return nil
}

// remaining is the last result, in which formatting that was rejected is no
// longer on offer.
func (s *session) remaining() *api.Result {
	result := *s.result
	result.Findings = slices.Clone(result.Findings)
	for i := range result.Findings {
		f := &result.Findings[i]
		if _, refused := s.refused[f.ID()]; refused && f.Tag == api.TagFormatting {
			f.Fixes = nil
		}
	}
	return &result
}

func (s *session) outcome() *Outcome {
	out := &Outcome{Remaining: s.remaining(), Stale: slices.Sorted(maps.Keys(s.stale))}
	for _, c := range s.applied {
		out.Applied = append(out.Applied, Applied{Finding: *c.finding, Fix: c.fix})
	}
	for path, v := range s.changed {
		if f := s.files[path]; f.original.hash != v.hash {
			out.Changes = append(out.Changes, Change{Path: f.target, Old: f.original.raw, New: v.raw, Unsaved: f.unsaved})
		}
	}
	slices.SortFunc(out.Changes, func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
	out.Rejected = slices.SortedFunc(maps.Values(s.refused), func(a, b Rejection) int { return api.CompareFindings(&a.Finding, &b.Finding) })

	bolder := *s.req
	bolder.Unsafe = true
	for i := range s.result.Findings {
		if f := &s.result.Findings[i]; !s.req.Unsafe && f.Grade() == api.Unsafe {
			if fix, wanted := bolder.alternative(f); wanted {
				if c, _ := s.prepare(f, fix); c != nil {
					out.MoreUnsafe++
				}
			}
		}
	}
	return out
}
