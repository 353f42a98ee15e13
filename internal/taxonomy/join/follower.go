package join

import (
	"context"

	"github.com/truthscore/truthscore/internal/format/classifier"
)

const (
	// wideWindow is how many ids the followers of a sample may read ahead, together.
	// Kaiju and Centrifuge on several threads write reads a little out of order.
	wideWindow = 1 << 20
	// narrowWindow is for a file that may leave reads out. Its window is always full, so
	// it has to fit a core's cache.
	narrowWindow = 1 << 10
	// maxMisses is how many ids a file that lists every read may fail to show within its
	// window, before it is taken to be in another order.
	maxMisses = 1000

	queuedBatches = 4
)

// follower gives a file's lines for each of the leader's ids in turn.
type follower struct {
	place  int // in the sample's files
	counts *idCounts
	// full carries the file's calls, and empty brings their slices back. err is set
	// before full is closed.
	full, empty chan []call
	err         error

	current, rest []call
	// ahead has the ids that were read in search of another, up to window of them.
	ahead          map[uint64]idLines
	window         int
	listsEveryRead bool
	misses         int
}

func newFollower(place int, file File, counts *idCounts, files int) *follower {
	f := &follower{
		place: place, counts: counts, full: make(chan []call, queuedBatches), empty: make(chan []call, queuedBatches+2),
		ahead: map[uint64]idLines{}, window: narrowWindow, listsEveryRead: file.Format.Coverage() == classifier.EveryRead,
	}
	if f.listsEveryRead {
		f.window = wideWindow / (files - 1)
	}
	return f
}

// feed reads the file. It runs on a goroutine of its own.
func (f *follower) feed(ctx context.Context, file File, parsers []*parser) {
	defer close(f.full)
	f.err = readFile(ctx, file, parsers, func(b batch) error {
		var calls []call
		select {
		case calls = <-f.empty:
		default:
		}
		select {
		case f.full <- append(calls[:0], b.calls...):
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	})
}

// hasMore reports whether rest has a call, waiting for one if need be.
func (f *follower) hasMore() bool { return len(f.rest) > 0 || f.receive() }

func (f *follower) receive() (ok bool) {
	if f.current != nil {
		f.empty <- f.current
	}
	f.current, ok = <-f.full
	f.rest = f.current
	return ok
}

// take finds the lines of an id, of which there may be none.
func (f *follower) take(hash uint64, lines *idLines) error {
	*lines = idLines{}
	if len(f.ahead) > 0 {
		*lines = f.ahead[hash]
		if lines.first.present() {
			delete(f.ahead, hash)
			f.takeAdjacent(hash, lines)
			return nil
		}
	}
	for f.hasMore() {
		next := f.rest[0].hash
		if next == hash {
			f.takeAdjacent(hash, lines)
			return nil
		}
		if len(f.ahead) == f.window {
			return f.miss()
		}
		early := f.ahead[next]
		f.takeAdjacent(next, &early)
		f.ahead[next] = early
	}
	return f.err
}

func (f *follower) takeAdjacent(hash uint64, lines *idLines) {
	for f.hasMore() && f.rest[0].hash == hash {
		f.counts.add(lines, f.rest[0], nil)
		f.rest = f.rest[1:]
	}
}

func (f *follower) miss() error {
	f.misses++
	if f.listsEveryRead && f.misses > maxMisses {
		return ErrNotInOrder
	}
	return nil
}

// finish checks that the leader has asked for every line.
func (f *follower) finish() error {
	switch {
	case f.hasMore():
		return ErrNotInOrder
	case f.err == nil && len(f.ahead) > 0:
		return ErrNotInOrder
	default:
		return f.err
	}
}
