package server

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"google.golang.org/grpc/codes"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	"github.com/truthscore/truthscore/internal/files/store"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// sharedStateInterval is how soon probes learn that the shared state was lost or is back.
const sharedStateInterval = time.Second

// checkSharedState fails if the server shares its state folder and cannot write
// there. Going on would let it give a round another version than its peers do.
func (p *parts) checkSharedState() error {
	if !p.SharedState {
		return nil
	}
	if p.StateDir == "" {
		return errors.New("a server that shares its state needs a state folder; pass --state-dir")
	}
	err := p.Store.Writable()
	if err == nil {
		err = store.WritableFolder(filepath.Join(p.StateDir, "rounds"))
	}
	if err != nil {
		return fmt.Errorf("the shared state folder cannot be written; give it to the user that the server runs as: %w", err)
	}
	return nil
}

// needSharedState refuses a call while the shared state is lost, in the way that
// sends clients on to another server.
func (s *Server) needSharedState() error {
	if s.cfg.checkSharedState() != nil {
		return status.Error(codes.Unavailable, "the server cannot write the state folder that it shares; try another")
	}
	return nil
}

// watchSharedState keeps the health status up to date until ctx ends.
func (s *Server) watchSharedState(ctx context.Context) {
	ticks := time.Tick(sharedStateInterval)
	for serving := true; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		err := s.cfg.checkSharedState()
		switch {
		case serving && err != nil:
			s.cfg.Log.ErrorContext(ctx, "not serving", "error", err)
			s.setHealth(healthpb.HealthCheckResponse_NOT_SERVING)
		case !serving && err == nil:
			s.cfg.Log.InfoContext(ctx, "serving again: the shared state folder can be written")
			s.setHealth(healthpb.HealthCheckResponse_SERVING)
		}
		serving = err == nil
	}
}

// setHealth has no effect once the server is shutting down.
func (s *Server) setHealth(health healthpb.HealthCheckResponse_ServingStatus) {
	s.health.SetServingStatus("", health)
	s.health.SetServingStatus(pb.ScoringService_ServiceDesc.ServiceName, health)
}
