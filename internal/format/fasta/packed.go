package fasta

import (
	"bytes"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/huff0"

	"github.com/truthscore/truthscore/internal/format"
	"github.com/truthscore/truthscore/internal/format/bgzf"
	"github.com/truthscore/truthscore/internal/parallel"
)

const (
	// blockBytes is the most text that a block holds.
	blockBytes = 64 << 10
	// mostLoaded bounds the unpacked blocks at 512 MiB, which is two human chromosomes.
	mostLoaded  = 8192
	blocksAhead = 8
	// pageBits sizes the pages by which an offset finds its block.
	pageBits = 15
)

// packedText is a text whose blocks are unpacked when they are first read. It is safe for
// concurrent use.
type packedText struct {
	// starts holds the offset of each block, and then the text's length.
	starts []int
	// byPage holds the block in which each page starts.
	byPage []int32
	unpack func(block int) ([]byte, error)
	loaded []atomic.Pointer[[]byte]

	mu sync.Mutex
	// order lists the blocks that were loaded, oldest first.
	order  []int
	damage error
}

func (t *packedText) init(starts []int, unpack func(block int) ([]byte, error)) {
	t.starts, t.unpack, t.loaded = starts, unpack, make([]atomic.Pointer[[]byte], len(starts)-1)
	t.byPage = make([]int32, 0, t.size()>>pageBits+1)
	for block, end := range starts[1:] {
		for len(t.byPage)<<pageBits < end {
			t.byPage = append(t.byPage, int32(block))
		}
	}
}

func (t *packedText) size() int { return t.starts[len(t.starts)-1] }

func (t *packedText) blockAt(offset int) int {
	block := int(t.byPage[offset>>pageBits])
	for t.starts[block+1] <= offset {
		block++
	}
	return block
}

// from returns the text from an offset to the end of its block.
func (t *packedText) from(offset int) []byte {
	block := t.blockAt(offset)
	content := t.loaded[block].Load()
	if content == nil {
		content = t.loadAhead(block)
	}
	return (*content)[offset-t.starts[block]:]
}

func (t *packedText) bytes(start, end int) (text []byte) {
	for start+len(text) < end {
		part := t.from(start + len(text))
		text = append(text, part[:min(len(part), end-start-len(text))]...)
	}
	return text
}

// loadAhead loads a block. If the one before is loaded the text is being read in order, so
// the other cores load those that follow.
func (t *packedText) loadAhead(block int) (content *[]byte) {
	if block == 0 || t.loaded[block-1].Load() == nil {
		return t.load(block)
	}
	_ = parallel.Each(min(blocksAhead, len(t.loaded)-block), func(i int) error { // load keeps any error
		if i == 0 {
			content = t.load(block)
		} else if t.loaded[block+i].Load() == nil {
			t.load(block + i)
		}
		return nil
	})
	return content
}

func (t *packedText) load(block int) *[]byte {
	content, err := t.unpack(block)
	t.mu.Lock()
	defer t.mu.Unlock()
	if err != nil {
		t.damage, content = err, make([]byte, t.starts[block+1]-t.starts[block])
	}
	if len(t.order) == mostLoaded {
		t.loaded[t.order[0]].Store(nil)
		t.order = t.order[1:]
	}
	t.order = append(t.order, block)
	t.loaded[block].Store(&content)
	return &content
}

// forget drops the unpacked blocks of the text from start to end.
func (t *packedText) forget(start, end int) {
	for block := t.blockAt(start); t.starts[block] < end; block++ {
		t.loaded[block].Store(nil)
	}
}

func (t *packedText) err() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.damage
}

// bgzfText returns the text of a BGZF file whose blocks start as listed.
func (f File) bgzfText(blocks []bgzf.Start) *packedText {
	starts := make([]int, len(blocks))
	for i, block := range blocks {
		starts[i] = block.Inflated
	}
	t := &packedText{}
	t.init(starts, func(i int) ([]byte, error) {
		content := make([]byte, starts[i+1]-starts[i])
		if err := bgzf.InflateBetween(content, f.Content, blocks[i], blocks[i+1]); err != nil {
			return nil, format.Malformed.Errorf("%s is damaged, or its .gzi is: its compressed data cannot be read", f.Name).Because(err)
		}
		return content, nil
	})
	return t
}

// packer makes a packedText of sequences. Huffman coding takes bases to under three bits
// each, and undoes that several times faster than inflating does.
type packer struct {
	text    *packedText
	starts  []int
	blocks  [][]byte
	scratch huff0.Scratch
}

// pack moves a sequence's lines into the text, which cannot be read until finish.
func (p *packer) pack(seq *Sequence) {
	if p.text == nil {
		p.text, p.starts, p.scratch.Reuse = &packedText{}, []int{0}, huff0.ReusePolicyNone
	}
	seq.packed, seq.offset = p.text, p.starts[len(p.starts)-1]
	for block := range slices.Chunk(seq.lines, blockBytes) {
		// The length of what is stored tells which of three forms it has.
		stored, _, err := huff0.Compress4X(block, &p.scratch)
		if errors.Is(err, huff0.ErrUseRLE) {
			stored = block[:1]
		} else if err != nil || len(stored) >= len(block) {
			stored = block
		}
		p.blocks, p.starts = append(p.blocks, bytes.Clone(stored)), append(p.starts, p.starts[len(p.starts)-1]+len(block))
	}
	seq.lines = nil
}

// finish returns the text, or nil if nothing was packed.
func (p *packer) finish() *packedText {
	if p.text == nil {
		return nil
	}
	starts, blocks := p.starts, p.blocks
	p.text.init(starts, func(i int) ([]byte, error) {
		stored, size := blocks[i], starts[i+1]-starts[i]
		switch len(stored) {
		case size:
			return stored, nil
		case 1:
			return bytes.Repeat(stored, size), nil
		}
		table, coded, err := huff0.ReadTable(stored, nil)
		if err != nil {
			return nil, err
		}
		return table.Decoder().Decompress4X(make([]byte, 0, size), coded)
	})
	return p.text
}
