package server

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/truthscore/truthscore/client"
	"github.com/truthscore/truthscore/internal/testkit/corpus"
	"github.com/truthscore/truthscore/internal/testkit/synth"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

var sweepSeeds = flag.Uint64("sweep-seeds", 8, "how many hostile rounds to sweep")

// valuedLine is a line of a VCF with the QUAL that it was given, or -1 for none.
type valuedLine struct {
	text string
	qual int
}

// withRandomQuals gives most records a QUAL below limit. Low ones are as rare as in a
// real callset for some seeds, and for others all are as likely.
func withRandomQuals(t *testing.T, path string, seed uint64, limit int) (lines []valuedLine) {
	rng := rand.New(rand.NewPCG(seed, 19))
	err := corpus.Text(t, path, corpus.Read(t, path)).EachLine(func(_ int, line []byte) bool {
		columns, qual := strings.Split(string(line), "\t"), -1
		if len(columns) > 5 && line[0] != '#' {
			columns[5] = "."
			if rng.IntN(20) > 0 {
				qual = min(limit, rng.IntN(limit*int(1+seed%2*9)))
				columns[5] = fmt.Sprint(qual, ".1")
			}
		}
		lines = append(lines, valuedLine{strings.Join(columns, "\t") + "\n", qual})
		return true
	})
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

func keptAt(lines []valuedLine, threshold float64) *pb.Query {
	var file strings.Builder
	for _, line := range lines {
		if line.qual < 0 || line.qual >= int(threshold) {
			file.WriteString(line.text)
		}
	}
	return &pb.Query{Vcf: inlineFile("query.vcf", file.String())}
}

func TestEveryCutoffIsTheFilteredFilesResult(t *testing.T) {
	s, swept := start(t, Config{}), uint64(0)
	for seed := range *sweepSeeds {
		options := synth.Hostile(seed, 1500)
		options.Tangles, options.Planted = 0, 5
		round := must(synth.Write(t.TempDir(), options))
		lines := withRandomQuals(t, round.Queries[0], seed, 8)
		req := &pb.ScoreVCFRequest{
			Reference: client.File(round.Reference), Truth: client.File(round.Truth), Queries: []*pb.Query{keptAt(lines, 0)},
			Sweep: &pb.SweepOptions{Field: "QUAL"},
		}
		// v1 without targets reads the summary, filters and all. v2 reads the classes.
		switch {
		case seed%3 == 0:
			req.Truth, req.Confident = withoutPlantedMarks(t, round.Truth), client.File(round.Confident)
		case round.Region != "":
			req.Mutations, req.Region, req.ScoringVersion = client.File(round.Mutations), round.Region, pb.ScoringVersion_SCORING_VERSION_V2
		default:
			req.Truth = withoutPlantedMarks(t, round.Truth)
		}
		whole, err := s.client.Results(t.Context(), req)
		if err != nil || whole[0].GetSweep() == nil {
			t.Logf("seed %d cannot be compared: %v %v", seed, err, whole)
			continue
		}
		swept++
		cutoffs := whole[0].GetSweep().GetCutoffs()
		req.Sweep, req.Queries = nil, nil
		for _, cutoff := range cutoffs {
			req.Queries = append(req.Queries, keptAt(lines, cutoff.GetThreshold()))
		}
		for i, filtered := range must(s.client.Results(t.Context(), req)) {
			if diff := cmp.Diff(asCutoff(filtered, cutoffs[i]), cutoffs[i], protocmp.Transform()); diff != "" || len(cutoffs) < 8 {
				t.Errorf("seed %d, cut-off %d of %d (-filtered file +sweep):\n%s", seed, i, len(cutoffs), diff)
			}
		}
	}
	if 2*swept <= *sweepSeeds {
		t.Errorf("only %d rounds could be compared", swept)
	}
}

func withoutPlantedMarks(t *testing.T, path string) *pb.File {
	content := must(io.ReadAll(corpus.Text(t, path, corpus.Read(t, path)).Reader()))
	return inlineFile("truth.vcf", strings.ReplaceAll(string(content), "SYNTHETIC", "PLAIN"))
}

func asCutoff(r *pb.Result, at *pb.Cutoff) *pb.Cutoff {
	cutoff := &pb.Cutoff{Threshold: at.GetThreshold(), Calls: at.GetCalls(), Classes: r.GetClasses(), Outcome: &pb.Cutoff_Score{Score: r.GetScore()}}
	if r.GetNoScore() != nil {
		cutoff.Outcome = &pb.Cutoff_NoScore{NoScore: r.GetNoScore()}
	}
	if r.GetV1() != nil {
		cutoff.V1 = &r.V1.Score
	}
	return cutoff
}

// withDepth gives a record of snp's a FORMAT/DP.
func withDepth(record, depth string) string {
	return strings.Replace(record, " GT ", " GT:DP ", 1) + ":" + depth
}

func TestASweepKeepsWhatReachesTheThresholdOrHasNoValue(t *testing.T) {
	req := smallRound(withDepth(snp(100, "0/1"), "10"), withDepth(snp(150, "0/1"), "3"), snp(200, "1/1"), withDepth(snp(250, "0/0"), "50"))
	req.Truth = vcfOf("truth.vcf", smallTruth()[:2]...)
	req.Sweep = &pb.SweepOptions{Field: "FORMAT/DP", Thresholds: []float64{11, 10, 3, 4, 10}}
	sweep := must(start(t, Config{}).client.Results(t.Context(), req))[0].GetSweep()
	var got []string
	for _, c := range sweep.GetCutoffs() {
		got = append(got, fmt.Sprint(c.GetThreshold(), " keeps ", c.GetCalls()))
	}
	if want := []string{"3 keeps 3", "4 keeps 2", "10 keeps 2", "11 keeps 1"}; !slices.Equal(got, want) || sweep.GetBestThreshold() != 4 {
		t.Errorf("got %q, with the best at %v", got, sweep.GetBestThreshold())
	}
}
