package round

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/truthscore/truthscore/internal/variant/minos"
)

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
