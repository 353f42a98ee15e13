package blocks

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"github.com/truthscore/truthscore/internal/format"
	"github.com/truthscore/truthscore/internal/format/text"
)

// headroom is the space before a buffer's text. It takes the start of the record that
// the text completes, so that the text need not move.
const headroom = 4 << 10

var buffers = sync.Pool{New: func() any {
	return &text.Buffer{Text: make([]byte, headroom, headroom+text.BufferBytes+1+Padding)}
}}

// Each hands the rest of the file to handle, on goroutines numbered from 0 to
// workers-1. Of several errors it returns the one nearest the file's start, so
// the outcome does not depend on workers.
//
// A goroutine parses the block that it read itself, so the text stays in its core's
// cache. Blocks are read in turn and cut in turn, but unpacked and handled side by side.
func (r *Reader) Each(ctx context.Context, workers int, cut Cutter, handle func(worker int, b Block) error) error {
	d := &dispatcher{Reader: r, cut: cut, latest: newTurn(0)}
	close(d.latest.cut)
	close(d.latest.handled)
	if r.done {
		workers = 1 // What is left makes one block.
	}
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			p := buffers.Get().(*text.Buffer)
			defer buffers.Put(p)
			for d.dispatch(ctx, p, func(b Block) error { return handle(worker, b) }) {
			}
		})
	}
	group.Wait()
	return d.err
}

type dispatcher struct {
	*Reader
	cut Cutter

	// uncut is set, in its turn, by a block that could not be cut. None after it is handled.
	uncut bool

	mu     sync.Mutex
	latest turn
	ended  bool // no more is to be taken
	err    error
	failed int // the block that err is from
}

// turn is a block's place in the file, with channels that are closed when it is past a step.
type turn struct {
	index        int
	cut, handled chan struct{}
}

func newTurn(index int) turn { return turn{index, make(chan struct{}), make(chan struct{})} }

// dispatch takes one block through all steps, unless there is none left.
func (d *dispatcher) dispatch(ctx context.Context, p *text.Buffer, handle func(Block) error) bool {
	d.mu.Lock()
	if d.ended {
		d.mu.Unlock()
		return false
	}
	p.Text = p.Text[:headroom]
	err, hasText := ctx.Err(), !d.done
	if err == nil && hasText {
		d.done, err = d.stream.Take(p)
	}
	before, own, last := d.latest, newTurn(d.latest.index+1), d.done
	d.latest, d.ended = own, last || err != nil
	d.mu.Unlock()

	if err == nil && hasText {
		err = d.stream.Unpack(p)
	}
	if err == nil && d.endsInCR {
		replaceCRs(p.Text[headroom:])
	}

	<-before.cut
	var block Block
	if err == nil && !d.uncut {
		block, err = d.cutBlock(p.Text, last)
	}
	d.uncut = d.uncut || err != nil
	close(own.cut)

	block.earlier = before.handled
	if len(block.Data) > 0 {
		err = handle(block)
	}
	if err != nil {
		d.fail(own.index, err)
	}
	if err != nil || len(block.Data) == 0 {
		block.AwaitTurn() // No handler has waited for this block's turn.
	}
	close(own.handled)
	return true
}

func (d *dispatcher) fail(index int, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.ended = true
	if d.err == nil || index < d.failed {
		d.err, d.failed = err, index
	}
}

// remainder is text that is read but not yet handed out.
type remainder struct {
	data []byte
	line int // of its first byte
	// searched is its length when it was last found to end no record.
	searched int
}

// cutBlock returns the whole records of the remainder and a buffer, and keeps the rest.
func (d *dispatcher) cutBlock(buffer []byte, last bool) (Block, error) {
	rest := &d.rest
	var data []byte
	inBuffer := len(rest.data) <= headroom
	if inBuffer {
		data = buffer[headroom-len(rest.data):]
		copy(data, rest.data)
	} else {
		data, rest.data = rest.data, nil
		data = append(data, buffer[headroom:]...)
	}
	whole, tooLong := 0, len(data) > text.MaxLine
	// Searching a long record again only once it has doubled keeps the time linear.
	if tooLong || len(data) >= 2*rest.searched {
		whole, rest.searched = d.cut(data), 0
		if whole == 0 {
			rest.searched = len(data)
		}
	}
	block := Block{Line: rest.line}
	switch {
	case whole == 0 && tooLong && bytes.IndexByte(data, '\n') < 0:
		return Block{}, text.LineTooLong(d.name, rest.line)
	case whole == 0 && tooLong:
		return Block{}, format.TooLarge.At(d.name, rest.line, "a quote is not closed, or a record does not end, within %d MiB", text.MaxLine>>20)
	case last:
		block.Data = terminate(data)
		block.Unended = d.unended || len(block.Data) > len(data)
	case whole == 0 && !inBuffer:
		rest.data = data // A copy for every buffer would take quadratic time.
		return block, nil
	default:
		block.Data, rest.data = data[:whole], append(rest.data[:0], data[whole:]...)
		rest.line += bytes.Count(block.Data, []byte{'\n'})
	}
	block.Data = slices.Grow(block.Data, Padding)
	return block, nil
}
