package callsets

import (
	"cmp"
	"fmt"
	"html/template"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/truthscore/truthscore/internal/report/prose"
	"github.com/truthscore/truthscore/internal/variant/ranking"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// Tournament is a ranking of configs over several rounds.
type Tournament struct {
	// Rounds are their names.
	Rounds []string
	// Callsets are those of all rounds. There is at least one.
	Callsets []Callset
	Ranking  *pb.Ranking
}

// Title returns "3 configs on 4 rounds".
func (t *Tournament) Title() string {
	return prose.Counted(len(t.Ranking.GetStandings()), "config", "configs") + " on " + prose.Counted(len(t.Rounds), "round", "rounds")
}

// ByRound returns a config's scores, with nil for a round in which it has no callset.
func (t *Tournament) ByRound(s *pb.Standing) []*pb.RoundScore {
	scores := make([]*pb.RoundScore, len(t.Rounds))
	for _, score := range s.GetScores() {
		if round := int(score.GetRoundIndex()); round < len(scores) {
			scores[round] = score
		}
	}
	return scores
}

// configRow is a config's standing, in words.
type configRow struct {
	Config, Rank, Mean, SD, Wins, Rounds, Behind, Interval, Remark string

	Gap    *pb.Gap
	Curve  Curve
	Scores []scoreCell
}

type scoreCell struct {
	Text string
	Won  bool
}

func (t *Tournament) rows() (rows []configRow) {
	best := make([]float64, len(t.Rounds))
	for _, s := range t.Ranking.GetStandings() {
		for round, score := range t.ByRound(s) {
			best[round] = max(best[round], score.GetScore())
		}
	}
	for place, s := range t.Ranking.GetStandings() {
		row := configRow{
			Config: s.GetConfig(), Rank: strconv.Itoa(place + 1), Mean: optionalScore(s.Mean), SD: optionalScore(s.Sd), Wins: fmt.Sprint(s.GetWins()),
			Behind: GapPoints(s.GetGap()), Interval: GapInterval(s.GetGap()), Gap: s.GetGap(), Curve: meanCurve(s),
		}
		scored := 0
		for round, score := range t.ByRound(s) {
			cell := scoreCell{Text: cmp.Or(score.GetNoScoreReason(), "missing")}
			if score != nil && score.Score != nil {
				scored++
				cell = scoreCell{scoreText(score.GetScore()), best[round]-score.GetScore() <= ranking.TieTolerance}
			}
			row.Scores = append(row.Scores, cell)
		}
		row.Rounds, row.Remark = fmt.Sprintf("%d of %d", scored, len(t.Rounds)), t.remark(s.GetGap())
		if scored == 0 {
			row.Rank = "-"
		}
		rows = append(rows, row)
	}
	return rows
}

func optionalScore(score *float64) string {
	if score == nil {
		return scoreText(math.NaN())
	}
	return scoreText(*score)
}

// remark also tells when a gap is on fewer rounds than all, and so need not be the
// difference of the means.
func (t *Tournament) remark(gap *pb.Gap) string {
	var remarks []string
	if gap.GetWithinNoise() {
		remarks = append(remarks, withinNoise)
	}
	if gap != nil && int(gap.GetRounds()) < len(t.Rounds) {
		remarks = append(remarks, "compared on "+prose.Counted(gap.GetRounds(), "round", "rounds"))
	}
	return strings.Join(remarks, ", ")
}

// StandingsTable lays the ranking out in plain text, which holds the user's names.
func (t *Tournament) StandingsTable() []string {
	table := [][]string{{"rank", "config", "mean", "sd", "wins", "rounds", "behind", "95% interval", "best cut-off", "mean there", ""}}
	for _, r := range t.rows() {
		var threshold, score string
		if r.Curve.Field != "" {
			threshold, score = r.Curve.BestThreshold(), r.Curve.BestScore()
		}
		table = append(table, []string{r.Rank, r.Config, r.Mean, r.SD, r.Wins, r.Rounds, r.Behind, r.Interval, threshold, score, r.Remark})
	}
	return aligned(table)
}

// ScoresTable lays out each config's score in each round.
func (t *Tournament) ScoresTable() []string {
	table := [][]string{append([]string{"round"}, t.Rounds...)}
	for _, r := range t.rows() {
		cells := []string{r.Config}
		for _, cell := range r.Scores {
			cells = append(cells, cell.Text)
		}
		table = append(table, cells)
	}
	return aligned(table)
}

// tournamentPage is what the template shows.
type tournamentPage struct {
	*Tournament
	Style           template.CSS
	Settings        []Setting
	Version         string
	Rows            []configRow
	Verdicts, Notes []string
	Sweep           *sweepFigure
	// low and high are the ends of the axis that the gaps are drawn on.
	low, high float64
}

// Left returns where a gap of so many points lies on the axis, in percent.
func (p *tournamentPage) Left(points float64) string {
	return strconv.FormatFloat(100*(points-p.low)/(p.high-p.low), 'f', 1, 64)
}

// WriteHTML writes a page that needs no other file and runs no script.
func (t *Tournament) WriteHTML(w io.Writer, version string, settings []Setting) error {
	p := &tournamentPage{
		Tournament: t, Style: template.CSS(pageStyle), Settings: settings, Version: version, Rows: t.rows(),
		Verdicts: Verdicts(t.Ranking, t.Callsets[0].Result), Notes: SharedNotes(t.Callsets), high: negligible,
	}
	var curves []Curve
	for _, row := range p.Rows {
		p.low, p.high = min(p.low, row.Gap.GetLow()), max(p.high, row.Gap.GetHigh())
		curves = append(curves, row.Curve)
	}
	p.Sweep = drawSweeps(curves, "Mean "+version+" score")
	return writePage(w, "tournament.html", p)
}
