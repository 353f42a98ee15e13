package vcf

import (
	"context"
	"runtime"

	"github.com/truthscore/truthscore/internal/format/blocks"
	"github.com/truthscore/truthscore/internal/format/text"
)

// minShareBytes is how much of a file, as it is stored, is worth another core.
const minShareBytes = 16 << 10

// Read reads a whole VCF or BCF, on all cores.
func Read(ctx context.Context, f *text.File, options Options) (*File, error) {
	h, err := readHeader(f, options)
	if err != nil {
		return nil, err
	}
	c := newCollector(f.Name, h, options)
	if err := c.readStream(ctx, f, f.Stream(), h.lastLine); err != nil {
		return nil, err
	}
	return c.finish(), nil
}

// readStream collects the records of a stream that opens with so many lines of header.
func (c *collector) readStream(ctx context.Context, f *text.File, stream *text.Stream, headerLines int) error {
	workers, in := min(runtime.GOMAXPROCS(0), 1+int(f.Size/minShareBytes)), blocks.New(f.Name, stream)
	parsers := make([]*parser, workers)
	for i := range parsers {
		parsers[i] = newParser(c.header, c.options)
	}
	if c.header.dictionary != nil {
		return c.readBCF(ctx, in, parsers)
	}
	return in.Each(ctx, workers, blocks.AtLines, func(worker int, b blocks.Block) error {
		parsers[worker].headerLines = headerLines
		parsed := parsers[worker].parse(b)
		b.AwaitTurn()
		return c.add(parsed)
	})
}
