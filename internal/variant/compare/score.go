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
			records[i].Qual = sixDigits(score)
		} else if rewritten && scores.IsMissingInteger(records[i].Line) {
			records[i].Qual = 0
		}
	}
}

// sixDigits returns a number after htslib has read it as a 32-bit float and written it
// with six significant digits.
func sixDigits(number float64) float32 {
	if math.Abs(number) < 1e4 && number == math.Round(number*100)/100 {
		return float32(number) // Most scores have no more digits, and formatting is slow.
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(float64(float32(number)), 'g', 6, 64), 32)
	return float32(rounded)
}
