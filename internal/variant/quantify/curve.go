package quantify

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/truthscore/truthscore/internal/variant/ga4gh"
	"github.com/truthscore/truthscore/internal/variant/libstdcxx"
)

// sortsPerTurn is how often hap.py sorts a group's entries for each subtype: once for
// each of three zygosities, and then for the rows that it keeps.
const sortsPerTurn = 4

// ranking is the entries of one type in one subset, by score (Roc.cpp).
//
// A row of a curve drops only the first of the entries that tie at its score, and
// hap.py shuffles the ties by sorting the same array up to 40 times. What std::sort
// does depends on the keys alone, and they stay as they are after the first sort. So
// every later sort is the same permutation, which is found once and then followed
// only for the few entries that start a row.
type ranking struct {
	// kinds is in the order after the first sort.
	kinds []kind
	// moves has the key at each place, and where a later sort takes that place's entry from.
	moves []libstdcxx.Item
}

func (r *ranking) rank(m *members, t ga4gh.Type, f filter, count int) {
	r.moves, r.kinds = slices.Grow(r.moves[:0], count), slices.Grow(r.kinds[:0], count)
	for p, run := range m.entries() {
		for i := run.Start; i < run.End; i++ {
			k, score := p.kinds[i], p.scores[i]
			if k.variantType() != t {
				continue
			}
			key := keyOf(score)
			if score == 0 {
				key = zeroKeyOf(k, f)
				if math.Signbit(float64(score)) {
					k |= negativeZero
				}
			}
			r.moves = append(r.moves, libstdcxx.Item{Key: key, Value: uint32(k)})
		}
	}
	libstdcxx.Sort(r.moves)
	for i := range r.moves {
		r.kinds = append(r.kinds, kind(r.moves[i].Value))
		r.moves[i].Value = uint32(i)
	}
	libstdcxx.Sort(r.moves)
}

// holdsUnder reports whether the entries have the same keys under another filter, and
// so need not be sorted again. Only a score of 0 can get another key.
func (r *ranking) holdsUnder(f filter) bool {
	for i, move := range r.moves {
		if (move.Key == zeroKey || move.Key == afterZeroKey) && zeroKeyOf(r.kinds[i], f) != move.Key {
			return false
		}
	}
	return true
}

// Keys order scores as numbers do, with room for one between 0 and the next.
const (
	zeroKey      = 1 << 31
	afterZeroKey = zeroKey + 1
)

func keyOf(score float32) uint32 {
	if score < 0 {
		return ^math.Float32bits(score)
	}
	return math.Float32bits(score) + afterZeroKey
}

// zeroKeyOf returns the key of an entry that scores 0. hap.py puts those that no
// threshold changes just after the others.
func zeroKeyOf(k kind, f filter) uint32 {
	if outcome := k.under(f).Outcome; outcome == ga4gh.TruthFN || outcome == ga4gh.Uncounted {
		return afterZeroKey
	}
	return zeroKey
}

func scoreAt(key uint32) float32 {
	if key < zeroKey {
		return math.Float32frombits(^key)
	}
	return math.Float32frombits(max(key, afterZeroKey) - afterZeroKey)
}

// addCurve gives a series its points. hap.py walks its subtype in the given turn.
func (r *ranking) addCurve(series *Series, f filter, s subtype, turn int, delta float64) {
	points := r.walk(series.Totals.All, f, s, turn, delta)
	if points == nil {
		return
	}
	order := scoreTextOrder(points)
	series.Points = inOrder(points, order)
	if series.Type != ga4gh.SNP {
		return
	}
	ti := r.walk(series.Totals.Ti, f, subtype{tag: ga4gh.Transition}, turn+1, delta)
	tv := r.walk(series.Totals.Tv, f, subtype{tag: ga4gh.Transversion}, turn+2, delta)
	parts := make([]Parts, len(points))
	for i := range points {
		parts[i].Ti, ti = tallyAt(ti, points[i].Score)
		parts[i].Tv, tv = tallyAt(tv, points[i].Score)
	}
	series.Parts = inOrder(parts, order)
}

// walk returns a subtype's points by rising score. Its first entry gives one, and so
// does each whose score exceeds the last point's by more than delta.
func (r *ranking) walk(left ga4gh.Tally, f filter, s subtype, turn int, delta float64) (points []Point) {
	if left == (ga4gh.Tally{}) {
		return nil
	}
	var last float64
	for i, k := range r.kinds {
		e := k.under(f)
		if !s.holds(e) {
			continue
		}
		if score := scoreAt(r.moves[i].Key); points == nil || float64(score)-last > delta {
			last = float64(score)
			point, first := Point{Score: score, Tally: left}, r.firstTied(i, f, s, sortsPerTurn*(turn+1))
			if first&negativeZero != 0 && r.moves[i].Key == zeroKey {
				point.Score = -score
			}
			drop(&point.Tally, first.under(f).Outcome)
			points = append(points, point)
		}
		drop(&left, e.Outcome)
	}
	return points
}

// firstTied returns the subtype's first entry, after so many sorts, among those that
// tie with the one at a place.
func (r *ranking) firstTied(place int, f filter, s subtype, sorts int) kind {
	for place > 0 && r.moves[place-1].Key == r.moves[place].Key {
		place--
	}
	for ; ; place++ {
		origin := uint32(place)
		for range sorts - 1 {
			origin = r.moves[origin].Value
		}
		if k := r.kinds[origin]; s.holds(k.under(f)) {
			return k
		}
	}
}

// drop takes an entry below the threshold: a truth becomes a miss, and a call is gone.
func drop(t *ga4gh.Tally, outcome ga4gh.Outcome) {
	t[outcome]--
	if outcome == ga4gh.TruthTP || outcome == ga4gh.TruthFN {
		t[ga4gh.TruthFN]++
	}
}

// tallyAt returns the tally of the point whose score is printed as the given one is, or
// nil. The points are by rising score, and rest is those that a higher one may match.
func tallyAt(points []Point, score float32) (tally *ga4gh.Tally, rest []Point) {
	printed := ga4gh.Millionths(float64(score))
	for len(points) > 0 && ga4gh.Millionths(float64(points[0].Score)) < printed {
		points = points[1:]
	}
	// Comparing bits tells -0.000000 from 0.000000.
	if len(points) > 0 && math.Float64bits(ga4gh.Millionths(float64(points[0].Score))) == math.Float64bits(printed) {
		found := points[0].Tally
		return &found, points
	}
	return nil, points
}

// scoreTextOrder returns the indexes of the points as the texts of their scores sort.
func scoreTextOrder(points []Point) []int {
	texts, order := make([]string, len(points)), make([]int, len(points))
	var text []byte
	for i := range points {
		text = AppendScore(text[:0], points[i].Score)
		texts[i], order[i] = string(text), i
	}
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(texts[a], texts[b]) })
	return order
}

func inOrder[T any](values []T, order []int) []T {
	ordered := make([]T, len(order))
	for i, index := range order {
		ordered[i] = values[index]
	}
	return ordered
}

// AppendScore appends the text of the QQ column: the score with six decimals.
func AppendScore(b []byte, score float32) []byte {
	if math.Signbit(float64(score)) {
		b, score = append(b, '-'), -score
	}
	switch {
	case math.IsInf(float64(score), 0):
		return append(b, "inf"...)
	case score > 1e9:
		return strconv.AppendFloat(b, float64(score), 'f', 6, 64)
	}
	millionths := int64(ga4gh.Millionths(float64(score)))
	b = strconv.AppendInt(b, millionths/1e6, 10)
	point := len(b)
	b = strconv.AppendInt(b, 1e6+millionths%1e6, 10) // the leading 1 keeps the zeros after it
	b[point] = '.'
	return b
}
