package join

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/truthscore/truthscore/internal/format"
	"github.com/truthscore/truthscore/internal/format/classifier"
)

// ErrNotInOrder means that the sample must be joined ByIndex, and that the reads which
// InOrder has given are void.
var ErrNotInOrder = errors.New("the files do not list their reads in one order")

// InOrder passes each read of a sample to yield, in the order of the file that it takes
// to have all of them: the leader. That is the truth file, or else the first output
// whose format lists every read.
//
// It works on three guesses: that the leader has every id, that it has each id in one
// place only, and that the first id shows whether reads are mates. All are checked at the
// end, and if one was wrong the error is ErrNotInOrder.
func (j *Joiner) InOrder(ctx context.Context, s Sample, yield func(*Read) error) (*Summary, error) {
	r := newReads(s, yield)
	w := &walk{reads: r, ids: j.origins, leader: s.leader(), keepsID: j.options.Details, byFile: make([]idLines, len(r.files))}
	w.seen = newSeenIDs(r.files[w.leader].Size)
	if err := j.walkFiles(ctx, w); err != nil {
		return nil, err
	}
	repeated, err := w.seen.anyRepeated(func(take func(batch) error) error {
		return readFile(ctx, r.files[w.leader], j.someParsers(j.options.Workers), take)
	})
	if err != nil {
		return nil, err
	}
	if repeated {
		return nil, ErrNotInOrder
	}
	found, err := r.findPairing()
	if err != nil {
		return nil, err
	}
	if found != r.pairing {
		return nil, ErrNotInOrder
	}
	return r.summary()
}

// leader returns the leader's place in files.
func (s Sample) leader() int {
	if s.Truth != nil {
		return 0
	}
	return max(0, slices.IndexFunc(s.Outputs, func(f File) bool { return f.Format.Coverage() == classifier.EveryRead }))
}

// LeadsWithFirst reports whether InOrder gives reads in the same order as ByIndex.
func (s Sample) LeadsWithFirst() bool { return s.leader() == 0 }

// walk goes through the leader's ids, and gathers the other files' lines for each.
type walk struct {
	*reads
	ids       *idReader
	leader    int
	followers []*follower
	seen      *seenIDs
	keepsID   bool

	// The current id is held until a line with another shows that it is complete.
	taken  uint64 // how many ids there have been
	hash   uint64
	id     []byte
	origin origin
	byFile []idLines
}

func (j *Joiner) walkFiles(ctx context.Context, w *walk) error {
	var readers sync.WaitGroup
	defer readers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// Each file gets a share of the workers, rounded up.
	perFile := (j.options.Workers + len(w.files) - 1) / len(w.files)
	parsers := slices.Collect(slices.Chunk(j.someParsers(perFile*len(w.files)), perFile))
	for i, file := range w.files {
		if i != w.leader {
			f := newFollower(i, file, &w.counts[i], len(w.files))
			w.followers = append(w.followers, f)
			readers.Go(func() { f.feed(ctx, file, parsers[i]) })
		}
	}
	if err := readFile(ctx, w.files[w.leader], parsers[w.leader], w.take); err != nil {
		return err
	}
	for _, f := range w.followers {
		if err := f.finish(); err != nil {
			return err
		}
	}
	return w.finishID()
}

// take walks through a batch of the leader.
func (w *walk) take(b batch) error {
	if !w.seen.add(b.calls) {
		return ErrNotInOrder
	}
	for i, next := range b.calls {
		if next.hash != w.hash || w.taken == 0 {
			if err := w.finishID(); err != nil {
				return err
			}
			if err := w.startID(next, b.ids[i]); err != nil {
				return err
			}
		}
		w.counts[w.leader].add(&w.byFile[w.leader], next, b.ids[i])
	}
	return nil
}

func (w *walk) startID(first call, id []byte) (err error) {
	w.taken++
	w.hash, w.byFile[w.leader] = first.hash, idLines{}
	if w.keepsID {
		w.id = append(w.id[:0], id...)
	}
	if w.origin, err = w.ids.origin(id, w.hasTruthFile()); err != nil {
		return format.Locate(w.files[w.leader].Name, first.line, err)
	}
	for _, f := range w.followers {
		if err := f.take(first.hash, &w.byFile[f.place]); err != nil {
			return err
		}
	}
	return nil
}

func (w *walk) finishID() error {
	switch w.taken {
	case 0:
		return nil
	case 1:
		hasSecond := func(lines idLines) bool { return lines.second.present() }
		w.pairing.calls = slices.ContainsFunc(w.byFile[w.firstOutput:], hasSecond)
		w.pairing.truth = w.pairing.calls && w.hasTruthFile() && hasSecond(w.byFile[0])
	}
	return w.add(w.id, w.origin, w.byFile)
}
