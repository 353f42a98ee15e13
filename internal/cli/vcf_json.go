package cli

import (
	"encoding/json"
	"io"
	"math"
	"strings"

	"github.com/truthscore/truthscore/internal/report/callsets"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// resultJSON is a line of `vcf --json`. What is not known is null.
type resultJSON struct {
	Query          string   `json:"query"`
	Name           string   `json:"name"`
	Version        *string  `json:"version"`
	VersionSource  *string  `json:"version_source"`
	Score          *float64 `json:"score"`
	NoScoreReason  *string  `json:"no_score_reason"`
	NoScoreMessage string   `json:"no_score_message,omitempty"`
	Retryable      *bool    `json:"retryable,omitempty"`

	V1             *float64              `json:"v1"`
	V2ByFpZygosity map[string]*float64   `json:"v2_by_fp_zygosity"`
	Classes        map[string]countsJSON `json:"classes"`
	Metrics        map[string]*float64   `json:"metrics"`

	Sweep         []cutoffJSON `json:"sweep,omitzero"`
	BestThreshold *float64     `json:"best_threshold,omitempty"`

	Unassessed talliesJSON `json:"unassessed"`
	Departures talliesJSON `json:"departures"`
	Warnings   talliesJSON `json:"warnings"`
	Shadow     *shadowJSON `json:"shadow,omitempty"`
	MadeBy     *madeByJSON `json:"made_by"`
}

type countsJSON struct {
	TP uint32 `json:"tp"`
	FN uint32 `json:"fn"`
	FP uint32 `json:"fp"`
}

type cutoffJSON struct {
	Threshold     float64               `json:"threshold"`
	Calls         uint32                `json:"calls"`
	Score         *float64              `json:"score"`
	NoScoreReason string                `json:"no_score_reason,omitempty"`
	V1            *float64              `json:"v1"`
	Classes       map[string]countsJSON `json:"classes"`
}

// talliesJSON holds counts by input and then by reason.
type talliesJSON map[string]map[string]uint32

type shadowJSON struct {
	Differences uint32   `json:"differences"`
	Examples    []string `json:"examples"`
}

type madeByJSON struct {
	Engine             string `json:"engine"`
	ProductVersion     string `json:"product_version"`
	Rules              string `json:"rules"`
	FpZygosity         string `json:"fp_zygosity"`
	OvercallStrict     bool   `json:"overcall_strict"`
	ConfidentIntervals string `json:"confident_intervals,omitempty"`
}

func printJSON(out io.Writer, c callsets.Callset) error {
	return newEncoder(out).Encode(newResultJSON(c))
}

func newEncoder(out io.Writer) *json.Encoder {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder
}

func newResultJSON(c callsets.Callset) resultJSON {
	r := c.Result
	line := resultJSON{
		Query: c.Query, Name: r.GetLabel(),
		Unassessed: byInput(r.GetUnassessed()), Departures: byInput(r.GetDepartures()), Warnings: byInput(r.GetWarnings()),
	}
	if r.GetRound() != nil {
		version, source := roundWords(r.GetRound())
		line.Version, line.VersionSource = &version, &source
	}
	if why := r.GetNoScore(); why != nil {
		line.NoScoreReason, line.NoScoreMessage, line.Retryable = &why.Reason, why.GetMessage(), &why.Retryable
	} else {
		line.Score = new(r.GetScore())
	}
	if c.Compared() {
		line.addCounts(r)
	}
	if sweep := r.GetSweep(); sweep != nil {
		line.Sweep, line.BestThreshold = newCutoffsJSON(sweep), sweep.BestThreshold
	}
	if r.GetRound().GetVersion() == pb.ScoringVersion_SCORING_VERSION_V2 {
		line.V2ByFpZygosity = map[string]*float64{"call": nil, "het": nil}
		if v2 := r.GetV2(); v2 != nil {
			line.V2ByFpZygosity = map[string]*float64{"call": &v2.ScoreCall, "het": &v2.ScoreHet}
		}
	}
	if s := r.GetShadow(); s != nil {
		line.Shadow = &shadowJSON{s.GetDifferences(), append([]string{}, s.GetExamples()...)}
	}
	if p := r.GetProvenance(); p != nil {
		line.MadeBy = newMadeByJSON(p)
	}
	return line
}

func newMadeByJSON(p *pb.Provenance) *madeByJSON {
	return &madeByJSON{
		p.GetEngine(), p.GetProductVersion(), callsets.RulesWord(p.GetRules()), zygosityWord(p.GetFpZygosity()),
		p.GetOvercallStrict(), p.GetConfidentIntervals(),
	}
}

func (line *resultJSON) addCounts(r *pb.Result) {
	line.Classes, line.Metrics = newClassesJSON(r.GetClasses()), map[string]*float64{}
	for name, value := range r.GetMetrics() {
		line.Metrics[name] = finite(value)
	}
	if v1 := r.GetV1(); v1 != nil {
		line.V1 = finite(v1.GetScore())
	}
}

func newClassesJSON(classes []*pb.ClassCounts) map[string]countsJSON {
	byName := map[string]countsJSON{}
	for _, c := range classes {
		byName[c.GetName()] = countsJSON{c.GetTp(), c.GetFn(), c.GetFp()}
	}
	return byName
}

func newCutoffsJSON(sweep *pb.Sweep) []cutoffJSON {
	cutoffs := []cutoffJSON{}
	for _, c := range sweep.GetCutoffs() {
		cutoff := cutoffJSON{
			Threshold: c.GetThreshold(), Calls: c.GetCalls(), NoScoreReason: c.GetNoScore().GetReason(), V1: c.V1, Classes: newClassesJSON(c.GetClasses()),
		}
		if c.GetNoScore() == nil {
			cutoff.Score = new(c.GetScore())
		}
		cutoffs = append(cutoffs, cutoff)
	}
	return cutoffs
}

// finite gives null for what JSON cannot hold. Real hap.py may print a ratio as inf.
func finite(value float64) *float64 {
	if math.IsInf(value, 0) || math.IsNaN(value) {
		return nil
	}
	return &value
}

func byInput(tallies []*pb.Tally) talliesJSON {
	counts := talliesJSON{}
	for _, t := range tallies {
		if counts[t.GetInput()] == nil {
			counts[t.GetInput()] = map[string]uint32{}
		}
		counts[t.GetInput()][t.GetReason()] = t.GetCount()
	}
	return counts
}

func zygosityWord(rule pb.FpZygosity) string {
	return strings.ToLower(strings.TrimPrefix(rule.String(), "FP_ZYGOSITY_"))
}
