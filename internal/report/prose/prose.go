// Package prose spells numbers for the sentences of every report.
package prose

import "github.com/dustin/go-humanize"

// Count is a type that reports hold whole numbers in.
type Count interface {
	int | int64 | uint32 | uint64 | float64
}

// Grouped returns "1,200".
func Grouped[N Count](n N) string { return humanize.Comma(int64(n)) }

// Counted returns "1 miss" or "1,200 misses".
func Counted[N Count](n N, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return Grouped(n) + " " + many
}
