// Package server is truthscore's gRPC service. Any Go program can hold one: it
// calls [RunIfWorker] first in main, then [New] and [Server.Serve].
//
// Handlers decode a request, open its files, run each job in its turn and encode
// the answer. They hold no scoring logic, and return plain errors, which one
// interceptor turns into statuses.
package server

import (
	"context"
	"net"
	"sync"
	"time"

	"golang.org/x/net/netutil"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/reflection"

	"github.com/truthscore/truthscore/internal/files/chunk"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

const (
	// maxConnections makes further clients wait to be accepted.
	maxConnections = 2048
	// maxStreamsPerConnection makes further calls wait in the client.
	maxStreamsPerConnection = 128
	// windowBytes is how much of an upload may be in flight: enough to fill a
	// gigabit link with a round trip of 30 ms.
	windowBytes = 4 << 20
	// readBufferBytes takes an upload in few system calls.
	readBufferBytes = 128 << 10
)

// Server serves truthscore.v1.ScoringService, health and reflection.
type Server struct {
	pb.UnimplementedScoringServiceServer

	cfg    parts
	roots  dataRoots
	queue  *queue
	files  fileBudget
	gate   gate
	grpc   *grpc.Server
	health *health.Server
	// closeParts may be called more than once.
	closeParts func()
}

// New returns a Server that is ready to serve, or says why this machine cannot
// serve cfg. It starts worker processes, which Shutdown or Stop must end.
func New(cfg Config) (*Server, error) {
	roots, err := newDataRoots(cfg.DataRoots)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	var watching sync.WaitGroup
	s := &Server{cfg: parts{Config: cfg}, roots: roots, health: health.NewServer()}
	s.closeParts = sync.OnceFunc(func() {
		cancel()
		watching.Wait()
		s.cfg.close()
	})
	if err := s.cfg.open(ctx); err != nil {
		s.closeParts()
		return nil, err
	}
	s.files.limit = openFileLimit()
	s.queue, s.gate = newQueue(s.cfg.Limits, s.cfg.Telemetry), newGate(s.needSharedState)
	s.grpc = grpc.NewServer(s.options()...)
	pb.RegisterScoringServiceServer(s.grpc, s)
	healthpb.RegisterHealthServer(s.grpc, s.health)
	reflection.Register(s.grpc)
	s.setHealth(healthpb.HealthCheckResponse_SERVING)
	if cfg.SharedState {
		watching.Go(func() { s.watchSharedState(ctx) })
	}
	return s, nil
}

func (s *Server) options() []grpc.ServerOption {
	options := append(s.interceptors(),
		grpc.ForceServerCodecV2(chunk.Codec()),
		grpc.ReadBufferSize(readBufferBytes),
		grpc.MaxConcurrentStreams(maxStreamsPerConnection),
		grpc.StaticStreamWindowSize(windowBytes),
		grpc.StaticConnWindowSize(4*windowBytes),
		// Pings find a client whose machine vanished, and so free its job. Retiring
		// connections, once their calls end, makes clients look for new servers.
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: time.Minute, Timeout: 20 * time.Second, MaxConnectionAge: 5 * time.Minute}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: 10 * time.Second, PermitWithoutStream: true}),
		grpc.MaxHeaderListSize(64<<10),
		grpc.ConnectionTimeout(20*time.Second),
		grpc.WaitForHandlers(true),
	)
	if s.cfg.TLS != nil {
		options = append(options, grpc.Creds(credentials.NewTLS(s.cfg.TLS)))
	}
	return options
}

// Serve accepts connections on listener until Shutdown or Stop is called.
func (s *Server) Serve(listener net.Listener) error {
	return s.grpc.Serve(netutil.LimitListener(listener, maxConnections))
}
