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
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/truthscore/truthscore/internal/minos"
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

// DefaultSavedVersionFile returns where Minos keeps the last version used:
// $MINOS_SCORING_VERSION_STATE, else ~/.minos/scoring_version.json, else nowhere.
func DefaultSavedVersionFile() string {
	if path := os.Getenv("MINOS_SCORING_VERSION_STATE"); path != "" {
		return path
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".minos", "scoring_version.json")
}

// savedVersion is the path of the file with the last version that the platform gave.
type savedVersion string

// read returns the empty version if the file is missing or makes no sense.
func (s savedVersion) read() minos.Version {
	file, err := os.Open(string(s))
	if err != nil {
		return ""
	}
	defer file.Close()
	version, _ := readVersion(file)
	return version
}

func (s savedVersion) write(version minos.Version) error {
	if s == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(string(s)), 0o755); err != nil {
		return err
	}
	return replaceFile(string(s), fmt.Appendf(nil, "{\"scoring_version\": %q}\n", version), 0o644)
}
