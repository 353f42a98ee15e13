package cli

import (
	"fmt"
	"sync"
	"time"
)

// batchProgress is a bar with a spinner and a clock, which move while one slow query,
// or an upload, holds up the count.
type batchProgress struct {
	total   int
	stopped chan struct{}
	ticking sync.WaitGroup

	mu   sync.Mutex
	bar  *progress
	done int
}

// startBatchProgress takes over a bar until it is stopped.
func startBatchProgress(bar *progress, total int) *batchProgress {
	p := &batchProgress{bar: bar, total: total, stopped: make(chan struct{})}
	if bar.terminal != nil {
		p.ticking.Go(p.tick)
	}
	return p
}

func (p *batchProgress) tick() {
	const spinner = `|/-\`
	ticker := time.NewTicker(100 * time.Millisecond)
	defer ticker.Stop()
	for frame := 0; ; frame++ {
		select {
		case <-p.stopped:
			return
		case <-ticker.C:
			p.draw(spinner[frame%len(spinner)])
		}
	}
}

func (p *batchProgress) draw(spinner byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.done == p.total {
		return
	}
	p.bar.title = fmt.Sprintf("%c %d of %d done in %s", spinner, p.done, p.total, time.Since(p.bar.start).Truncate(time.Second))
	p.bar.set(int64(p.done), int64(p.total))
	if p.bar.bar != nil { // By itself, the bar is drawn only when its percentage changes.
		p.bar.bar.Describe(p.bar.title)
	}
}

// advance counts a query, and keeps the bar off the terminal while report runs.
func (p *batchProgress) advance(report func() error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.bar.clear()
	p.done++
	return report()
}

func (p *batchProgress) stop() {
	close(p.stopped)
	p.ticking.Wait()
	p.bar.clear()
}
