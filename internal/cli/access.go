package cli

import (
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

// secure gives cfg its tokens and TLS.
func (f *accessFlags) secure(cfg *server.Config) (err error) {
	if f.TLSClientCA != "" && f.TLSCert == "" {
		return usagef("--tls-client-ca needs --tls-cert and --tls-key")
	}
	if cfg.Tokens, err = readTokens(f.TokenFile); err != nil || f.TLSCert == "" {
		return err
	}
	cfg.TLS = &tls.Config{MinVersion: tls.VersionTLS12}
	if cfg.TLS.Certificates, err = readCertificate(f.TLSCert, f.TLSKey); err != nil || f.TLSClientCA == "" {
		return err
	}
	cfg.TLS.ClientAuth = tls.RequireAndVerifyClientCert
	cfg.TLS.ClientCAs, err = readAuthorities(f.TLSClientCA)
	return err
}

// permit resolves the address that a flag gives, and refuses one that would leave
// the server open to the network.
func (f *accessFlags) permit(cfg *server.Config, flag, value string) (*net.TCPAddr, error) {
	address, err := net.ResolveTCPAddr("tcp", value)
	if err != nil {
		return nil, usagef("%s: %w", flag, err)
	}
	secured := cfg.TLS != nil && (len(cfg.Tokens) > 0 || cfg.TLS.ClientCAs != nil)
	if !secured && !address.IP.IsLoopback() && !f.BehindProxy {
		return nil, usagef("%s %s is not a loopback address, so it needs TLS (--tls-cert, --tls-key) and either a token "+
			"(--token-file, TRUTHSCORE_TOKEN) or client certificates (--tls-client-ca); "+
			"if a proxy sees to both, pass --behind-proxy", flag, value)
	}
	return address, nil
}

// readTokens returns the tokens in the file at path or, with no path, in
// TRUTHSCORE_TOKEN. No flag takes a token, since any user can read a command line.
func readTokens(path string) (tokens []string, _ error) {
	source, text := "TRUTHSCORE_TOKEN", os.Getenv("TRUTHSCORE_TOKEN")
	if path != "" {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("token file: %w", err)
		}
		source, text = path, strings.TrimPrefix(string(content), "\uFEFF")
	}
	for line := range strings.Lines(text) {
		switch token := strings.TrimSpace(line); {
		case token == "" || path != "" && token[0] == '#':
		case strings.ContainsFunc(token, func(r rune) bool { return r < ' ' || r > '~' }):
			return nil, fmt.Errorf("%s: a token must be printable ASCII", source)
		default:
			tokens = append(tokens, token)
		}
	}
	if path != "" && len(tokens) == 0 {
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
