package minos

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/testkit/corpus"
)

// byName is metrics as validators have them.
type byName map[string]float64

func (values byName) metrics() *Metrics {
	m := &Metrics{}
	for _, metric := range m.named() {
		*metric.value = values[metric.name]
	}
	_, m.targets.Placed = values["fp_per_target"]
	return m
}

type published struct {
	Metrics byName
	Classes map[string]Counts
	V1, V2  float64
}

func eachPublished(t *testing.T, name string, check func(line int, p published)) {
	number := 0
	for line := range bytes.Lines(corpus.Read(t, corpus.Public(t, name))) {
		var p published
		if err := json.Unmarshal(line, &p); err != nil {
			t.Fatal(err)
		}
		number++
		check(number, p)
	}
	if number == 0 {
		t.Fatal("no lines")
	}
}

func TestV1OfLiveRounds(t *testing.T) {
	eachPublished(t, "formulas/v1-live.jsonl", func(line int, p published) {
		if got := ScoreV1(p.Metrics.metrics()).Score; math.Abs(got-p.V1) > 1e-12 {
			t.Errorf("line %d: got %v, want %v", line, got, p.V1)
		}
	})
}

func TestV2OfALiveRound(t *testing.T) {
	eachPublished(t, "formulas/v2-live.jsonl", func(line int, p published) {
		var counts Classes
		for class := range counts {
			counts[class] = p.Classes[Class(class).String()]
		}
		if got, err := ScoreV2(p.Metrics.metrics(), counts); err != nil || fmt.Sprintf("%.4f", got.Score) != fmt.Sprintf("%.4f", p.V2) {
			t.Errorf("line %d: got %v, %v, want %v", line, got.Score, err, p.V2)
		}
	})
}

func TestV2GateAndMissingScores(t *testing.T) {
	sound := byName{"fp_per_target": 0, "titv_truth_snp": 2, "titv_query_snp": 2.5, "hethom_truth_snp": 1.5, "hethom_query_snp": 3}
	perfect := Classes{SNPHet: {TP: 5}}
	for _, c := range []struct {
		name    string
		changes byName
		counts  Classes
		want    float64
		reason  fault.Reason
	}{
		{"empty classes are left out", nil, perfect, 100, ""},
		{"a class of false calls stays", nil, Classes{SNPHom: {FP: 1}, SNPHet: {TP: 5}}, 93, ""},
		{"germline", byName{"fp_per_target": 8}, perfect, 70 + 30/math.E, ""},
		{"ti/tv too far", byName{"titv_query_snp": 1.39}, perfect, 0, ""},
		{"het/hom too far", byName{"hethom_query_snp": 3.01}, perfect, 0, ""},
		{"query unmeasurable", byName{"titv_query_snp": math.Inf(1)}, perfect, 0, ""},
		{"truth unmeasurable", byName{"titv_truth_snp": 0, "titv_query_snp": 0}, perfect, 100, ""},
		{"no class comes before the gate", byName{"titv_query_snp": 0}, Classes{}, 0, fault.NothingToCount},
	} {
		m := maps.Clone(sound)
		maps.Copy(m, c.changes)
		got, err := ScoreV2(m.metrics(), c.counts)
		if (err == nil) != (c.reason == "") || err != nil && fault.ReasonOf(err) != c.reason || math.Abs(got.Score-c.want) > 1e-12 {
			t.Errorf("%s: got %v, %v", c.name, got.Score, err)
		}
	}
	if _, err := ScoreV2(byName{"titv_truth_snp": 2}.metrics(), perfect); fault.ReasonOf(err) != fault.NoTargets {
		t.Errorf("no targets come before the gate, but got %v", err)
	}
}

func TestOvercallPenalty(t *testing.T) {
	for _, c := range []struct{ all, snps, lax, strict float64 }{
		{100, 100, 0, 0}, {120, 60, 8, 8}, {120, 30, 0, 8}, {1000, 1000, 45, 45},
	} {
		m := byName{"truth_total_snp": 5, "truth_total_indel": 5, "region_fp_total": c.all, "region_fp_snp": c.snps}
		if lax, strict := m.metrics().overcallPenalty(false), m.metrics().overcallPenalty(true); lax != c.lax || strict != c.strict {
			t.Errorf("%+v: got %v and %v", c, lax, strict)
		}
	}
}

func TestLogLine(t *testing.T) {
	const miner = "5F3sa2TJAWMqDhXG6jhV4N8ko9SxwGy8"
	s := Scores{Settings: Settings{Version: V2, FPZygosity: ByCall}, V1: &V1Score{Score: 97.09}, V2: map[FPZygosity]V2Score{ByCall: {Score: 86.49}}}
	if got := s.LogLine(miner); got != "score v2=86.4900 (v1=97.0900 delta=-10.6000) miner=5F3sa2TJAWMqDhXG" {
		t.Error(got)
	}
	if got := (&Scores{Settings: s.Settings, V2: s.V2}).LogLine(miner); got != "score v2=86.4900 miner=5F3sa2TJAWMqDhXG" {
		t.Error(got)
	}
	s.Settings.Version = V1
	if got := s.LogLine(miner); got != "score v1=97.0900 miner=5F3sa2TJAWMqDhXG" {
		t.Error(got)
	}
}

// eachRandomScore scores seeded tallies under both versions.
func eachRandomScore(visit func(Scores)) {
	rng := rand.New(rand.NewPCG(5, 6))
	some := func(most int) int { return rng.IntN(most) * min(1, rng.IntN(8)) }
	counts := func() Counts { return Counts{TP: some(3000), FN: some(40), FP: some(40)} }
	assessed := func() Assessed {
		return Assessed{Ti: 1900 + some(300), Tv: 1000, Het: 1400 + some(300), HomAlt: some(2) * 1000}
	}
	for range 1000 {
		tally := Tally{
			Truth: ByType[Assessed]{assessed(), assessed()}, Query: ByType[Assessed]{assessed(), assessed()},
			FalseCalls: ByType[int]{some(30_000), some(300)}, AtTargets: ByType[Counts]{counts(), counts()},
		}
		targets := TargetCount{Placed: true, ByType: ByType[int]{some(3000), some(3000)}}
		targets.Total = targets.SNP + targets.Indel
		for class := range tally.ByCall {
			tally.ByCall[class], tally.AlwaysHet[class] = counts(), counts()
		}
		for _, version := range []Version{V1, V2} {
			visit(Score(&Comparison{Tally: tally, Targets: targets}, Settings{Version: version, FPZygosity: ByCall}))
		}
	}
}

func TestLossesAddUpToWhatIsMissing(t *testing.T) {
	eachRandomScore(func(s Scores) {
		total, _ := s.Value()
		for _, loss := range s.Losses() {
			if total += loss.Points; loss.Points < -1e-12 {
				t.Fatalf("negative loss %+v", loss)
			}
		}
		if math.Abs(total-100) > 1e-9 {
			t.Fatalf("%s: score and losses add up to %v: %+v", s.Settings.Version, total, s.Losses())
		}
	})
}

// The digest pins every bit of 2,000 scores. CI also runs this on arm64, where Go
// fuses multiply-adds.
func TestScoresHaveTheSameBitsEverywhere(t *testing.T) {
	hash := sha256.New()
	eachRandomScore(func(s Scores) {
		fmt.Fprintf(hash, "%x %x %x", *s.V1, s.V2[ByCall], s.V2[AlwaysHet])
		metrics := s.Metrics.ByName()
		for _, key := range slices.Sorted(maps.Keys(metrics)) {
			fmt.Fprintf(hash, "%x", metrics[key])
		}
	})
	if got := fmt.Sprintf("%.8x", hash.Sum(nil)); got != "487c0fea24c57aa1" {
		t.Errorf("digest %s", got)
	}
}

func TestDecayIsCorrectlyRounded(t *testing.T) {
	// From Python's decimal module, at 60 digits.
	for x, want := range map[float64]float64{
		0: 1.0, 1e-20: 1.0, 0.001: 0.999000499833375, 0.3: 0.7408182206817179,
		1: 0.36787944117144233, 2.5: 0.0820849986238988, 17.25: 3.2241867372567335e-08, 123.456: 2.4195825412645934e-54,
		700: 9.85967654375977e-305, 800: 0.0,
	} {
		if got := decay(x); got != want {
			t.Errorf("decay(%v) = %v, want %v", x, got, want)
		}
	}
}
