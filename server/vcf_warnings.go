package server

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// warningMessage puts a warning into a sentence that stands alone in a log.
func (b *batch) warningMessage(w *pb.Tally) string {
	confident := cmp.Or(b.round.Confident, b.round.Truth).Name
	switch w.GetReason() {
	case "too_complex":
		return fmt.Sprintf("%s left out as too complex to compare, and errors there are not counted", recordsAre(w))
	case "ref_mismatch":
		return fmt.Sprintf("%s at odds with the reference about REF", recordsAre(w))
	case "passed_over":
		return fmt.Sprintf("the confident regions of %s are not used: validators ignore them in a round with planted variants", confident)
	case "no_interval":
		return fmt.Sprintf("%s has no interval where the truth is compared", confident)
	case "only_around_planted":
		return "with no mutations VCF, only 50 bases around each planted variant are assessed; a Minos round needs its mutations and its region"
	case "region_past_contig_end":
		return "the region runs past the end of its contig"
	case "ambiguous_sex":
		return "hap.py takes this sample for female, so haploid calls on X and Y count as errors"
	case "no_sweep_field":
		return fmt.Sprintf("no call has a value for %s, so no cut-off removes any", b.req.GetSweep().GetField())
	default:
		return fmt.Sprintf("%s: %s (%d)", w.GetInput(), strings.ReplaceAll(w.GetReason(), "_", " "), w.GetCount())
	}
}

func recordsAre(w *pb.Tally) string {
	if w.GetCount() == 1 {
		return fmt.Sprintf("1 %s record is", w.GetInput())
	}
	return fmt.Sprintf("%d %s records are", w.GetCount(), w.GetInput())
}

// logWarnings leaves it to a command that runs the service itself to show them, since
// that reads them from the result.
func (b *batch) logWarnings(ctx context.Context, result *pb.Result) {
	if b.cfg.AnyPath {
		return
	}
	for _, w := range result.GetWarnings() {
		b.log(ctx).Warn(w.GetMessage(), "miner", result.GetLabel(), "round", b.req.GetRoundId(), "reason", w.GetReason())
	}
}
