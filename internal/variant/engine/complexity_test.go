package engine

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/vcf"
)

func TestAComparisonIsStoppedOnlyWhenItIsSlowAndCertainToBeTooComplex(t *testing.T) {
	for name, test := range map[string]struct {
		inside, outside int
		takes           time.Duration
		stopped         bool
	}{
		"slow and certain":   {41, 0, time.Minute, true},
		"quick":              {41, 0, patience / 2, false},
		"not over 2%":        {40, 0, time.Minute, false},
		"outside the region": {40, 100, time.Minute, false},
	} {
		synctest.Test(t, func(t *testing.T) {
			b := &benchmark{truthRecords: 2000}
			b.Confident = map[string][]bed.Interval{"1": {{Start: 100, End: 200}}}
			watch, start := newComplexityWatch(b), time.Now()
			for pos, count := range map[int32]int{150: test.inside, 250: test.outside} {
				for range count {
					watch.add("1", &vcf.Record{Pos: pos, Ref: "A"})
				}
			}
			ctx, cancel := context.WithTimeout(t.Context(), test.takes)
			defer cancel()
			err := watch.wait(ctx)
			if (err != nil) != test.stopped || err != nil && (fault.ReasonOf(err) != fault.TooComplex || time.Since(start) != patience) {
				t.Errorf("%s: got %v after %v", name, err, time.Since(start))
			}
		})
	}
}
