package minos

import (
	"math"
	"math/big"
)

// Go may fuse a multiplication with the addition that follows, and math.Exp and
// math.Pow differ between processors. Scores use these instead, which round once
// and correctly, as the C library behind validators' Python all but always does.

// precision leaves some 60 bits to spare over a float64 after exp's squarings.
const precision = 128

// times returns a product that is rounded before it is added to anything.
func times(a, b float64) float64 { return float64(a * b) }

func wide(x float64) *big.Float { return new(big.Float).SetPrec(precision).SetFloat64(x) }

func cube(x float64) float64 {
	result := wide(x)
	cubed, _ := result.Mul(result, result).Mul(result, wide(x)).Float64()
	return cubed
}

// decay returns e to the power of -x, for x that is not negative.
func decay(x float64) float64 {
	const underflow, terms = 746, 14
	switch {
	case math.IsNaN(x):
		return x
	case x > underflow:
		return 0
	}
	// Halve x until the Taylor series is short, then square the sum as often.
	_, exponent := math.Frexp(x)
	halvings := max(0, exponent+6)
	small, sum, one := wide(math.Ldexp(-x, -halvings)), wide(1), wide(1)
	for n := terms; n > 0; n-- {
		sum.Mul(sum, small).Quo(sum, wide(float64(n))).Add(sum, one)
	}
	for range halvings {
		sum.Mul(sum, sum)
	}
	result, _ := sum.Float64()
	return result
}
