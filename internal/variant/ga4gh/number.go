package ga4gh

import (
	"math"
	"strconv"
)

// Millionths returns x rounded to six decimals as printf rounds it, times a million.
func Millionths(x float64) float64 {
	scaled := float64(x * 1e6) // the conversion keeps it apart from the subtraction below
	rounded := math.RoundToEven(scaled)
	if math.Abs(scaled-rounded) == 0.5 {
		// The product may itself have been rounded onto the tie.
		if excess := math.FMA(x, 1e6, -scaled); excess != 0 {
			return scaled + math.Copysign(0.5, excess)
		}
	}
	return rounded
}

// AsPrinted returns a metric as hap.py's tables have it: rounded to six decimals
// and read back by pandas 0.24, which divides the digits in two steps and so gives
// 0.5217390000000001 for 0.521739.
func AsPrinted(fraction float64) float64 { return Millionths(fraction) / 100 / 10000 }

// AppendFloat appends a finite metric or ratio as Python prints it.
func AppendFloat(b []byte, x float64) []byte {
	switch {
	case x == math.Trunc(x):
		return append(strconv.AppendInt(b, int64(x), 10), ".0"...)
	case math.Abs(x) < 1e-4:
		return strconv.AppendFloat(b, x, 'e', -1, 64)
	default:
		return strconv.AppendFloat(b, x, 'f', -1, 64)
	}
}
