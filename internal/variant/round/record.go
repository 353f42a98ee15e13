package round

import (
	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/variant/minos"
)

// record is what is known of a round. The zero value is a round not yet seen.
// Stored files may also have fp_zygosity and overcall_strict, which bind nothing.
type record struct {
	Version minos.Version `json:"scoring_version"`
	Source  Source        `json:"version_source"`
	// Scored is set by the first score, after which the version cannot change.
	Scored bool `json:"scored"`
	// Forgotten stands alone. A file that was merely removed would be put back by
	// any other process that remembers the round.
	Forgotten bool `json:"forgotten,omitempty"`
}

func (r record) settled() bool { return r.Version != "" }

func (r record) resolution(id string) Resolution { return Resolution{id, r.Version, r.Source} }

// admits refuses a version other than that of the round's scores.
func (r record) admits(id string, version minos.Version) error {
	if version == r.Version {
		return nil
	}
	return fault.New(fault.RoundConflict,
		"round %q already has scores under %s, and this request asks for %s; match the round, use another round id, or undo a mistake with `truthscore round --forget`",
		id, r.Version, version)
}

func released(v minos.Version) bool { return v == minos.V1 || v == minos.V2 }
