package server

import (
	"context"
	"math"
	"time"

	"golang.org/x/sync/semaphore"
	"google.golang.org/grpc"

	"github.com/truthscore/truthscore/internal/fault"
)

// lastWords is how long finished calls have to reach their clients before the
// connections close. It is needed because a health watch never ends by itself.
const lastWords = 2 * time.Second

// Shutdown reports NOT_SERVING, refuses new calls and waits for those in
// progress, answering probes meanwhile. When ctx ends it cancels them. Every
// handler has returned and the workers are gone when it does.
func (s *Server) Shutdown(ctx context.Context) {
	defer s.Stop()
	s.health.Shutdown()
	if s.gate.close(ctx) != nil {
		return
	}
	defer time.AfterFunc(lastWords, s.grpc.Stop).Stop()
	s.grpc.GracefulStop()
}

// Stop cancels all calls, waits for their handlers and ends the workers.
func (s *Server) Stop() {
	s.grpc.Stop()
	s.closeParts()
}

// gate admits calls until it is closed. Each call holds one unit of the
// semaphore, which refuses newcomers once close waits for all of it.
type gate struct {
	calls *semaphore.Weighted
	// ready fails while the server cannot take calls for another reason.
	ready func() error
}

func newGate(ready func() error) gate { return gate{semaphore.NewWeighted(math.MaxInt64), ready} }

func (g gate) close(ctx context.Context) error { return g.calls.Acquire(ctx, math.MaxInt64) }

func (g gate) pass(call func() error) error {
	if !g.calls.TryAcquire(1) {
		return fault.New(fault.ShuttingDown, "the server is shutting down; try again")
	}
	defer g.calls.Release(1)
	if err := g.ready(); err != nil {
		return err
	}
	return call()
}

func (g gate) unary(ctx context.Context, req any, _ *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (resp any, err error) {
	err = g.pass(func() error {
		resp, err = handler(ctx, req)
		return err
	})
	return resp, err
}

func (g gate) stream(srv any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handler grpc.StreamHandler) error {
	return g.pass(func() error { return handler(srv, stream) })
}
