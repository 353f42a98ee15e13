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
	"strconv"
	"strings"
	"time"

	"github.com/truthscore/truthscore/internal/variant/minos"
)

const (
	// defaultTimeout is how long validators wait. Giving up sooner would settle a
	// round on a version that they do not use.
	defaultTimeout = Timeout(time.Minute)
	// maxReply is the size past which a reply counts as a failed fetch.
	maxReply = 1 << 20
)

// Timeout is a duration that can also be spelled as a bare number of seconds, as
// Minos's PLATFORM_TIMEOUT is.
type Timeout time.Duration

// UnmarshalText reads "60", "2.5" or "90s". Empty text leaves the default.
func (t *Timeout) UnmarshalText(text []byte) error {
	spelled := strings.TrimSpace(string(text))
	if spelled == "" {
		return nil
	}
	if _, err := strconv.ParseFloat(spelled, 64); err == nil {
		spelled += "s"
	}
	duration, err := time.ParseDuration(spelled)
	if err != nil || duration <= 0 {
		return fmt.Errorf("%q is not a time such as 60 or 90s", text)
	}
	*t = Timeout(duration)
	return nil
}

// platform is the Minos platform's public configuration.
type platform struct {
	url    string
	client http.Client
}

func newPlatform(base string, timeout Timeout) (*platform, error) {
	u, err := url.Parse(strings.TrimSpace(base))
	if err != nil || u.Host == "" || u.Scheme != "https" && (u.Scheme != "http" || !loopback(u.Hostname())) {
		return nil, errors.New("the platform URL must begin with https://, or with http:// on a loopback address")
	}
	return &platform{u.JoinPath("scoring", "network-config").String(), http.Client{
		Timeout: time.Duration(timeout),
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
