package compare

import (
	"math"
	"strconv"
	"strings"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/vcf"
)

// ParseScore reads the field that hap.py's --roc names: QUAL, INFO.key, FORMAT.key, or a
// bare key, which vcfeval looks up in FORMAT, and xcmp in INFO first.
func ParseScore(name string, engine Engine) (vcf.Field, error) {
	end := strings.IndexAny(name, ".=/")
	switch {
	case name == "QUAL":
		return vcf.Field{Column: vcf.Qual}, nil
	case end < 0 && engine == XCmp:
		return vcf.Field{Column: vcf.InfoOrFormat, Key: name}, nil
	case end < 0:
		return vcf.Field{Column: vcf.Format, Key: name}, nil
	}
	field, err := vcf.ParseField(name[:end] + "/" + name[end+1:])
	if err != nil {
		return field, fault.New(fault.InvalidRequest, "--roc takes QUAL, INFO.key, FORMAT.key or a key, not %.60q", name)
	}
	return field, nil
}

// setScores puts each record's score in its Qual, or NaN if it has none. In records that
// will be rewritten, an Integer of FORMAT that is given as "." becomes 0 (BCFHelpers.cpp).
func setScores(records []vcf.Record, scores *vcf.Values, rewritten bool) {
	for i := range records {
		records[i].Qual = float32(math.NaN())
		if score, found := scores.At(records[i].Line); found {
			records[i].Qual = float32(score)
		} else if rewritten && scores.IsMissingInteger(records[i].Line) {
			records[i].Qual = 0
		}
	}
}

// sixDigits returns a score after htslib has written it, with six significant digits.
func sixDigits(score float32) float32 {
	number := float64(score)
	if score == 0 {
		return 0 // This drops the sign of -0.
	}
	if math.Abs(number) < 1e4 && score == float32(math.Round(number*100)/100) {
		return score // Most scores have no more digits, and formatting is slow.
	}
	if size := math.Abs(number); size >= 1e-4 && size <= 999999 {
		number = math.Nextafter(number, 2*number) // In this range htslib's kputd rounds a tie away from zero.
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'g', 6, 64), 32)
	return float32(rounded)
}
