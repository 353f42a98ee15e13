package server

import (
	"context"
	"os"

	"github.com/truthscore/truthscore/internal/files/input"
)

// admit gives a scoring call its place in the queue, and returns the inputs through
// which it opens files and runs jobs. Releasing them gives the place up.
func (s *Server) admit(context.Context) (*inputs, error) {
	place, err := s.queue.join()
	if err != nil {
		return nil, err
	}
	in := s.newInputs()
	in.place = place
	return in, nil
}

// run calls work, which is one callset or table, in its turn. Whatever came of it,
// run then fails if an input has changed since it was opened: a result must not
// stem from half a file, nor two results of one call from two truths.
//
// A long job may be cancelled and called again, so work must start afresh. It should
// send nothing large, or a slow reader would hold a worker. Several goroutines may
// call run at once.
func (in *inputs) run(ctx context.Context, work func(context.Context) error) error {
	err := in.place.run(ctx, work)
	if changed := in.checkUnchanged(); changed != nil {
		return changed
	}
	return err
}

// checkUnchanged returns the fault of the first input that has changed.
func (in *inputs) checkUnchanged() error {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, h := range in.held {
		if err := h.checkUnchanged(); err != nil {
			return err
		}
	}
	return nil
}

// detach returns the given files as they are held, nil for nil, and leaves their
// check to the caller. It is for files that only one job reads: each can then change
// without failing the other jobs, and be released as soon as its job is done.
func (in *inputs) detach(files []*input.File) []*heldFile {
	in.mu.Lock()
	defer in.mu.Unlock()
	indexOf := make(map[*os.File]int, len(files))
	for i, file := range files {
		if file != nil {
			indexOf[file.Handle] = i
		}
	}
	found := make([]*heldFile, len(files))
	var shared []*heldFile
	for _, h := range in.held {
		if i, wanted := indexOf[h.handle]; wanted {
			found[i], in.detached = h, append(in.detached, h)
		} else {
			shared = append(shared, h)
		}
	}
	in.held = shared
	return found
}
