package systemtest

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// certify writes a self-signed certificate for loopback, and its key.
func (m *machine) certify(name string) (certPath, keyPath string) {
	_, key, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	cert := must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	return m.write(name+".crt", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert})),
		m.write(name+".key", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))}))
}

func TestTLSWithTokensAndClientCertificates(t *testing.T) {
	m := newMachine(t)
	cert, key := m.certify("server")
	friendCert, friendKey := m.certify("friend")
	strangerCert, strangerKey := m.certify("stranger")
	token := m.write("token", []byte("\uFEFFs3cret\r\n"))
	byToken := m.serve("--tls-cert", cert, "--tls-key", key, "--token-file", m.write("tokens", []byte("older\ns3cret\n")))
	byCertificate := m.serve("--tls-cert", cert, "--tls-key", key, "--tls-client-ca", friendCert)

	for name, test := range map[string]struct {
		server *service
		flags  []string
		code   int
	}{
		"the token":           {byToken, []string{"--server-ca", cert, "--token-file", token}, 0},
		"no token":            {byToken, []string{"--server-ca", cert}, 1},
		"no TLS":              {byToken, []string{"--token-file", token}, 1},
		"an unknown server":   {byToken, []string{"--server-ca", strangerCert, "--token-file", token}, 1},
		"the certificate":     {byCertificate, []string{"--server-ca", cert, "--client-cert", friendCert, "--client-key", friendKey}, 0},
		"another certificate": {byCertificate, []string{"--server-ca", cert, "--client-cert", strangerCert, "--client-key", strangerKey}, 1},
		"no certificate":      {byCertificate, []string{"--server-ca", cert}, 1},
	} {
		args := slices.Concat([]string{"round", "r", "--scoring-version=v2", "--retry-for=1ms", "--server", test.server.address}, test.flags)
		if code, output := m.run(args...); code != test.code {
			t.Errorf("%s: exit %d: %s", name, code, output)
		}
	}
	if strings.Contains(byToken.log(), "s3cret") {
		t.Error("the token is in the log")
	}
}

func TestProbesNeedNoClientCertificateButMetricsDo(t *testing.T) {
	m := newMachine(t)
	cert, key := m.certify("server")
	friend := must(tls.LoadX509KeyPair(m.certify("friend")))
	// On loopback alone, the monitor has no TLS.
	s := m.serve("--tls-cert", cert, "--tls-key", key, "--tls-client-ca", filepath.Join(m.home, "friend.crt"), "--metrics-listen=0.0.0.0:0")
	_, port, _ := net.SplitHostPort(s.monitor)
	authorities := x509.NewCertPool()
	authorities.AppendCertsFromPEM(must(os.ReadFile(cert)))
	for _, test := range []struct {
		path         string
		certificates []tls.Certificate
		want         int
	}{
		{"/healthz", nil, http.StatusOK},
		{"/metrics", nil, http.StatusForbidden},
		{"/metrics", []tls.Certificate{friend}, http.StatusOK},
	} {
		prober := http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: authorities, Certificates: test.certificates}}}
		response, err := prober.Get("https://127.0.0.1:" + port + test.path)
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
		if response.StatusCode != test.want {
			t.Errorf("%s with %d certificates: got %s", test.path, len(test.certificates), response.Status)
		}
	}
}

func TestTheEnvironmentNamesServerAndToken(t *testing.T) {
	m := newMachine(t, "TRUTHSCORE_TOKEN=s3cret")
	s := m.serve()
	if code, output := newMachine(t, "TRUTHSCORE_SERVER="+s.address).run("round", "r"); code != 1 || !strings.Contains(output, "TRUTHSCORE_TOKEN") {
		t.Errorf("without the token, exit %d: %s", code, output)
	}
	m.env = append(m.env, "TRUTHSCORE_SERVER="+s.address, "TRUTHSCORE_SCORING_VERSION=v2")
	if code, output := m.run("round", "r"); code != 0 || !strings.Contains(s.log(), "grpc.code=OK") {
		t.Errorf("with the token, exit %d: %s", code, output)
	}
}
