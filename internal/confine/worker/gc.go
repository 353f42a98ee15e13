package worker

import (
	"cmp"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

// GC tells a worker how to trade memory for time during a kind of job. Whatever
// it says, the collector works harder as the worker nears its memory limit.
type GC struct {
	// Floor is the heap size in bytes below which nothing is collected. The
	// default, 96 MiB, sees an ordinary job through without a collection.
	Floor int64
	// Percent is GOGC for a heap that has outgrown the floor; 100 by default.
	Percent int
	// Headroom is how many bytes of garbage may gather, where that is more than Percent
	// allows and less than the live heap.
	Headroom int64
}

// runtimeFloor is the runtime's own smallest heap goal at GOGC=100. It grows in
// step with GOGC, which is the only way there is to set a floor.
const runtimeFloor = 4 << 20

// percent returns the GOGC that puts the next collection at the floor, or at the
// usual distance from the live heap if that is further.
func (g GC) percent(live int64) int {
	floor := cmp.Or(g.Floor, 96<<20)
	toFloor := min(100*floor/runtimeFloor, 100*floor/max(live, 1)-100)
	return max(cmp.Or(g.Percent, 100), int(toFloor), int(min(100, 100*g.Headroom/max(live, 1))))
}

// collector is the state of this process's garbage collector.
var collector struct {
	sync.Mutex
	policy  GC
	live    int64
	percent int
}

func (g GC) apply() {
	collector.Lock()
	defer collector.Unlock()
	collector.policy = g
	retune()
}

// Adopt makes a process that is not a worker collect its garbage as g says.
func (g GC) Adopt() {
	g.apply()
	retuneAfterNextCollection()
}

// retune needs the collector locked.
func retune() {
	if percent := collector.policy.percent(collector.live); percent != collector.percent {
		collector.percent = percent
		debug.SetGCPercent(percent)
	}
}

// freeAfter is how long a worker waits for its next job before it frees the last
// one's garbage. Within a batch, reusing those pages is faster.
const freeAfter = 2 * time.Second

// freeMemory gives the system all but what the worker keeps for its next job.
func freeMemory() {
	runtime.GC() // Buffers in a sync.Pool outlast one collection.
	debug.FreeOSMemory()
}

// limitHeap keeps garbage from taking a worker to its memory limit.
func limitHeap(memory int64) {
	debug.SetMemoryLimit(memory / 4 * 3)
	retuneAfterNextCollection()
}

func retuneAfterNextCollection() {
	runtime.AddCleanup(new(*byte), func(None) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		collector.Lock()
		defer collector.Unlock()
		collector.live = int64(live[0].Value.Uint64())
		retune()
		retuneAfterNextCollection()
	}, None{})
}
