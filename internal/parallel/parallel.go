// Package parallel spreads numbered tasks over the cores.
package parallel

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work for 0 to count-1, on the calling goroutine and as many more as
// there are other cores. It returns the error of the lowest number that has one, so
// the outcome does not depend on which task ran first.
func Each(count int, work func(i int) error) error {
	errs := make([]error, count)
	var taken atomic.Int64
	drain := func() {
		for i := int(taken.Add(1)) - 1; i < count; i = int(taken.Add(1)) - 1 {
			errs[i] = work(i)
		}
	}
	var helpers sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) - 1 {
		helpers.Go(drain)
	}
	drain()
	helpers.Wait()
	return cmp.Or(errs...)
}
