package annotate

import "github.com/truthscore/truthscore/internal/annotated"

// looseDistance is hap.py's default --scmp-distance.
const looseDistance = 30

// markLooseMatches marks the errors that have an assessed line of the other side
// nearby (Ga4ghLooseMatchFilter). vcfeval streams lines through a buffer and tries
// one neighbour as a line enters and one as it leaves, so around a long deletion a
// near one can be missed.
func markLooseMatches(lines []annotated.Line) {
	truth := neighbours{lines: lines, side: func(l *annotated.Line) *annotated.Side { return &l.Truth }}
	query := neighbours{lines: lines, side: func(l *annotated.Line) *annotated.Side { return &l.Query }}
	left := 0
	leave := func() {
		l := &lines[left]
		truth.forgetBefore(l.Pos)
		query.forgetBefore(l.Pos)
		if isUnexplained(&l.Query) && truth.oldestStartsNear(l) {
			l.Query.Match = annotated.LooseMatch
		}
		if isUnexplained(&l.Truth) && query.oldestStartsNear(l) {
			l.Truth.Match = annotated.LooseMatch
		}
		left++
	}
	for i := range lines {
		l := &lines[i]
		for left < i && lines[left].End() < l.Pos-looseDistance {
			leave()
		}
		if isUnexplained(&l.Query) && truth.latestEndsNear(l) {
			l.Query.Match = annotated.LooseMatch
		}
		if isUnexplained(&l.Truth) && query.latestEndsNear(l) {
			l.Truth.Match = annotated.LooseMatch
		}
		truth.enter(i, &l.Truth)
		query.enter(i, &l.Query)
	}
	for left < len(lines) {
		leave()
	}
}

func isUnexplained(s *annotated.Side) bool {
	return s.Match == annotated.NoMatch && s.Decision.Assessed()
}

// neighbours are the lines from oldest up to past on which one side is assessed.
// The first and the last of them are such lines, unless there are none.
type neighbours struct {
	lines        []annotated.Line
	side         func(*annotated.Line) *annotated.Side
	oldest, past int
}

func (n *neighbours) enter(index int, side *annotated.Side) {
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

func (n *neighbours) oldestStartsNear(l *annotated.Line) bool {
	return n.oldest < n.past && n.lines[n.oldest].Pos-looseDistance < l.End()
}

func (n *neighbours) latestEndsNear(l *annotated.Line) bool {
	return n.oldest < n.past && l.Pos < n.lines[n.past-1].End()+looseDistance
}
