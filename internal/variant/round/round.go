// Package round holds each Minos round to one version of the score.
//
// A round's version is settled when the round is first seen: a version that the
// caller passes, else the platform's, else the last one the platform gave, else
// v1. Until the round has a score, a passed version replaces it. The first score
// fixes it, and only [Resolver.Forget] undoes that.
//
// A scoring request calls [Resolver.Resolve] before its work and [Resolver.Commit]
// before it sends a score. Processes that share a state folder agree.
package round

import (
	"cmp"
	"context"
	"log/slog"

	"golang.org/x/sync/singleflight"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/variant/minos"
)

// MaxIDLength bounds a round id, in bytes.
const MaxIDLength = 256

// Source tells where a version came from.
type Source string

// The sources, in order of precedence.
const (
	FromRequest Source = "request"
	FromNetwork Source = "network"
	FromSaved   Source = "saved"
	FromDefault Source = "default"
)

// Resolution is the version that a round uses.
type Resolution struct {
	// ID is the round, or empty for a request that names none.
	ID      string
	Version minos.Version
	Source  Source
}

// Config tells a [Resolver] where to look. Any field may be left empty.
type Config struct {
	// StateDir is the state folder; rounds are kept in its subfolder "rounds".
	// Where that cannot be written, they last as long as the process.
	StateDir string
	// PlatformURL is the Minos platform: HTTPS, or HTTP on loopback.
	PlatformURL string
	// PlatformTimeout is how long to wait for its answer. It defaults to the 60
	// seconds that validators wait.
	PlatformTimeout Timeout
	// SavedVersionFile holds the last version that the platform gave. Minos's own
	// software shares it; see [DefaultSavedVersionFile].
	SavedVersionFile string
	Logger           *slog.Logger
}

// Resolver settles rounds' versions. It is safe for concurrent use.
type Resolver struct {
	ledger   *ledger
	platform *platform // Nil without a URL.
	saved    savedVersion
	log      *slog.Logger
	settling singleflight.Group
}

// New returns a Resolver. It touches neither disk nor network, and fails only on
// a platform URL that is not fit for use.
func New(config Config) (*Resolver, error) {
	log := cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	r := &Resolver{ledger: newLedger(config.StateDir, log), saved: savedVersion(config.SavedVersionFile), log: log}
	if config.PlatformURL != "" {
		var err error
		if r.platform, err = newPlatform(config.PlatformURL, cmp.Or(config.PlatformTimeout, defaultTimeout)); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// HasPlatform reports whether versions come from a platform, as a validator's do.
func (r *Resolver) HasPlatform() bool { return r.platform != nil }

// Resolve returns the version of the round id. passed is the version that the
// caller gave, or empty. With no id it answers as for a new round, and keeps no
// record of one.
func (r *Resolver) Resolve(ctx context.Context, id string, passed minos.Version) (Resolution, error) {
	rec, err := r.resolve(ctx, id, passed)
	return rec.resolution(id), err
}

// Commit records that a score is about to be sent under what Resolve returned. If
// it fails, the score must not be sent: another request has given the round another
// version since. One success covers a whole batch.
func (r *Resolver) Commit(ctx context.Context, used Resolution) error {
	if used.ID == "" {
		return nil
	}
	_, err := r.ledger.update(ctx, used.ID, func(rec record) (record, error) {
		switch {
		case rec.Scored:
			return rec, rec.admits(used.ID, used.Version)
		case !rec.settled():
			rec = record{Version: used.Version, Source: used.Source}
		case rec.Version != used.Version:
			return rec, fault.New(fault.RoundConflict,
				"another request gave round %q version %s while this one was being scored under %s; send it again to score under %[2]s",
				used.ID, rec.Version, used.Version)
		}
		rec.Scored = true
		return rec, nil
	})
	return err
}

// Forget makes a round new again, for all who share the state folder. It returns
// what the round had; the version is empty if the round was not known.
func (r *Resolver) Forget(ctx context.Context, id string) (had Resolution, err error) {
	if id == "" {
		return had, fault.New(fault.InvalidRequest, "name the round to forget")
	}
	_, err = r.ledger.update(ctx, id, func(rec record) (record, error) {
		had = rec.resolution(id)
		return record{Forgotten: rec.settled()}, nil
	})
	if err == nil && had.Version != "" {
		r.log.InfoContext(ctx, "forgot the round", "round", id, "version", had.Version)
	}
	return had, err
}

func (r *Resolver) resolve(ctx context.Context, id string, passed minos.Version) (record, error) {
	switch {
	case len(id) > MaxIDLength:
		return record{}, fault.New(fault.InvalidRequest, "the round id has %d bytes; the limit is %d", len(id), MaxIDLength)
	case passed != "" && !released(passed):
		return record{}, fault.New(fault.InvalidRequest, "the scoring version is %q; it must be v1 or v2", passed)
	case passed != "" && id == "":
		return record{Version: passed, Source: FromRequest}, nil
	case passed != "":
		return r.ledger.update(ctx, id, func(rec record) (record, error) {
			if rec.Scored {
				return rec, rec.admits(id, passed)
			}
			return record{Version: passed, Source: FromRequest}, nil
		})
	}
	// The fetch is shared, so it must outlast the caller that began it.
	settled := r.settling.DoChan(id, func() (any, error) { return r.settle(context.WithoutCancel(ctx), id) })
	select {
	case <-ctx.Done():
		return record{}, ctx.Err()
	case result := <-settled:
		if result.Err != nil {
			return record{}, result.Err
		}
		return result.Val.(record), nil
	}
}

// settle returns the record of a round for which no version was passed.
func (r *Resolver) settle(ctx context.Context, id string) (record, error) {
	if id == "" {
		return r.current(ctx), nil
	}
	rec, err := r.ledger.update(ctx, id, func(rec record) (record, error) { return rec, nil })
	if err != nil || rec.settled() {
		return rec, err
	}
	// The ledger is not locked meanwhile: a slow platform must not hold up other rounds.
	fresh := r.current(ctx)
	if fresh.Source == FromDefault && r.platform == nil {
		return record{}, fault.New(fault.NoVersionSource,
			"nothing tells the version of round %q: pass it (--scoring-version), or give the server the platform's address (--platform-url or PLATFORM_URL)", id)
	}
	return r.ledger.update(ctx, id, func(rec record) (record, error) {
		if rec.settled() {
			return rec, nil
		}
		return fresh, nil
	})
}

// current returns what a round first seen now would use.
func (r *Resolver) current(ctx context.Context) record {
	if r.platform != nil {
		published, err := r.platform.version(ctx)
		if err == nil {
			r.save(ctx, published)
			return record{Version: published, Source: FromNetwork}
		}
		r.log.WarnContext(ctx, "the platform gave no scoring version; falling back on the saved one, or v1", "error", err)
	}
	if saved := r.saved.read(); saved != "" {
		return record{Version: saved, Source: FromSaved}
	}
	return record{Version: minos.V1, Source: FromDefault}
}

func (r *Resolver) save(ctx context.Context, published minos.Version) {
	saved := r.saved.read()
	if saved == published {
		return
	}
	if saved != "" {
		r.log.WarnContext(ctx, "the scoring version changed; scores before and after are not comparable", "from", saved, "to", published)
	}
	if err := r.saved.write(published); err != nil {
		r.log.WarnContext(ctx, "cannot save the scoring version", "error", err)
	}
}
