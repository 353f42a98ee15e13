package client

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// These tests need loopback addresses besides 127.0.0.1, which only Linux has by default.

// score sends the file to a server with no script, and returns the digest that it got.
func score(t *testing.T, c *Client, path string) string {
	t.Helper()
	results, err := c.Results(t.Context(), &pb.ScoreVCFRequest{Queries: []*pb.Query{{Vcf: File(path)}}})
	must(t, err)
	return results[0].GetLabel()
}

func lookUp(answer func() []string) func(context.Context, string) ([]string, error) {
	return func(context.Context, string) ([]string, error) { return answer(), nil }
}

func TestCallsSpreadOverReplicasAndEachKeepsToOne(t *testing.T) {
	ips, port := []string{"127.0.0.1", "127.0.0.2", "127.0.0.3"}, "0"
	var servers []*scriptedServer
	for _, ip := range ips {
		s := &scriptedServer{t: t}
		_, port, _ = net.SplitHostPort(s.listen(net.JoinHostPort(ip, port)))
		servers = append(servers, s)
	}
	c := dial(t, Options{LookupHost: lookUp(func() []string { return ips })}, "localhost:"+port)
	path := filepath.Join(t.TempDir(), "query")
	for i := range 12 {
		must(t, os.WriteFile(path, fmt.Append(nil, i), 0o600))
		score(t, c, path)
	}
	for i, s := range servers {
		s.stop()
		if s.calls != 4 || s.uploads != 4 {
			t.Errorf("%s had %d calls and %d uploads", ips[i], s.calls, s.uploads)
		}
	}
}

func TestAServerThatMovedIsFoundWithinTheCall(t *testing.T) {
	first := &scriptedServer{t: t}
	_, port, _ := net.SplitHostPort(first.listen("127.0.0.1:0"))
	var lookups atomic.Int32
	c := dial(t, Options{LookupHost: lookUp(func() []string {
		if lookups.Add(1) < 3 {
			return []string{"127.0.0.1"}
		}
		return []string{"127.0.0.2"}
	})}, "localhost:"+port)
	before := score(t, c, "client.go")
	first.stop()
	(&scriptedServer{t: t}).listen("127.0.0.2:" + port)
	if after := score(t, c, "client.go"); after != before {
		t.Errorf("got %s, then %s", before, after)
	}
}

func TestTheCertificateIsCheckedAgainstTheName(t *testing.T) {
	issuer := httptest.NewTLSServer(nil) // its certificate is for example.com and 127.0.0.1
	issuer.Close()
	authorities := x509.NewCertPool()
	authorities.AddCert(issuer.Certificate())
	secure := grpc.Creds(credentials.NewServerTLSFromCert(&issuer.TLS.Certificates[0]))
	_, port, _ := net.SplitHostPort((&scriptedServer{t: t}).listen("127.0.0.1:0", secure))
	for name, want := range map[string]bool{"example.com": true, "localhost": false} {
		if proxied(name + ":" + port) {
			t.Skip("a proxy is configured")
		}
		options := Options{TLS: &tls.Config{RootCAs: authorities}, RetryFor: 1, LookupHost: lookUp(func() []string { return []string{"127.0.0.1"} })}
		if _, err := dial(t, options, name+":"+port).Results(t.Context(), &pb.ScoreVCFRequest{}); (err == nil) != want {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
