package engine

import (
	"context"
	"os"

	"github.com/truthscore/truthscore/internal/confine/worker"
	"github.com/truthscore/truthscore/internal/files/input"
	"github.com/truthscore/truthscore/internal/variant/happy"
)

// Happy is real hap.py. Workers write its inputs and read its outputs; none is
// held while it runs.
type Happy struct {
	Pool   *worker.Pool
	Runner *happy.Runner
}

// Name returns "happy".
func (Happy) Name() string { return "happy" }

// Compare gives hap.py the query's records as they were submitted, and returns
// its own annotated VCF.
func (h Happy) Compare(ctx context.Context, round Round, query *input.File, wants Wants) (outcome *Outcome, err error) {
	err = h.Runner.Compare(ctx, happy.Comparison{
		ReferenceID: round.Reference.ID,
		SDF:         round.ReferenceSDF,
		WriteReference: func(fasta, index *os.File) error {
			_, err := stageReferenceJob.Run(ctx, h.Pool, worker.Call[worker.None, worker.None]{
				Files: []input.File{*round.Reference, {Handle: fasta}, {Handle: index}},
			})
			return err
		},
		WriteInputs: func(in happy.Inputs) (bool, error) {
			files := append(round.files(), *query)
			for _, handle := range []*os.File{in.Truth, in.TruthIndex, in.Query, in.QueryIndex, in.Confident} {
				files = append(files, input.File{Handle: handle})
			}
			staged, err := stageJob.Run(ctx, h.Pool, worker.Call[Setup, worker.None]{Request: round.Setup, Files: files})
			if staged.RoundFault != nil {
				return false, RoundError{staged.RoundFault}
			}
			return staged.Confident, err
		},
		ReadOutputs: func(annotatedVCF, summary *os.File) error {
			result, err := readBackJob.Run(ctx, h.Pool, worker.Call[readBackRequest, worker.None]{
				Request: readBackRequest{round.Setup, wants},
				Files: append(round.files(),
					input.File{Name: "the annotated VCF", Handle: annotatedVCF}, input.File{Name: "the summary", Handle: summary}),
			})
			outcome, err = result.unpack(err)
			return err
		},
	})
	return outcome, err
}
