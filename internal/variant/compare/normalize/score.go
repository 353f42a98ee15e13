package normalize

import (
	"math"

	"github.com/truthscore/truthscore/internal/format/vcf"
)

// A record's score travels in its Qual, which is NaN if it has none.

func isMissing(score float32) bool { return math.IsNaN(float64(score)) }

func (c Contig) scoreIsDepth() bool { return c.Score == vcf.Field{Column: vcf.Format, Key: "DP"} }

// mergedScore returns the score of two calls that become one record
// (VariantLocationAggregator.cpp).
func (c Contig) mergedScore(earlier, later float32) float32 {
	switch {
	case c.Score.Column == vcf.Qual && isMissing(later):
		return later // hap.py compares with NaN here, and so loses the earlier QUAL.
	case c.Score.Column == vcf.Qual, c.scoreIsDepth():
		if isMissing(earlier) || later > earlier {
			return later
		}
	case c.Score.Column != vcf.Format && isMissing(earlier):
		return later
	}
	return earlier
}

// writtenScore turns a missing or negative QUAL into 0, and gives every record a DP
// (VariantWriter.cpp).
func (c Contig) writtenScore(score float32) float32 {
	if c.Score.Column == vcf.Qual && (isMissing(score) || score < 0) || c.scoreIsDepth() && isMissing(score) {
		return 0
	}
	return score
}
