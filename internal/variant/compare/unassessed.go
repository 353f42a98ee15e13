package compare

import (
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// AddNotConfident counts each side's records that lie outside the confident regions.
func (n Notes) AddNotConfident(lines []ga4gh.Line) {
	isOutside := func(s *ga4gh.Side) bool { return s.Decision == ga4gh.NotConfident && s.GT.Highest() != vcf.Missing }
	truth, query := 0, 0
	for i := range lines {
		if isOutside(&lines[i].Truth) {
			truth++
		}
		if isOutside(&lines[i].Query) {
			query++
		}
	}
	n.Add(Unassessed, TruthInput, "not_confident", truth)
	n.Add(Unassessed, QueryInput, "not_confident", query)
}
