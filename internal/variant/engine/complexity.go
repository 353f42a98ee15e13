package engine

import (
	"context"
	"sync"
	"time"

	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/minos"
)

// patience is how long a comparison runs even if it is certain to get no score, since
// its classes and metrics are still worth having. A round's callset takes 1% of that.
const patience = 5 * time.Second

// complexityWatch ends a comparison that is both slow and certain to be too complex.
type complexityWatch struct {
	// confident is nil if everything is assessed.
	confident map[string][]bed.Interval
	// truthRecords is no less than the number that can be assessed.
	truthRecords int

	mu      sync.Mutex
	leftOut int
	certain chan struct{}
}

func newComplexityWatch(b *benchmark) *complexityWatch {
	return &complexityWatch{confident: b.Confident, truthRecords: b.truthRecords, certain: make(chan struct{})}
}

// add takes a truth record that the search has given up on.
func (w *complexityWatch) add(contig string, r *vcf.Record) {
	// Only a round's one interval is looked at. With more, the comparison runs to its end.
	if own := w.confident[contig]; w.confident != nil && (len(own) != 1 || r.Pos <= own[0].Start || r.RefEnd() >= own[0].End) {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.leftOut++
	if minos.IsTooComplex(w.leftOut, w.truthRecords) && !minos.IsTooComplex(w.leftOut-1, w.truthRecords) {
		close(w.certain)
	}
}

// wait returns the fault once it is certain and patience has run out, or nil once ctx ends.
func (w *complexityWatch) wait(ctx context.Context) error {
	outOfPatience := time.After(patience)
	select {
	case <-w.certain:
	case <-ctx.Done():
		return nil
	}
	select {
	case <-outOfPatience:
	case <-ctx.Done():
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return minos.TooComplexFault(w.leftOut, w.truthRecords)
}
