// Package client calls a truthscore server.
//
// Requests are the API's own messages, in which [File] stands for a file of this
// machine. The client uploads such a file only if the server lacks it, and
// repeats a call that failed for a passing cause. It holds no scoring logic.
package client

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strings"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// Defaults of [Options].
const (
	DefaultTimeout  = 6 * time.Hour
	DefaultRetryFor = 10 * time.Second
)

// Options configures a Client. The zero value is ready to use.
type Options struct {
	// Token is sent as a bearer token.
	Token string
	// TLS secures every connection. If it is nil, a loopback address is reached
	// in plain text and any other over TLS with the system's authorities.
	TLS *tls.Config
	// Plaintext turns TLS off for every address.
	Plaintext bool
	// Timeout bounds a call, with its uploads and retries, whose context has no
	// deadline.
	Timeout time.Duration
	// RetryFor is how long a call keeps trying while no server is available.
	RetryFor time.Duration
	// DigestDir is a folder in which the digests of large files are remembered
	// from one process to the next. By default they are kept in memory alone.
	DigestDir string
	// LookupHost returns the IP addresses of a server's name. By default the
	// system's resolver does.
	LookupHost func(ctx context.Context, host string) ([]string, error)
}

// Client calls one or more servers. It is safe for concurrent use.
type Client struct {
	endpoints []*endpoint
	turn      atomic.Uint32
	options   Options
	digests   *digestMemo
	// inProcess means that the server reads this process's files by their paths.
	inProcess bool
	// remote means that some server is on another machine.
	remote bool
}

// New returns a client of the servers at the given addresses, such as
// "127.0.0.1:50051". Calls take turns among them, and among the hosts that a name
// resolves to. No connection is made before the first call.
func New(addresses []string, options Options) (*Client, error) {
	if len(addresses) == 0 {
		return nil, errors.New("no server address")
	}
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	options.RetryFor = cmp.Or(options.RetryFor, DefaultRetryFor)
	if options.LookupHost == nil {
		options.LookupHost = net.DefaultResolver.LookupHost
	}
	c := &Client{options: options, digests: newDigestMemo(options.DigestDir)}
	// Short-lived clients would otherwise all call the first address.
	c.turn.Store(rand.Uint32())
	for _, address := range addresses {
		e, err := newEndpoint(address, options)
		if err != nil {
			_ = c.Close()
			return nil, fmt.Errorf("server %s: %w", address, err)
		}
		c.endpoints, c.remote = append(c.endpoints, e), c.remote || !isLocal(address)
	}
	return c, nil
}

// InProcess returns a client of a server that runs in this process, is reached
// through dial, and may open any path. Nothing is uploaded or retried.
func InProcess(dial func(context.Context) (net.Conn, error)) (*Client, error) {
	conn, err := grpc.NewClient("passthrough:///in-process",
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return dial(ctx) }),
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithStaticStreamWindowSize(windowBytes),
		grpc.WithStaticConnWindowSize(windowBytes))
	if err != nil {
		return nil, err
	}
	return &Client{endpoints: []*endpoint{{direct: &replica{conn: conn}}}, inProcess: true}, nil
}

// Close ends all calls and connections.
func (c *Client) Close() error {
	var err error
	for _, e := range c.endpoints {
		err = errors.Join(err, e.close())
	}
	return err
}

// ResolveRound tells which scoring version a round uses.
func (c *Client) ResolveRound(ctx context.Context, req *pb.ResolveRoundRequest) (*pb.RoundVersion, error) {
	resp, err := unary(ctx, c, pb.ScoringServiceClient.ResolveRound, req)
	return resp.GetRound(), err
}

// unary calls a method that has one response and names no files.
func unary[Request, Response any](
	ctx context.Context, c *Client,
	method func(pb.ScoringServiceClient, context.Context, Request, ...grpc.CallOption) (Response, error), req Request,
) (resp Response, err error) {
	err = c.retry(ctx, func(ctx context.Context, server pb.ScoringServiceClient) (err error) {
		resp, err = method(server, ctx, req)
		return err
	})
	return resp, err
}

const (
	// windowBytes is how much of a response may be in flight.
	windowBytes = 4 << 20
	// connectTimeout is how long an address that has gone silent can hold up a call.
	connectTimeout = 5 * time.Second
)

func (o Options) dialOptions(address string) []grpc.DialOption {
	transport := credentials.NewTLS(o.TLS)
	if o.Plaintext || o.TLS == nil && isLocal(address) {
		transport = insecure.NewCredentials()
	}
	options := []grpc.DialOption{
		grpc.WithTransportCredentials(transport),
		grpc.WithWriteBufferSize(256 << 10), // sends an upload in few system calls
		grpc.WithDisableServiceConfig(),     // spares a DNS query for TXT records
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: firstDelay, Multiplier: 1.6, Jitter: 0.2, MaxDelay: longestDelay},
			MinConnectTimeout: connectTimeout,
		}),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 30 * time.Second, Timeout: 20 * time.Second}),
	}
	if o.Token != "" {
		options = append(options, grpc.WithPerRPCCredentials(bearer(o.Token)))
	}
	return options
}

// isLocal reports whether traffic to address stays on this machine.
func isLocal(address string) bool {
	host, _, _ := net.SplitHostPort(address)
	return host == "localhost" || net.ParseIP(host).IsLoopback() || strings.HasPrefix(address, "unix:")
}

type bearer string

func (b bearer) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{"authorization": "Bearer " + string(b)}, nil
}

// RequireTransportSecurity is false because plain text is used only on loopback
// or on request.
func (bearer) RequireTransportSecurity() bool { return false }
