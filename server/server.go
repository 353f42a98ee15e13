// Package server is the gRPC face of truthscore.
//
// Handlers decode a request, open its files, wait their turn, call the engines
// and encode the answer. They hold no scoring logic, and return plain errors,
// which one interceptor turns into statuses.
package server

import (
	"cmp"
	"crypto/tls"
	"log/slog"
	"net"
	"runtime"
	"time"

	"golang.org/x/net/netutil"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/reflection"

	"github.com/truthscore/truthscore/internal/confine/worker"
	"github.com/truthscore/truthscore/internal/files/chunk"
	"github.com/truthscore/truthscore/internal/files/store"
	"github.com/truthscore/truthscore/internal/telemetry"
	"github.com/truthscore/truthscore/internal/variant/engine"
	"github.com/truthscore/truthscore/internal/variant/round"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// Config is what a Server is made of. The caller owns and closes its parts.
type Config struct {
	// Version is the product version that results name.
	Version string
	// Log defaults to none.
	Log *slog.Logger
	// Telemetry defaults to none.
	Telemetry *telemetry.Recorder
	// Limits bounds what callers may ask for.
	Limits Limits

	// Pool runs jobs in confined workers.
	Pool *worker.Pool
	// Engine compares callsets. It defaults to the native one, on Pool.
	Engine engine.Engine
	// Rounds holds each round to one version.
	Rounds *round.Resolver
	// OvercallStrict applies to a request that leaves it unset.
	OvercallStrict bool
	// Taxdump is the folder or archive of the taxonomy for requests that bring none.
	Taxdump string

	// Store holds uploads. Without one they are refused.
	Store *store.Store
	// DataRoots are the folders under which requests may name paths.
	DataRoots []string
	// AnyPath lets requests name any file or pipe that this process can open. It
	// is for a server whose one client is its own process.
	AnyPath bool

	// TLS, if set, secures every connection.
	TLS *tls.Config
	// Tokens, if any, are the bearer tokens of which a caller must present one.
	Tokens []string
}

// Limits bounds what callers may ask for. A zero field takes its default.
type Limits struct {
	// Jobs is how many scoring calls run at once. The default is the CPU count.
	Jobs int
	// Queue is how many more may wait.
	Queue int
	// UploadBytes is the size of the largest upload.
	UploadBytes int64
	// Streams is how many streaming calls may be open, over all connections.
	Streams int
	// Stall is how long a client may leave a stream unread or unwritten.
	Stall time.Duration
}

// Default and fixed limits.
const (
	DefaultQueue       = 64
	DefaultUploadBytes = 32 << 30
	DefaultStreams     = 512
	DefaultStall       = time.Minute

	// MaxFiles is how many files a request may name.
	MaxFiles = 10_000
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

func (l Limits) orDefaults() Limits {
	return Limits{
		Jobs:        cmp.Or(l.Jobs, runtime.GOMAXPROCS(0)),
		Queue:       cmp.Or(l.Queue, DefaultQueue),
		UploadBytes: cmp.Or(l.UploadBytes, DefaultUploadBytes),
		Streams:     cmp.Or(l.Streams, DefaultStreams),
		Stall:       cmp.Or(l.Stall, DefaultStall),
	}
}

// Server serves truthscore.v1.ScoringService, health and reflection.
type Server struct {
	pb.UnimplementedScoringServiceServer

	cfg    Config
	roots  dataRoots
	queue  *queue
	gate   gate
	grpc   *grpc.Server
	health *health.Server
}

// New returns a Server that is ready to serve.
func New(cfg Config) (*Server, error) {
	cfg.Limits = cfg.Limits.orDefaults()
	if cfg.Log == nil {
		cfg.Log = slog.New(slog.DiscardHandler)
	}
	if cfg.Telemetry == nil {
		cfg.Telemetry = telemetry.Discard()
	}
	if cfg.Engine == nil {
		cfg.Engine = engine.Native{Pool: cfg.Pool}
	}
	roots, err := newDataRoots(cfg.DataRoots)
	if err != nil {
		return nil, err
	}
	s := &Server{cfg: cfg, roots: roots, queue: newQueue(cfg.Limits, cfg.Telemetry), gate: newGate(), health: health.NewServer()}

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
	if cfg.TLS != nil {
		options = append(options, grpc.Creds(credentials.NewTLS(cfg.TLS)))
	}
	s.grpc = grpc.NewServer(options...)
	pb.RegisterScoringServiceServer(s.grpc, s)
	healthpb.RegisterHealthServer(s.grpc, s.health)
	reflection.Register(s.grpc)
	s.health.SetServingStatus(pb.ScoringService_ServiceDesc.ServiceName, healthpb.HealthCheckResponse_SERVING)
	return s, nil
}

// Serve accepts connections on listener until Shutdown is called.
func (s *Server) Serve(listener net.Listener) error {
	return s.grpc.Serve(netutil.LimitListener(listener, maxConnections))
}
