package minos

import "math"

// Go may fuse a multiplication with the addition that follows, and math.Exp and
// math.Pow differ between processors. Scores use these instead, which round once
// and correctly, as the C library behind validators' Python all but always does.

// times returns a product that is rounded before it is added to anything.
func times(a, b float64) float64 { return float64(a * b) }

// wide is a number with twice the precision of a float64: the sum of its nearest
// float64 and the remainder. This is known as double-double arithmetic. math/big
// gives the same scores, but is too slow for a bootstrap's thousand of them.
type wide struct{ nearest, rest float64 }

// exactSum loses nothing of a + b (Knuth's TwoSum).
func exactSum(a, b float64) wide {
	sum := a + b
	fromB := sum - a
	return wide{sum, (a - (sum - fromB)) + (b - fromB)}
}

func (w wide) plus(x float64) wide {
	sum := exactSum(w.nearest, x)
	return exactSum(sum.nearest, sum.rest+w.rest)
}

func (w wide) times(other wide) wide {
	product := times(w.nearest, other.nearest)
	lost := math.FMA(w.nearest, other.nearest, -product)
	return exactSum(product, math.FMA(w.rest, other.nearest, math.FMA(w.nearest, other.rest, lost)))
}

func (w wide) over(x float64) wide {
	quotient := w.nearest / x
	return exactSum(quotient, (math.FMA(-quotient, x, w.nearest)+w.rest)/x)
}

func cube(x float64) float64 {
	w := wide{nearest: x}
	return w.times(w).times(w).nearest
}

// decay returns e to the power of -x, for x that is not negative.
func decay(x float64) float64 {
	const underflow, terms = 746, 20
	switch {
	case math.IsNaN(x):
		return x
	case x > underflow:
		return 0
	}
	// Whole powers of two are taken out, so that the Taylor series of the rest is short.
	ln2 := wide{math.Ln2, 2.3190468138462996e-17}
	halvings := math.Round(x / math.Ln2)
	small, sum := ln2.times(wide{nearest: halvings}).plus(-x), wide{nearest: 1}
	for n := terms; n > 0; n-- {
		sum = sum.times(small.over(float64(n))).plus(1)
	}
	return math.Ldexp(sum.nearest, -int(halvings))
}
