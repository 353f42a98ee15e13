package cli

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/truthscore/truthscore/internal/variant/round"
	"github.com/truthscore/truthscore/server"
)

// part adds what some flags describe to a server's configuration.
type part func(context.Context, *app, *server.Config) error

// serviceFlags set up the service, whether it is served or run for one command.
type serviceFlags struct {
	StateDir string `type:"path" placeholder:"DIR" help:"Where round versions, uploads and digests are kept (default: truthscore in the XDG state folder)."`

	PlatformURL      string        `group:"local" env:"TRUTHSCORE_PLATFORM_URL,PLATFORM_URL" placeholder:"URL" help:"The Minos platform, which publishes the scoring version."`
	PlatformTimeout  round.Timeout `group:"local" env:"TRUTHSCORE_PLATFORM_TIMEOUT,PLATFORM_TIMEOUT" placeholder:"SECONDS" help:"How long to wait for the platform (default: 60)."`
	SavedVersionFile string        `group:"local" env:"TRUTHSCORE_SAVED_VERSION_FILE,MINOS_SCORING_VERSION_STATE" placeholder:"FILE" help:"Where the platform's last version is kept (default: ~/.minos/scoring_version.json)."`
}

// stateDir returns the state folder, which need not exist, or "" for a user
// with no home.
func (f *serviceFlags) stateDir() string {
	if f.StateDir != "" {
		return f.StateDir
	}
	if base := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(base) {
		return filepath.Join(base, "truthscore")
	}
	if home, err := os.UserHomeDir(); err == nil {
		return filepath.Join(home, ".local", "state", "truthscore")
	}
	return ""
}

// statePath returns a folder within the state folder, or "" if there is none.
func (f *serviceFlags) statePath(name string) string {
	if dir := f.stateDir(); dir != "" {
		return filepath.Join(dir, name)
	}
	return ""
}

// newServer completes cfg with the parts, in order, and builds a server that lasts
// as long as the command.
func (f *serviceFlags) newServer(ctx context.Context, a *app, cfg *server.Config, parts ...part) (*server.Server, error) {
	cfg.Version, cfg.StateDir = version(), f.stateDir()
	cfg.PlatformURL, cfg.PlatformTimeout = f.PlatformURL, time.Duration(f.PlatformTimeout)
	cfg.SavedVersionFile = cmp.Or(f.SavedVersionFile, round.DefaultSavedVersionFile())
	for _, add := range parts {
		if err := add(ctx, a, cfg); err != nil {
			return nil, err
		}
	}
	s, err := server.New(*cfg)
	if _, misused := errors.AsType[server.ConfigError](err); misused {
		return nil, usageError{err}
	} else if err != nil {
		return nil, err
	}
	a.onExit(s.Stop)
	return s, nil
}

// quietLog shows warnings and errors, without the time.
func (a *app) quietLog() *slog.Logger {
	return slog.New(slog.NewTextHandler(a.stderr, &slog.HandlerOptions{
		Level: slog.LevelWarn,
		ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
			if attr.Key == slog.TimeKey {
				return slog.Attr{}
			}
			return attr
		},
	}))
}
