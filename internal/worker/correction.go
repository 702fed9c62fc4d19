package worker

import (
	"context"

	"github.com/hotlint/hotlint/internal/api"
	"github.com/hotlint/hotlint/internal/rpc"
)

// NextCorrection implements api.Worker.
func (p *Process) NextCorrection(ctx context.Context) (*api.Correction, error) {
	return call(ctx, p, rpc.NextCorrection, &rpc.Nothing{}, nil)
}

func (s *server) nextCorrection(ctx context.Context, _ *rpc.Nothing) (*api.Correction, error) {
	return s.opened().NextCorrection(ctx)
}
