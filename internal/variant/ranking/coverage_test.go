package ranking

import (
	"flag"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
	"github.com/truthscore/truthscore/internal/variant/minos"
)

var (
	trials = flag.Int("trials", 40, "how many rankings to simulate for each population")
	seed   = flag.Uint64("seed", 1, "the seed of the simulated rounds")
)

// population is a way to draw rounds for two configs. The true gap between them is the
// one that they have on average over very many rounds.
type population struct {
	version      minos.Version
	rounds, loci int
	shared       float64
	// own is each config's chance to get a locus wrong by itself, and shared that of both.
	own [2]float64
}

// draw returns a truth set, its targets, and each config's lines. A locus has one to
// three records, which go wrong together, as those of a repeat do.
func (p population) draw(rng *rand.Rand) (truth *vcf.File, targets *minos.Targets, lines [2][]ga4gh.Line) {
	all, planted := &vcf.Contig{Name: "1"}, &vcf.Contig{Name: "1"}
	for locus := range p.loci {
		hard, missed := rng.Float64() < p.shared, rng.IntN(2) == 0
		wrong := [2]bool{hard || rng.Float64() < p.own[0], hard || rng.Float64() < p.own[1]}
		for i := range 1 + rng.IntN(3)*rng.IntN(2) {
			line := randomLine(rng, int32(1000*locus+30*i))
			all.Records = append(all.Records, vcf.Record{Pos: line.Pos, Ref: line.Ref, Alt: line.Alt})
			if rng.IntN(10) == 0 {
				planted.Records = append(planted.Records, all.Records[len(all.Records)-1])
			}
			for config := range lines {
				lines[config] = append(lines[config], decided(line, wrong[config], missed)...)
			}
		}
	}
	return &vcf.File{Contigs: []*vcf.Contig{all}}, minos.NewTargets(&vcf.File{Contigs: []*vcf.Contig{planted}}), lines
}

func randomLine(rng *rand.Rand, pos int32) ga4gh.Line {
	line := ga4gh.Line{Pos: pos, Ref: "A", Alt: "G"}
	side := ga4gh.Side{GT: vcf.GT(false, 0, 1), Decision: ga4gh.TP, Type: ga4gh.SNP, Zygosity: ga4gh.Het, Tags: ga4gh.Transition}
	if rng.IntN(5) < 2 {
		side.GT, side.Zygosity = vcf.GT(false, 1, 1), ga4gh.HomAlt
	}
	if rng.IntN(6) == 0 {
		line.Alt, side.Type, side.Tags = strings.Repeat("A", 1+[]int{1, 1, 1, 2, 3, 5, 9}[rng.IntN(7)]), ga4gh.Indel, 0
	} else if rng.IntN(3) == 0 {
		side.Tags = ga4gh.Transversion
	}
	line.Truth, line.Query = side, side
	return line
}

// decided returns a line that was found, or missed, or found with a false call beside it.
func decided(line ga4gh.Line, wrong, missed bool) []ga4gh.Line {
	absent := ga4gh.Side{GT: vcf.GT(false, vcf.Missing), Type: ga4gh.NoCallType}
	switch {
	case !wrong:
		return []ga4gh.Line{line}
	case missed:
		line.Truth.Decision, line.Query = ga4gh.FN, absent
		return []ga4gh.Line{line}
	default:
		extra := line
		extra.Pos, extra.Truth, extra.Query.Decision = line.Pos+5, absent, ga4gh.FP
		return []ga4gh.Line{line, extra}
	}
}

// gap simulates one ranking, and returns how far the first config is ahead.
func (p population) gap(rng *rand.Rand) *Gap {
	settings := minos.Settings{Version: p.version}
	var configs [2]Config
	for range p.rounds {
		truth, targets, lines := p.draw(rng)
		stretches := minos.NewStretches(truth)
		for config := range configs {
			var totals minos.StretchTotals
			stretches.Count(&totals, ga4gh.Contig{Name: "1", Lines: lines[config]}, targets)
			scores := minos.Score(new(totals.Sum().Comparison(targets)), settings)
			value, _ := scores.Value()
			configs[config] = append(configs[config], &Score{value, stretches.Resample(&totals, targets, settings), scores.Errors()})
		}
	}
	return gapBetween(configs[0], configs[1])
}

func TestTheIntervalCoversTheTrueGap(t *testing.T) {
	for name, p := range map[string]population{
		"v2, equal configs":            {version: minos.V2, rounds: 1, loci: 4000, shared: 0.02, own: [2]float64{0.005, 0.005}},
		"v2, one better":               {version: minos.V2, rounds: 1, loci: 4000, shared: 0.02, own: [2]float64{0.005, 0.02}},
		"v2, a handful of differences": {version: minos.V2, rounds: 1, loci: 4000, shared: 0.02, own: [2]float64{0.0005, 0.0015}},
		"v2, three rounds":             {version: minos.V2, rounds: 3, loci: 2000, shared: 0.02, own: [2]float64{0.003, 0.006}},
		"v2, equal but for a handful":  {version: minos.V2, rounds: 1, loci: 4000, shared: 0.02, own: [2]float64{0.001, 0.001}},
		"v1, equal configs":            {version: minos.V1, rounds: 1, loci: 4000, shared: 0.02, own: [2]float64{0.005, 0.005}},
		"v1, one better":               {version: minos.V1, rounds: 1, loci: 4000, shared: 0.02, own: [2]float64{0.005, 0.02}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rng := rand.New(rand.NewPCG(*seed, uint64(len(name))))
			gaps, trueGap := make([]*Gap, *trials), 0.0
			for i := range gaps {
				gaps[i] = p.gap(rng)
				trueGap += gaps[i].Points / float64(len(gaps))
			}
			covered := 0.0
			for _, gap := range gaps {
				if gap.Low <= trueGap && trueGap <= gap.High {
					covered += 1 / float64(len(gaps))
				}
			}
			t.Logf("%.1f%% of %d intervals cover the true gap of %.3f", 100*covered, len(gaps), trueGap)
			if slack := 0.02 + 3*math.Sqrt(0.95*0.05/float64(len(gaps))); math.Abs(covered-0.95) > slack {
				t.Errorf("that is more than %.1f%% from 95%%", 100*slack)
			}
		})
	}
}
