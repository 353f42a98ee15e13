package classify

import (
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// superlocusSize returns how many lines at the front are adjacent and share a BS.
// Any other line ends a superlocus, even if the same BS follows it.
func superlocusSize(lines []ga4gh.Line) int {
	size := 1
	for size < len(lines) && lines[size].Superlocus == lines[0].Superlocus && lines[0].Superlocus != 0 {
		size++
	}
	return size
}

// finishSuperlocus gives each truth variant that was matched on another line the
// superlocus's filters and lowest quality, and notes whether the superlocus is
// wholly confident (BlockQuantify.cpp).
func finishSuperlocus(lines []ga4gh.Line) {
	var filters []string
	var lowest ga4gh.Side
	confident := 0
	for i := range lines {
		l := &lines[i]
		if l.Filter != "" && len(lines) > 1 {
			filters = slices.AppendSeq(filters, strings.SplitSeq(l.Filter, ";"))
		}
		if l.Query.Decision == ga4gh.TP && (!lowest.HasQual || l.Query.Qual < lowest.Qual) {
			lowest = l.Query
		}
		if l.Region == ga4gh.Confident {
			confident++
		}
	}
	inherited := ""
	if filters != nil {
		slices.Sort(filters)
		inherited = strings.Join(slices.Compact(filters), ";")
	}
	for i := range lines {
		l := &lines[i]
		if confident == len(lines) {
			l.Region |= ga4gh.Contained
		} else if confident > 0 {
			l.Region |= ga4gh.Boundary
		}
		switch {
		case l.Truth.Decision != ga4gh.TP:
		case l.Query.Decision == ga4gh.TP:
			l.Truth.Qual, l.Truth.HasQual = l.Query.Qual, true
		default:
			l.Truth.Qual, l.Truth.HasQual = lowest.Qual, lowest.HasQual
			if l.Query.Type == ga4gh.NoCallType {
				l.Filter = inherited
			}
		}
	}
}
