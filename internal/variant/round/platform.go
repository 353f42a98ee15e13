package round

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/truthscore/truthscore/internal/variant/minos"
)

// A reply that is slower or larger than this counts as a failed fetch.
const (
	fetchTimeout = 5 * time.Second
	maxReply     = 1 << 20
)

// platform is the Minos platform's public configuration.
type platform struct {
	url    string
	client http.Client
}

func newPlatform(base string) (*platform, error) {
	u, err := url.Parse(strings.TrimSpace(base))
	if err != nil || u.Host == "" || u.Scheme != "https" && (u.Scheme != "http" || !loopback(u.Hostname())) {
		return nil, errors.New("the platform URL must begin with https://, or with http:// on a loopback address")
	}
	return &platform{u.JoinPath("scoring", "network-config").String(), http.Client{
		Timeout: fetchTimeout,
		// A redirect could lead off HTTPS.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

func loopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

func (p *platform) version(ctx context.Context) (minos.Version, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, p.url, nil)
	if err != nil {
		return "", err
	}
	request.Close = true // The next fetch is a round away.
	response, err := p.client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("status %d", response.StatusCode)
	}
	return readVersion(response.Body)
}

// readVersion reads the JSON object that the platform and the saved file share.
func readVersion(r io.Reader) (minos.Version, error) {
	text, err := io.ReadAll(http.MaxBytesReader(nil, io.NopCloser(r), maxReply))
	if err != nil {
		return "", err
	}
	// A struct would also match the key in another letter case.
	var object map[string]any
	if err := json.Unmarshal(text, &object); err != nil {
		return "", err
	}
	value, _ := object["scoring_version"].(string)
	version := minos.Version(strings.ToLower(strings.TrimSpace(value)))
	if !released(version) {
		return "", fmt.Errorf("scoring_version is %.40q, not v1 or v2", value)
	}
	return version, nil
}
