package cli

import (
	"context"
	"crypto/tls"
	"math"
	"slices"
	"time"

	"google.golang.org/grpc/test/bufconn"

	"github.com/truthscore/truthscore/client"
	"github.com/truthscore/truthscore/server"
)

// connectFlags are how a command reaches the service.
type connectFlags struct {
	serviceFlags

	Server     []string      `group:"remote" placeholder:"ADDR" help:"Use the server at this address, uploading files as needed. Several take turns. Empty means this process."`
	TokenFile  string        `group:"remote" type:"path" placeholder:"FILE" help:"Read the bearer token from this file instead of TRUTHSCORE_TOKEN."`
	TLS        bool          `group:"remote" help:"Use TLS on loopback too. Any other address uses it anyway."`
	Plaintext  bool          `group:"remote" help:"Use no TLS, wherever the server is."`
	ServerCA   string        `group:"remote" type:"path" placeholder:"FILE" help:"Trust these PEM certificates instead of the system's."`
	ClientCert string        `group:"remote" type:"path" placeholder:"FILE" and:"client-cert" help:"Present this PEM certificate."`
	ClientKey  string        `group:"remote" type:"path" placeholder:"FILE" and:"client-cert" help:"The key of --client-cert."`
	Timeout    time.Duration `group:"remote" help:"Give up on the whole call after this long."`
	RetryFor   time.Duration `group:"remote" help:"Keep trying this long while no server is available."`
}

// connect returns a client of --server or, without one, of a service in this
// process that has the given parts. It lasts as long as the command.
func (f *connectFlags) connect(ctx context.Context, a *app, parts ...part) (*client.Client, error) {
	addresses := slices.DeleteFunc(f.Server, func(address string) bool { return address == "" })
	if len(addresses) == 0 {
		return f.inProcess(ctx, a, parts...)
	}
	for _, step := range a.parsed.Path {
		if flag := step.Flag; flag != nil && flag.Group != nil && flag.Group.Key == localGroup {
			return nil, usagef("--%s has no effect on the server at %s: give it to `truthscore serve`, or pass --server= to score here",
				flag.Name, addresses[0])
		}
	}
	options := client.Options{Plaintext: f.Plaintext, Timeout: f.Timeout, RetryFor: f.RetryFor, DigestDir: f.statePath("digests")}
	tokens, err := readTokens(f.TokenFile)
	if err != nil {
		return nil, err
	}
	if len(tokens) > 0 {
		options.Token = tokens[0]
	}
	if options.TLS, err = f.tlsConfig(); err != nil {
		return nil, err
	}
	c, err := client.New(addresses, options)
	if err != nil {
		return nil, err
	}
	a.onExit(func() { _ = c.Close() })
	return c, nil
}

// tlsConfig returns nil if no flag asks for TLS.
func (f *connectFlags) tlsConfig() (config *tls.Config, err error) {
	if !f.TLS && f.ServerCA == "" && f.ClientCert == "" {
		return config, nil
	}
	if f.Plaintext {
		return nil, usagef("--plaintext contradicts --tls, --server-ca and --client-cert")
	}
	config = &tls.Config{MinVersion: tls.VersionTLS12}
	if f.ServerCA != "" {
		if config.RootCAs, err = readAuthorities(f.ServerCA); err != nil {
			return nil, err
		}
	}
	if f.ClientCert != "" {
		if config.Certificates, err = readCertificate(f.ClientCert, f.ClientKey); err != nil {
			return nil, err
		}
	}
	return config, nil
}

// inProcess starts the service in this process and returns its client. The
// service reads files where they are, listens on no socket, and confines its
// workers where that is possible.
func (f *serviceFlags) inProcess(ctx context.Context, a *app, parts ...part) (*client.Client, error) {
	// The user may leave the output in a pager for as long as they like.
	limits := server.Limits{Stall: math.MaxInt64}
	s, err := f.newServer(ctx, a, &server.Config{Log: a.quietLog(), AnyPath: true, Unconfined: true, Limits: limits}, parts...)
	if err != nil {
		return nil, err
	}
	listener := bufconn.Listen(64 << 10)
	go func() { _ = s.Serve(listener) }() // It ends when the server stops.
	c, err := client.InProcess(listener.DialContext)
	if err != nil {
		return nil, err
	}
	a.onExit(func() { _ = c.Close() })
	return c, nil
}
