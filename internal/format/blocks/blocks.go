package blocks

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"slices"
	"sync"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/text"
)

const (
	// Padding is the spare capacity after a block's data, so that from any place in it
	// a parser may load a word at any 16-bit offset, with no check of bounds.
	Padding = 1<<16 + 8
	// HeadBytes is about how much of a text can be looked at before it is dealt out.
	HeadBytes = blockBytes

	// blockBytes is small enough to be parsed from the cache it was read into.
	blockBytes = 256 << 10
)

var buffers = sync.Pool{New: func() any { return new([blockBytes + Padding]byte) }}

// Reader is an opened text.
type Reader struct {
	name    string
	src     io.Reader
	pending []byte // read but not yet handed out
	line    int    // of pending's first byte
	done    bool   // src has ended
}

// Name returns what errors call the file.
func (r *Reader) Name() string { return r.name }

// Head returns the whole records within the first HeadBytes, without consuming
// them. It is valid until Each is called.
func (r *Reader) Head(cut Cutter) []byte {
	if r.done {
		r.pending = terminate(r.pending)
		return r.pending
	}
	return r.pending[:cut(r.pending)]
}

// AllInHead reports whether the file ends with its Head.
func (r *Reader) AllInHead() bool { return r.done }

// Skip consumes the first n bytes of the Head.
func (r *Reader) Skip(n int) {
	r.line += bytes.Count(r.pending[:n], []byte{'\n'})
	r.pending = r.pending[n:]
}

// Cutter returns the length of the whole records that data starts with.
type Cutter func(data []byte) int

// AtLines is the Cutter of a format with one record to a line.
func AtLines(data []byte) int { return bytes.LastIndexByte(data, '\n') + 1 }

// Block is a run of whole records. It is valid until its handler returns.
type Block struct {
	// Data ends in LF and has Padding bytes of capacity after that.
	Data []byte
	// Line is the one-based number of the first line.
	Line int

	earlier <-chan struct{}
}

// Lines yields each line's number and its text without the line end.
func (b Block) Lines() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for number, data := b.Line, b.Data; len(data) > 0; number++ {
			end := bytes.IndexByte(data, '\n')
			line := data[:end]
			if end > 0 && line[end-1] == '\r' {
				line = line[:end-1]
			}
			if !yield(number, line) {
				return
			}
			data = data[end+1:]
		}
	}
}

// AwaitTurn returns once the handler of the block before has. If every handler
// calls it before it succeeds, what they do afterwards runs in the file's order
// and needs no lock.
func (b Block) AwaitTurn() { <-b.earlier }

// Each hands the rest of the file to handle, on goroutines numbered from 0 to
// workers-1. Of several errors it returns the one nearest the file's start, so
// the outcome does not depend on workers.
func (r *Reader) Each(ctx context.Context, workers int, cut Cutter, handle func(worker int, b Block) error) error {
	d := &dealer{reader: r, cut: cut, last: make(chan struct{})}
	close(d.last)
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			buffer, _ := buffers.Get().(*[blockBytes + Padding]byte)
			defer buffers.Put(buffer)
			for {
				block, finished := d.deal(ctx, buffer[:])
				if finished == nil {
					return
				}
				if err := handle(worker, block); err != nil {
					d.mu.Lock()
					d.fail(block.Line, err)
					d.mu.Unlock()
					block.AwaitTurn()
				}
				close(finished)
			}
		})
	}
	group.Wait()
	return d.err
}

// dealer lets the goroutines take turns to read. Each parses what it read itself,
// so the data stays in its core's cache.
type dealer struct {
	mu      sync.Mutex
	reader  *Reader
	cut     Cutter
	last    chan struct{} // closed when the latest block has been handled
	err     error
	errLine int
}

// deal returns the next block and the channel to close once it is handled, which
// is nil if there is none.
func (d *dealer) deal(ctx context.Context, buffer []byte) (Block, chan struct{}) {
	d.mu.Lock()
	defer d.mu.Unlock()
	block := Block{Line: d.reader.line, earlier: d.last}
	err := ctx.Err()
	if err == nil && d.err == nil {
		block.Data, err = d.reader.next(buffer, d.cut)
	}
	if err != nil {
		d.fail(block.Line, err)
	}
	if len(block.Data) == 0 {
		return Block{}, nil
	}
	d.last = make(chan struct{})
	return block, d.last
}

func (d *dealer) fail(line int, err error) {
	if d.err == nil || line < d.errLine {
		d.err, d.errLine = err, line
	}
}

// next reads whole records into buffer or, if one does not fit, into a larger one
// that serves this block alone.
func (r *Reader) next(buffer []byte, cut Cutter) (data []byte, err error) {
	data = append(slices.Grow(buffer[:0], len(r.pending)+Padding), r.pending...)
	for {
		if data, err = r.fill(data); err != nil {
			return nil, err
		}
		if r.done {
			r.pending = nil
			return slices.Grow(terminate(data), Padding), nil
		}
		if n := cut(data); n > 0 {
			r.pending = append(r.pending[:0], data[n:]...)
			r.line += bytes.Count(data[:n], []byte{'\n'})
			return data[:n], nil
		}
		if len(data) >= text.MaxLine {
			return nil, fault.New(fault.LimitExceeded, "%s line %d: longer than %d MiB, or a quote is never closed", r.name, r.line, text.MaxLine>>20)
		}
		data = append(make([]byte, 0, min(2*len(data), text.MaxLine)+Padding), data...)
	}
}

// fill reads until only the padding is left of data's capacity, or the file ends.
func (r *Reader) fill(data []byte) ([]byte, error) {
	for limit := cap(data) - Padding; len(data) < limit && !r.done; {
		n, err := r.src.Read(data[len(data):limit])
		data = data[:len(data)+n]
		if r.done = errors.Is(err, io.EOF); err != nil && !r.done {
			return nil, err
		}
	}
	return data, nil
}

func terminate(data []byte) []byte {
	if len(data) > 0 && data[len(data)-1] != '\n' {
		return append(data, '\n')
	}
	return data
}
