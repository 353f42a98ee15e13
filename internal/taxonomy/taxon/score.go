package taxon

import (
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/parallel"
	"github.com/truthscore/truthscore/internal/taxonomy/intmap"
)

// Result is the outcome of one job.
type Result struct {
	// Reads counts all rows, and Kept those whose truth is a taxon.
	Reads, Kept uint64
	// Taxa are the true taxa, in byte order.
	Taxa []string
	// EqualAbundances tells that every true taxon has as many reads as any other,
	// which makes R2 0 even for a perfect annotator.
	EqualAbundances bool
	// Annotators are the tools by lower-cased name, then Consensus, then Samovar.
	Annotators []Scores
}

// Scores is how one annotator did. If no read has a truth, Reads counts all rows,
// Taxa counts the taxa called, and the fields below them are empty.
type Scores struct {
	Name    string
	Reads   uint64
	Taxa    int
	Metrics *Metrics
	// Purity has one entry for each true taxon, in byte order.
	Purity []Purity
	// Confusion is sorted by truth and then by call.
	Confusion []Cell
}

// Cell counts the reads of one true taxon that got one collapsed call: a true
// taxon, Unclassified or Other.
type Cell struct {
	Truth, Call string
	Reads       uint64
}

// Purity tells how well the calls on one true taxon agree, on whatever name.
type Purity struct {
	Truth string
	// Majority is the taxon called most often on its reads, the first in byte
	// order among equals, or Unclassified if no taxon was called.
	Majority string
	// Reads counts the reads of Truth, MajorityReads those of them called
	// Majority, and CalledMajority all kept reads called Majority.
	Reads, MajorityReads, CalledMajority uint64
	Recall, Precision, F1                float64
}

// Score computes every annotator's scores, with or without the confusion counts. The
// codes must come from book, and no one may still be coding with it.
func (c *Counts) Score(book *Codebook, withConfusion bool) Result {
	truths := newTruths(c.pairs[0], book.labels)
	result := Result{Reads: truths.kept + truths.dropped, Kept: truths.kept, Taxa: truths.taxa}
	result.EqualAbundances = truths.kept > 0 && slices.Min(truths.reads) == slices.Max(truths.reads)
	result.Annotators = make([]Scores, len(c.names))
	_ = parallel.Each(len(c.names), func(i int) error {
		if truths.kept == 0 {
			result.Annotators[i] = Scores{Name: c.names[i], Reads: result.Reads, Taxa: taxaCalled(c.pairs[i])}
			return nil
		}
		if result.Annotators[i] = truths.score(c.names[i], c.pairs[i]); withConfusion {
			result.Annotators[i].Confusion = truths.confusion(c.pairs[i])
		}
		return nil
	})
	slices.SortStableFunc(result.Annotators, func(a, b Scores) int { return compareAnnotators(a.Name, b.Name) })
	return result
}

// truths is the true side of a tally, which all annotators share.
type truths struct {
	labels        []string     // by Code.index
	taxa          []string     // in byte order, which fixes the order of every sum
	reads         []uint64     // by place in taxa
	place         map[Code]int // in taxa
	kept, dropped uint64
}

func newTruths(pairs *intmap.Map, labels []string) *truths {
	t := &truths{labels: labels, place: map[Code]int{}}
	reads := map[Code]uint64{}
	var codes []Code
	for key, n := range pairs.All() {
		truth, _ := unpair(key)
		if !truth.isTaxon() {
			t.dropped += n
			continue
		}
		if reads[truth] == 0 {
			codes = append(codes, truth)
		}
		reads[truth] += n
		t.kept += n
	}
	slices.SortFunc(codes, func(a, b Code) int { return strings.Compare(t.label(a), t.label(b)) })
	for i, code := range codes {
		t.place[code] = i
		t.taxa, t.reads = append(t.taxa, t.label(code)), append(t.reads, reads[code])
	}
	return t
}

func (t *truths) label(code Code) string { return t.labels[code.index()] }

// taxaCalled counts the distinct taxa that an annotator called.
func taxaCalled(pairs *intmap.Map) int {
	called := map[Code]bool{}
	for key := range pairs.All() {
		if _, call := unpair(key); call.isTaxon() {
			called[call] = true
		}
	}
	return len(called)
}

func (t *truths) score(name string, pairs *intmap.Map) Scores {
	size := len(t.taxa)
	m := margins{truth: t.reads, called: make([]uint64, size), hits: make([]uint64, size), total: t.kept}
	majority, majorityReads := make([]Code, size), make([]uint64, size)
	called := make([]uint64, len(t.labels))

	for key, n := range pairs.All() {
		truth, call := unpair(key)
		if !truth.isTaxon() {
			continue
		}
		row := t.place[truth]
		called[call.index()] += n
		if call.isTaxon() && (n > majorityReads[row] || n == majorityReads[row] && t.label(call) < t.label(majority[row])) {
			majority[row], majorityReads[row] = call, n
		}
		switch column, isTrue := t.place[call]; {
		case isTrue:
			m.called[column] += n
		case call == 0:
			m.anyUnclassified = true
		default:
			m.anyOther = true
		}
		if call == truth {
			m.hits[row] = n
		}
	}

	purity := make([]Purity, size)
	for row, taxon := range t.taxa {
		p := Purity{Truth: taxon, Majority: t.label(majority[row]), Reads: t.reads[row], MajorityReads: majorityReads[row]}
		if p.MajorityReads > 0 {
			p.CalledMajority = called[majority[row].index()]
		}
		p.Precision, p.Recall, p.F1 = precisionRecallF1(p.MajorityReads, p.CalledMajority, p.Reads)
		purity[row] = p
	}
	return Scores{Name: name, Reads: t.kept, Taxa: size, Metrics: m.metrics(purity), Purity: purity}
}

func (t *truths) confusion(pairs *intmap.Map) (cells []Cell) {
	rows, other := make([][]Cell, len(t.taxa)), make([]uint64, len(t.taxa))
	for key, n := range pairs.All() {
		truth, call := unpair(key)
		if !truth.isTaxon() {
			continue
		}
		row := t.place[truth]
		if _, isTrue := t.place[call]; isTrue || call == 0 {
			rows[row] = append(rows[row], Cell{t.taxa[row], t.label(call), n})
		} else {
			other[row] += n
		}
	}
	for row, own := range rows {
		if other[row] > 0 {
			own = append(own, Cell{t.taxa[row], Other, other[row]})
		}
		slices.SortFunc(own, func(a, b Cell) int { return strings.Compare(a.Call, b.Call) })
		cells = append(cells, own...)
	}
	return cells
}
