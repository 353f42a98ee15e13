package server

import (
	"time"

	"golang.org/x/sync/semaphore"
	"google.golang.org/grpc"

	"github.com/truthscore/truthscore/internal/fault"
)

// boundStreams limits how many streams are open, and how long each may wait for
// its client.
func boundStreams(limits Limits) grpc.StreamServerInterceptor {
	open := semaphore.NewWeighted(int64(limits.Streams))
	return func(srv any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handler grpc.StreamHandler) error {
		if !open.TryAcquire(1) {
			return fault.New(fault.QueueFull, "the server has its limit of %d calls open; try again shortly", limits.Streams)
		}
		defer open.Release(1)
		return handler(srv, impatientStream{ServerStream: stream, patience: limits.Stall})
	}
}

// impatientStream ends its call when one message takes too long to send or to
// arrive, so that a client that has stalled holds no worker and no file.
type impatientStream struct {
	grpc.ServerStream
	patience time.Duration
}

func (s impatientStream) SendMsg(m any) error {
	defer s.watch("read").Stop()
	return s.ServerStream.SendMsg(m)
}

func (s impatientStream) RecvMsg(m any) error {
	defer s.watch("sent").Stop()
	return s.ServerStream.RecvMsg(m)
}

func (s impatientStream) watch(verb string) *time.Timer {
	return time.AfterFunc(s.patience, func() {
		callOf(s.Context()).abort(fault.New(fault.Stalled, "the client %s nothing for %s", verb, s.patience))
	})
}
