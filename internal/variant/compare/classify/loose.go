package classify

import "github.com/truthscore/truthscore/internal/variant/ga4gh"

// DefaultLooseDistance is hap.py's default --lose-match-distance.
const DefaultLooseDistance = 30

// markLooseMatches marks the errors that have an assessed line of the other side
// nearby (Ga4ghLooseMatchFilter). vcfeval streams lines through a buffer and tries
// one neighbour as a line enters and one as it leaves, so around a long deletion a
// near one can be missed.
func markLooseMatches(lines []ga4gh.Line, distance int32) {
	truth := neighbours{lines: lines, distance: distance, side: func(l *ga4gh.Line) *ga4gh.Side { return &l.Truth }}
	query := neighbours{lines: lines, distance: distance, side: func(l *ga4gh.Line) *ga4gh.Side { return &l.Query }}
	left := 0
	leave := func() {
		l := &lines[left]
		truth.forgetBefore(l.Pos)
		query.forgetBefore(l.Pos)
		if isUnexplained(&l.Query) && truth.oldestStartsNear(l) {
			l.Query.Match = ga4gh.LooseMatch
		}
		if isUnexplained(&l.Truth) && query.oldestStartsNear(l) {
			l.Truth.Match = ga4gh.LooseMatch
		}
		left++
	}
	for i := range lines {
		l := &lines[i]
		for left < i && lines[left].End() < l.Pos-distance {
			leave()
		}
		if isUnexplained(&l.Query) && truth.latestEndsNear(l) {
			l.Query.Match = ga4gh.LooseMatch
		}
		if isUnexplained(&l.Truth) && query.latestEndsNear(l) {
			l.Truth.Match = ga4gh.LooseMatch
		}
		truth.enter(i, &l.Truth)
		query.enter(i, &l.Query)
	}
	for left < len(lines) {
		leave()
	}
}

func isUnexplained(s *ga4gh.Side) bool {
	return s.Match == ga4gh.NoMatch && s.Decision.Assessed()
}

// neighbours are the lines from oldest up to past on which one side is assessed.
// The first and the last of them are such lines, unless there are none.
type neighbours struct {
	lines        []ga4gh.Line
	side         func(*ga4gh.Line) *ga4gh.Side
	oldest, past int
	distance     int32
}

func (n *neighbours) enter(index int, side *ga4gh.Side) {
	if side.Decision.Assessed() {
		if n.oldest == n.past {
			n.oldest = index
		}
		n.past = index + 1
	}
}

func (n *neighbours) forgetBefore(pos int32) {
	for n.oldest < n.past && (n.lines[n.oldest].End() <= pos || !n.side(&n.lines[n.oldest]).Decision.Assessed()) {
		n.oldest++
	}
}

func (n *neighbours) oldestStartsNear(l *ga4gh.Line) bool {
	return n.oldest < n.past && n.lines[n.oldest].Pos-n.distance < l.End()
}

func (n *neighbours) latestEndsNear(l *ga4gh.Line) bool {
	return n.oldest < n.past && l.Pos < n.lines[n.past-1].End()+n.distance
}
