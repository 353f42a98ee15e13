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
// handler has returned when it does.
func (s *Server) Shutdown(ctx context.Context) {
	s.health.Shutdown()
	if s.gate.close(ctx) != nil {
		s.Stop()
		return
	}
	defer time.AfterFunc(lastWords, s.Stop).Stop()
	s.grpc.GracefulStop()
}

// Stop cancels all calls and waits for their handlers.
func (s *Server) Stop() { s.grpc.Stop() }

// gate admits calls until it is closed. Each call holds one unit of the
// semaphore, which refuses newcomers once close waits for all of it.
type gate struct{ calls *semaphore.Weighted }

func newGate() gate { return gate{semaphore.NewWeighted(math.MaxInt64)} }

func (g gate) close(ctx context.Context) error { return g.calls.Acquire(ctx, math.MaxInt64) }

func (g gate) pass(call func() error) error {
	if !g.calls.TryAcquire(1) {
		return fault.New(fault.ShuttingDown, "the server is shutting down; try again")
	}
	defer g.calls.Release(1)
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
