package server

import (
	"math"
	"sync/atomic"
	"syscall"

	"github.com/truthscore/truthscore/internal/fault"
)

// fileBudget keeps calls from using up the process's descriptors. Every admitted
// call holds its files open, and each may have thousands.
type fileBudget struct {
	limit int64
	open  atomic.Int64
}

// openFileLimit leaves an eighth of the descriptors to connections, uploads and workers.
func openFileLimit() int64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return math.MaxInt64
	}
	return int64(min(limit.Cur, math.MaxInt32)) / 8 * 7
}

// checkRoom fails if a call that has so many files open must wait for other calls
// before it opens one more. A call that is alone has nothing to wait for.
func (b *fileBudget) checkRoom(own int) error {
	if open := b.open.Load(); open >= b.limit && open > int64(own) {
		return fault.New(fault.QueueFull, "the server has as many files open as it may; try again shortly")
	}
	return nil
}
