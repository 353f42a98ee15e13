package round

import (
	"fmt"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/variant/minos"
)

// record is what is known of a round. The zero value is a round not yet seen.
type record struct {
	Version minos.Version `json:"scoring_version"`
	Source  Source        `json:"version_source"`
	// The rest is set by the first score, after which nothing changes.
	Scored         bool             `json:"scored"`
	FPZygosity     minos.FPZygosity `json:"fp_zygosity,omitempty"`
	OvercallStrict bool             `json:"overcall_strict,omitempty"`
}

func (r record) settled() bool { return r.Version != "" }

func (r record) resolution(id string) Resolution { return Resolution{id, r.Version, r.Source} }

// admits refuses a version, or other settings, that contradict the round's scores.
func (r record) admits(id string, version minos.Version, other *minos.Settings) error {
	var has, asked string
	switch {
	case !r.Scored:
		return nil
	case version != "" && version != r.Version:
		has, asked = string(r.Version), string(version)
	case other != nil && other.FPZygosity != r.FPZygosity:
		has, asked = "fp_zygosity "+string(r.FPZygosity), string(other.FPZygosity)
	case other != nil && other.OvercallStrict != r.OvercallStrict:
		has, asked = fmt.Sprint("overcall_strict ", r.OvercallStrict), fmt.Sprint(other.OvercallStrict)
	default:
		return nil
	}
	return fault.New(fault.RoundConflict,
		"round %q already has scores under %s, and this request asks for %s; match the round, or use another round id", id, has, asked)
}

func released(v minos.Version) bool { return v == minos.V1 || v == minos.V2 }
