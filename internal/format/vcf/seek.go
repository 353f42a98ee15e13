package vcf

import (
	"bytes"
	"context"
	"errors"

	"github.com/truthscore/truthscore/internal/format/bgzf"
	"github.com/truthscore/truthscore/internal/format/tabix"
	"github.com/truthscore/truthscore/internal/format/text"
)

// ErrUnfitIndex reports an index that is not that of the file.
var ErrUnfitIndex = errors.New("the index does not fit the file")

// Seek gives what [Read] gives, less line numbers, from only those parts of a BGZF file
// that the content of its .tbi or .csi names for options.Window. After any error the caller should
// Read the file, since the index may be to blame.
func Seek(ctx context.Context, f *text.File, index []byte, options Options) (*File, error) {
	if !f.IsBGZF() {
		return nil, ErrUnfitIndex
	}
	h, err := readHeader(f, options)
	if err != nil {
		return nil, err
	}
	var names []string
	if h.dictionary != nil {
		names = h.dictionary.Contigs()
	}
	// Tools disagree by a base on where a record with an odd END lies.
	window := options.Window
	answer, err := tabix.Ask(index, names, tabix.Query{OnContig: window.OnContig, Start: max(0, int(window.Start)-1), End: int(window.End)})
	if err != nil {
		return nil, err
	}
	if !endsAt(f, answer.End) {
		return nil, ErrUnfitIndex
	}

	c := newCollector(f.Name, h, options)
	c.sought = true
	for _, name := range answer.Contigs {
		c.addContig(name)
	}
	if err := c.readStream(ctx, f, f.Chunks(answer.Chunks), 0); err != nil {
		return nil, err
	}
	// Finding nothing is an error for every caller, so it is worth a scan to be sure of it.
	if c.records == 0 || c.file.Oddities[Unsorted] > 0 {
		return nil, ErrUnfitIndex
	}
	for name, contig := range c.contigs {
		if contig.hasLines && !window.OnContig(name) {
			return nil, ErrUnfitIndex
		}
	}
	return c.finish(), nil
}

// endsAt reports whether a file's text ends at an offset. Hardly any change to a file
// leaves that offset as it was, so this tells a stale index.
func endsAt(f *text.File, end bgzf.Offset) bool {
	stream := f.Chunks([]bgzf.Chunk{{From: end, To: bgzf.Offset(0).After(int(f.Size))}})
	var rest text.Buffer
	for last := false; !last; {
		var err error
		if last, err = stream.Take(&rest); err != nil || stream.Unpack(&rest) != nil || len(bytes.TrimSpace(rest.Text)) > 0 {
			return false
		}
	}
	return true
}
