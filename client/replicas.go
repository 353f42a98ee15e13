package client

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// lookupLifetime is how soon a new replica gets calls while the others are well.
const lookupLifetime = 10 * time.Second

// replicas returns every address that a call may go to, in a steady order. Names are
// looked up unless that was done within maxAge.
func (c *Client) replicas(ctx context.Context, maxAge time.Duration) (all []*replica) {
	for _, e := range c.endpoints {
		all = append(all, e.replicas(ctx, maxAge)...)
	}
	return all
}

// endpoint is a server's address as the user gave it.
//
// The client looks names up itself, because gRPC would send the RPCs of one attempt to
// different hosts, and would look a name up again only every 30 seconds.
type endpoint struct {
	// direct leaves the address to gRPC. It serves where there is no name to look up,
	// and reports the failure where a name cannot be.
	direct     *replica
	host, port string
	options    Options
	dial       []grpc.DialOption

	mu       sync.Mutex
	ips      []string            // the last answer, sorted
	byIP     map[string]*replica // those, and former ones that are still in use
	lookedUp time.Time
	closed   bool
}

func newEndpoint(address string, options Options) (*endpoint, error) {
	dial := options.dialOptions(address)
	conn, err := grpc.NewClient(address, dial...)
	if err != nil {
		return nil, err
	}
	e := &endpoint{direct: &replica{conn: conn}, options: options, byIP: map[string]*replica{}}
	name := strings.TrimPrefix(address, "dns:///")
	host, port, err := net.SplitHostPort(name)
	if err == nil && host != "" && host != "unix" && net.ParseIP(host) == nil && !strings.Contains(port, "/") && !proxied(name) {
		e.host, e.port, e.dial = host, port, slices.Concat(dial, []grpc.DialOption{grpc.WithNoProxy()})
		if options.TLS == nil || options.TLS.ServerName == "" {
			e.dial = append(e.dial, grpc.WithAuthority(name)) // the name that the certificate must have
		}
	}
	return e, nil
}

// proxied reports whether gRPC reaches the address through a proxy, which looks the name up.
func proxied(address string) bool {
	proxy, _ := http.ProxyFromEnvironment(&http.Request{URL: &url.URL{Scheme: "https", Host: address}})
	return proxy != nil
}

func (e *endpoint) replicas(ctx context.Context, maxAge time.Duration) (all []*replica) {
	e.mu.Lock()
	stale := e.host != "" && time.Since(e.lookedUp) >= maxAge
	e.mu.Unlock()
	if stale {
		// After a failure the last answer stands, since those hosts may well be up.
		ips, err := e.options.LookupHost(ctx, e.host)
		if err == nil {
			e.moveTo(ips)
		}
	}

	e.mu.Lock()
	defer e.mu.Unlock()
	if stale {
		e.lookedUp = time.Now()
	}
	for _, ip := range e.ips {
		if r := e.byIP[ip]; r != nil {
			all = append(all, r)
		}
	}
	if len(all) == 0 {
		return []*replica{e.direct}
	}
	return all
}

// moveTo makes ips the server's replicas. Calls under way on others run to their end,
// as a draining server expects.
func (e *endpoint) moveTo(ips []string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.ips = slices.Sorted(slices.Values(ips))
	for _, ip := range ips {
		if e.byIP[ip] != nil || e.closed {
			continue
		}
		if conn, err := grpc.NewClient("passthrough:///"+url.PathEscape(net.JoinHostPort(ip, e.port)), e.dial...); err == nil {
			e.byIP[ip] = &replica{conn: conn}
		}
	}
	for ip, r := range e.byIP {
		if !slices.Contains(ips, ip) && r.closeIfIdle() {
			delete(e.byIP, ip)
		}
	}
}

func (e *endpoint) close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.closed = true
	err := e.direct.conn.Close()
	for _, r := range e.byIP {
		err = errors.Join(err, r.conn.Close())
	}
	clear(e.byIP)
	return err
}

// replica is a connection that stays with one host.
type replica struct {
	conn *grpc.ClientConn
	// inUse is held for reading by each attempt, and for good once the replica is closed.
	inUse sync.RWMutex
}

func (r *replica) use(attempt func(pb.ScoringServiceClient) error) error {
	if !r.inUse.TryRLock() {
		return status.Error(codes.Unavailable, "the server's name no longer leads to "+r.conn.Target())
	}
	defer r.inUse.RUnlock()
	return attempt(pb.NewScoringServiceClient(r.conn))
}

func (r *replica) closeIfIdle() bool {
	if !r.inUse.TryLock() {
		return false
	}
	_ = r.conn.Close()
	return true
}
