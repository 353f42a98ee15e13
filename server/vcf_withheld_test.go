package server

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/truthscore/truthscore/demo"
	"github.com/truthscore/truthscore/internal/fault"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// roundWithJunk has a truth of so many SNPs, and a query that finds them, but for the
// first few, around which it has a false call on every base.
func roundWithJunk(truthRecords, underJunk int) *pb.ScoreVCFRequest {
	const first, spacing = 1000, 5
	var truth, query []string
	for pos := first - 100; pos < first+underJunk*spacing+100; pos++ {
		if (pos-first)%spacing != 0 {
			query = append(query, snp(pos, "0/1"))
		} else {
			ref := smallContig[pos-1 : pos]
			query = append(query, fmt.Sprintf("chr20 %d . %s %s . . . GT 0/1", pos, ref, map[string]string{"A": "C", "C": "A", "G": "T", "T": "G"}[ref]))
		}
	}
	for i := range truthRecords {
		if i < underJunk {
			truth = append(truth, snp(first+i*spacing, "0/1"))
		} else {
			truth, query = append(truth, snp(10_000+100*i, "0/1")), append(query, snp(10_000+100*i, "0/1"))
		}
	}
	req := smallRound(query...)
	req.Truth = vcfOf("truth.vcf", truth...)
	return req
}

func TestJunkThatHidesTheTruthCostsTheScore(t *testing.T) {
	s := start(t, Config{})
	for _, c := range []struct {
		truthRecords, underJunk int
		withheld                bool
	}{{100, 19, false}, {100, 20, true}, {1000, 20, false}, {999, 20, true}} {
		req := roundWithJunk(c.truthRecords, c.underJunk)
		got := must(s.client.Results(t.Context(), req))[0]
		if (got.GetNoScore().GetReason() == string(fault.TooComplex)) != c.withheld || (got.GetV1() == nil) != c.withheld ||
			len(got.GetClasses()) == 0 || len(got.GetMetrics()) == 0 {
			t.Errorf("%+v: got %v", c, got)
		}
		if w := got.GetWarnings(); len(w) != 1 || int(w[0].GetCount()) != c.underJunk || !strings.Contains(s.logged.String(), w[0].GetMessage()) {
			t.Errorf("%+v: warned %v", c, w)
		}
		req.MetricsOnly = true
		if got := must(s.client.Results(t.Context(), req))[0]; (got.GetNoScore() != nil) != c.withheld {
			t.Errorf("%+v: for metrics alone got %v", c, got.GetOutcome())
		}
		req.PlainComparison = true
		if got := must(s.client.Results(t.Context(), req))[0]; got.GetOutcome() != nil {
			t.Errorf("%+v: a plain comparison got %v", c, got.GetOutcome())
		}
	}
}

func TestTruthThatIsLeftOutForOtherReasonsIsNotTooComplex(t *testing.T) {
	truth := smallTruth()[:2]
	for pos := 1000; pos < 3000; pos += 20 {
		truth = append(truth, snp(pos, "0/0"), snp(pos+5, "0/1/1"), fmt.Sprintf("chr20 %d . %s * . . . GT 0/1", pos+10, smallContig[pos+9:pos+10]))
	}
	req := smallRound(smallTruth()...)
	req.Truth = vcfOf("truth.vcf", truth...)
	if got := must(start(t, Config{}).client.Results(t.Context(), req))[0]; got.GetScore() == 0 || len(got.GetWarnings()) > 0 {
		t.Errorf("got %v", got)
	}
}

func TestAConfidentBEDThatIsPassedOverIsNamed(t *testing.T) {
	s, req := start(t, Config{}), demo.Round()
	req.Confident = inlineFile("giab.bed", "chr20\t0\t500\n")
	got := must(s.client.Results(t.Context(), req))[0]
	if !slices.Contains(notesOf(got), "confident passed_over 1") || !strings.Contains(got.GetWarnings()[0].GetMessage(), "giab.bed") ||
		!strings.Contains(s.logged.String(), "giab.bed") {
		t.Errorf("got %v, and logged %s", got.GetWarnings(), s.logged)
	}
}

func TestTheNumberOfTargetsGivesV2AndNothingThatNeedsTheirPlaces(t *testing.T) {
	s, req := start(t, Config{}), demo.Round()
	req.ScoringVersion = pb.ScoringVersion_SCORING_VERSION_V2
	placed := must(s.client.Results(t.Context(), req))[0]
	req.Mutations, req.Targets = nil, uint32(placed.GetMetrics()["target_total_snp"]+placed.GetMetrics()["target_total_indel"])
	counted := must(s.client.Results(t.Context(), req))[0]
	if _, hasF1 := counted.GetMetrics()["f1_snp"]; counted.GetScore() != placed.GetScore() || counted.GetV1() != nil || hasF1 {
		t.Errorf("got %v, want the score %v", counted, placed.GetScore())
	}
	for name, value := range counted.GetMetrics() {
		if want, ok := placed.GetMetrics()[name]; !ok || value != want {
			t.Errorf("%s is %v, but %v with the targets' places", name, value, want)
		}
	}
	req.Targets *= 2
	if more := must(s.client.Results(t.Context(), req))[0]; more.GetScore() <= counted.GetScore() {
		t.Errorf("twice the targets give %v", more.GetScore())
	}
}
