package vcf

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/truthscore/truthscore/internal/format/bgzf"
	"github.com/truthscore/truthscore/internal/format/tabix"
	"github.com/truthscore/truthscore/internal/format/text"
)

// ErrUnfitIndex reports an index that is not that of the file.
var ErrUnfitIndex = errors.New("the index does not fit the file")

// Seek gives what [Read] gives, less line numbers, from only those parts of a BGZF file
// that its .tbi or .csi index names for options.Window. After any error the caller should
// Read the file, since the index may be to blame.
func Seek(ctx context.Context, f, indexFile *text.File, options Options) (*File, error) {
	if !f.IsBGZF() {
		return nil, ErrUnfitIndex
	}
	h, err := readHeader(f, options)
	if err != nil {
		return nil, err
	}
	index, err := readIndex(indexFile)
	if err != nil {
		return nil, err
	}
	if h.dictionary != nil {
		index.Names = h.dictionary.Contigs()
	}
	contigs := indexedContigs(index)
	if len(contigs) == 0 || !endsAt(f, contigs[len(contigs)-1].extent.To) {
		return nil, ErrUnfitIndex
	}

	c := newCollector(f.Name, h, options)
	c.sought = true
	var chunks []bgzf.Chunk
	for _, contig := range contigs {
		c.addContig(contig.name)
		if window := options.Window; window.OnContig(contig.name) {
			// Tools disagree by a base on where a record with an odd END lies.
			chunks = append(chunks, index.Chunks(contig.id, max(0, int(window.Start)-1), int(window.End))...)
		}
	}
	if err := c.readStream(ctx, f, f.Chunks(chunks), 0); err != nil {
		return nil, err
	}
	// Finding nothing is an error for every caller, so it is worth a scan to be sure of it.
	if c.records == 0 || c.file.Oddities[Unsorted] > 0 {
		return nil, ErrUnfitIndex
	}
	for name, contig := range c.contigs {
		if contig.hasLines && !options.Window.OnContig(name) {
			return nil, ErrUnfitIndex
		}
	}
	return c.finish(), nil
}

func readIndex(f *text.File) (*tabix.Index, error) {
	content, err := io.ReadAll(f.Reader())
	if err != nil {
		return nil, err
	}
	return tabix.Read(content)
}

type indexedContig struct {
	id     int
	name   string
	extent bgzf.Chunk
}

// indexedContigs returns those with records, in the file's order.
func indexedContigs(index *tabix.Index) (contigs []indexedContig) {
	for id, name := range index.Names {
		if extent, ok := index.Extent(id); ok {
			contigs = append(contigs, indexedContig{id, name, extent})
		}
	}
	slices.SortFunc(contigs, func(a, b indexedContig) int { return cmp.Compare(a.extent.From, b.extent.From) })
	return contigs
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
