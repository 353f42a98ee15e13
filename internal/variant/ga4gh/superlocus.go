package ga4gh

import (
	"iter"
	"slices"
	"strings"
)

// Superloci yields the runs of adjacent lines that share a BS, each with the index of
// its first line. Any other line ends a superlocus, even if the same BS follows it.
func Superloci(lines []Line) iter.Seq2[int, []Line] {
	return func(yield func(int, []Line) bool) {
		for first := 0; first < len(lines); {
			end := first + 1
			for end < len(lines) && lines[end].Superlocus == lines[first].Superlocus && lines[first].Superlocus != 0 {
				end++
			}
			if !yield(first, lines[first:end]) {
				return
			}
			first = end
		}
	}
}

// FinishSuperloci is the last step of every engine. It gives lines what depends on
// the rest of their superlocus: filters, scores and the Contained or Boundary tag
// (BlockQuantify.cpp).
func FinishSuperloci(lines []Line) {
	for _, superlocus := range Superloci(lines) {
		spreadFilters(superlocus)
		spreadScores(superlocus)
		tagConfidence(superlocus)
	}
}

// spreadFilters gives a truth variant that was matched on another line all the
// filters of its superlocus.
func spreadFilters(lines []Line) {
	if len(lines) == 1 {
		return
	}
	var filters []string
	for i := range lines {
		if lines[i].Filtered() {
			filters = slices.AppendSeq(filters, lines[i].Filters())
		}
	}
	if filters == nil {
		return
	}
	slices.Sort(filters)
	inherited := strings.Join(slices.Compact(filters), ";")
	for i := range lines {
		if l := &lines[i]; l.Truth.Decision == TP && l.Query.Type == NoCallType {
			l.Filter = inherited
		}
	}
}

// spreadScores gives a truth TP the score of the query TP on its line, or else the
// lowest of those in its superlocus. A query with no score then takes the last one
// before it, or 0, because hap.py reads all of them into one buffer.
func spreadScores(lines []Line) {
	var lowest, last float32
	hasLowest := false
	for i := range lines {
		if q := &lines[i].Query; q.Decision == TP && q.HasQual && (!hasLowest || q.Qual < lowest) {
			lowest, hasLowest = q.Qual, true
		}
	}
	for i := range lines {
		truth, query := &lines[i].Truth, &lines[i].Query
		switch {
		case truth.Decision != TP:
		case query.Decision == TP && query.HasQual:
			truth.Qual, truth.HasQual = query.Qual, true
		default:
			truth.Qual, truth.HasQual = lowest, hasLowest
		}
		if !query.HasQual {
			query.Qual, query.HasQual = last, true
		}
		last = query.Qual
	}
}

func tagConfidence(lines []Line) {
	confident := 0
	for i := range lines {
		if lines[i].Region&Confident != 0 {
			confident++
		}
	}
	if confident == 0 {
		return
	}
	tag := Boundary
	if confident == len(lines) {
		tag = Contained
	}
	for i := range lines {
		lines[i].Region |= tag
	}
}
