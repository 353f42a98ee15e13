package cli

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"os"
	"strings"

	"github.com/truthscore/truthscore/server"
)

// accessFlags decide who may call a server.
type accessFlags struct {
	TokenFile   string `type:"path" placeholder:"FILE" help:"Require one of the bearer tokens in this file, one to a line, instead of TRUTHSCORE_TOKEN."`
	TLSCert     string `type:"path" placeholder:"FILE" and:"tls" help:"Serve TLS with this PEM certificate."`
	TLSKey      string `type:"path" placeholder:"FILE" and:"tls" help:"The key of --tls-cert."`
	TLSClientCA string `type:"path" placeholder:"FILE" help:"Require client certificates issued by these PEM authorities."`
	BehindProxy bool   `help:"Listen beyond loopback without TLS and credentials, because a proxy in front sees to both."`
}

// guard returns the part that secures a server on address, and refuses to leave
// one open to the network.
func (f *accessFlags) guard(address *net.TCPAddr) part {
	return func(_ context.Context, _ *app, cfg *server.Config) (err error) {
		if cfg.Tokens, err = readTokens(f.TokenFile); err != nil {
			return err
		}
		secured := f.TLSCert != "" && (len(cfg.Tokens) > 0 || f.TLSClientCA != "")
		switch {
		case f.TLSClientCA != "" && f.TLSCert == "":
			return usagef("--tls-client-ca needs --tls-cert and --tls-key")
		case !secured && !address.IP.IsLoopback() && !f.BehindProxy:
			return usagef("%s is not a loopback address, so it needs TLS (--tls-cert, --tls-key) and either a token "+
				"(--token-file, TRUTHSCORE_TOKEN) or client certificates (--tls-client-ca); "+
				"if a proxy sees to both, pass --behind-proxy", address)
		case f.TLSCert == "":
			return nil
		}
		cfg.TLS = &tls.Config{MinVersion: tls.VersionTLS12}
		if cfg.TLS.Certificates, err = readCertificate(f.TLSCert, f.TLSKey); err != nil {
			return err
		}
		if f.TLSClientCA != "" {
			cfg.TLS.ClientAuth = tls.RequireAndVerifyClientCert
			cfg.TLS.ClientCAs, err = readAuthorities(f.TLSClientCA)
		}
		return err
	}
}

// readTokens returns the tokens in the file at path or, with no path, in
// TRUTHSCORE_TOKEN. No flag takes a token, since any user can read a command line.
func readTokens(path string) ([]string, error) {
	if path == "" {
		return strings.Fields(os.Getenv("TRUTHSCORE_TOKEN")), nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("token file: %w", err)
	}
	tokens := strings.Fields(strings.TrimPrefix(string(content), "\uFEFF"))
	if len(tokens) == 0 {
		return nil, fmt.Errorf("token file %s is empty", path)
	}
	return tokens, nil
}

func readCertificate(certPath, keyPath string) ([]tls.Certificate, error) {
	certificate, err := tls.LoadX509KeyPair(certPath, keyPath)
	if err != nil {
		return nil, fmt.Errorf("certificate %s: %w", certPath, err)
	}
	return []tls.Certificate{certificate}, nil
}

func readAuthorities(path string) (*x509.CertPool, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("certificate authorities: %w", err)
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(content) {
		return nil, fmt.Errorf("%s holds no PEM certificate", path)
	}
	return pool, nil
}
