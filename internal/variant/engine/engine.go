// Package engine has a callset compared with a round's truth, by one of the
// engines, and brings back what scoring needs.
//
// Files are parsed only inside confined workers, which are handed them open. What
// comes back is counts and, on request, finished output.
package engine

import (
	"context"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/input"
	"github.com/truthscore/truthscore/internal/variant/compare"
	"github.com/truthscore/truthscore/internal/variant/compare/classify"
	"github.com/truthscore/truthscore/internal/variant/minos"
)

// Engine compares callsets. It is safe for concurrent use.
type Engine interface {
	// Name is what results call the engine.
	Name() string
	// Compare compares one query. A [RoundError] would recur with any query; any
	// other error costs this query alone.
	Compare(ctx context.Context, round Round, query *input.File, wants Wants) (*Outcome, error)
}

// Round is what all queries of a request are compared with.
type Round struct {
	Reference, Truth *input.File
	// These may be nil.
	Mutations, Confident *input.File
	// These indexes may be nil too: a .fai, a .gzi, and a .tbi or .csi.
	ReferenceIndex, ReferenceBlockIndex, TruthIndex *input.File
	// ReferenceSDF is the path of a prebuilt RTG reference, or "".
	ReferenceSDF string
	Setup
}

// Setup is the part of a Round that is not a file.
type Setup struct {
	// Region is nil for whole contigs.
	Region *minos.Region
	// TruthSample and QuerySample pick the sample of a VCF that has several.
	TruthSample, QuerySample string
	// Targets is the number of planted targets, for a round with no mutations VCF.
	Targets int
	// Plain ignores planted variants, as hap.py does when no validator drives it.
	Plain bool
}

// Wants is what a caller needs besides the counts.
type Wants struct {
	// Files asks for the annotated VCF and its index.
	Files bool
	// Errors asks for the records with a miss or a false call, and AllRecords for all.
	Errors, AllRecords bool
	// Explain adds to each record the losses that it is behind, and its evidence.
	Explain bool
	// Mistakes and Resamples ask for the fields of the Outcome that have these names.
	Mistakes, Resamples bool
	// Sweep, if set, asks the native engine for the Outcome's Cutoffs.
	Sweep *Sweep
	// MayGiveUp lets the native engine give up on a slow callset that cannot get a score.
	MayGiveUp bool
	// Settings are those that the callset will be scored under.
	Settings minos.Settings
}

func (w Wants) detail() classify.Detail { return classify.Detail(w.Files || w.AllRecords) }

// Outcome is a finished comparison.
type Outcome struct {
	minos.Comparison
	Notes     compare.Notes
	Confident minos.ConfidentSource

	// Records are encoded truthscore.v1.Records messages, which reach the client as they
	// are. Encoded, a genome's worth takes a tenth of the memory.
	Records [][]byte
	// AnnotatedVCF is BGZF. Index is its .tbi or, if IndexIsCSI, its .csi.
	AnnotatedVCF, Index []byte
	IndexIsCSI          bool

	// Mistakes are the misses and false calls, in the order of the annotated VCF.
	Mistakes []Mistake
	// Resamples are the scores of a bootstrap; see [minos.Stretches.Resample].
	Resamples []float64
	// Cutoffs are by rising threshold.
	Cutoffs []Cutoff
	// Thresholds are all that a [Sweep] with OnlyThresholds gives.
	Thresholds []float64

	// Shadow is set by the shadow engine.
	Shadow *Shadow
}

// Shadow tells how the native engine's lines compare with hap.py's.
type Shadow struct {
	Differences int
	Examples    []string
}

// RoundError is a fault in the truth, the reference or the region.
type RoundError struct{ Fault *fault.Error }

func (e RoundError) Error() string { return e.Fault.Error() }
func (e RoundError) Unwrap() error { return e.Fault }
