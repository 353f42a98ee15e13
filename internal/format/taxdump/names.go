package taxdump

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"slices"

	"github.com/klauspost/compress/s2"

	"github.com/truthscore/truthscore/internal/format"
	"github.com/truthscore/truthscore/internal/format/blocks"
	"github.com/truthscore/truthscore/internal/format/text"
)

// pageBytes trades compression against the work of unpacking a page for one name.
const pageBytes = 16 << 10

// maxNameBytes is several times the longest name in NCBI's taxonomy. Longer ones are cut.
const maxNameBytes = 1024

// Names holds scientific names. NCBI's come to 80 MB and a job wants a few hundred,
// so they are kept in compressed pages. The zero value is empty.
type Names struct {
	pages []page
	count int
}

// page is a run of names.dmp, which NCBI sorts by id. Any order works, more slowly.
type page struct {
	lowest, highest uint64
	count           int
	// packed holds, for each name, the step from the id before, a length and the text.
	packed []byte
}

// Find returns the names of those ids that have one.
func (n *Names) Find(ids []uint64) (map[uint64]string, error) {
	wanted := slices.Sorted(slices.Values(ids))
	found := map[uint64]string{}
	var buffer []byte
	for _, p := range n.pages {
		first, _ := slices.BinarySearch(wanted, p.lowest)
		if first == len(wanted) || wanted[first] > p.highest {
			continue
		}
		end, _ := slices.BinarySearch(wanted, p.highest+1)
		var err error
		if buffer, err = s2.Decode(buffer, p.packed); err != nil {
			return nil, err
		}
		for id, text := uint64(0), buffer; len(text) > 0; {
			step, a := binary.Uvarint(text)
			length, b := binary.Uvarint(text[a:])
			id, text = id+step, text[a+b:]
			if _, ok := slices.BinarySearch(wanted[first:end], id); ok {
				found[id] = string(text[:length])
			}
			text = text[length:]
		}
	}
	return found, nil
}

// pager packs one goroutine's names.
type pager struct {
	pages         []page
	open          page
	last          uint64
	text, scratch []byte
}

func (p *pager) add(id uint64, name []byte) {
	if p.open.count == 0 {
		p.open.lowest, p.last = id, 0
	}
	p.open.lowest, p.open.highest = min(p.open.lowest, id), max(p.open.highest, id)
	p.open.count++
	p.text = binary.AppendUvarint(p.text, id-p.last) // wraps around if ids fall
	p.text = binary.AppendUvarint(p.text, uint64(len(name)))
	p.text, p.last = append(p.text, name...), id
	if len(p.text) >= pageBytes {
		p.closePage()
	}
}

func (p *pager) closePage() {
	if p.open.count > 0 {
		p.scratch = s2.Encode(p.scratch[:cap(p.scratch)], p.text)
		p.open.packed = bytes.Clone(p.scratch)
		p.pages, p.open, p.text = append(p.pages, p.open), page{}, p.text[:0]
	}
}

func (d *Dump) readNames(ctx context.Context, name string, file io.Reader, workers int) error {
	if d.Names == nil {
		return nil
	}
	lines, err := blocks.Open(name, text.NewStream(file))
	if err != nil {
		return err
	}
	pagers := make([]*pager, workers)
	for i := range pagers {
		pagers[i] = new(pager)
	}
	return lines.Each(ctx, workers, blocks.AtLines, func(worker int, b blocks.Block) error {
		p := pagers[worker]
		for number, line := range b.Lines() {
			id, rest, ok := cutID(line)
			if !ok && !isBlank(line) {
				return format.Malformed.At(name, number, "expected a taxid, followed by |")
			}
			if ok && isScientific(rest) {
				taxonName := firstField(rest)
				p.add(id, taxonName[:min(len(taxonName), maxNameBytes)])
			}
		}
		p.closePage()
		b.AwaitTurn()
		for _, page := range p.pages {
			d.Names.count += page.count
		}
		d.Names.pages, p.pages = append(d.Names.pages, p.pages...), p.pages[:0]
		if d.Names.count > MaxEntries {
			return tooMany(name)
		}
		return nil
	})
}

func isScientific(line []byte) bool {
	end := len(line)
	for end > 0 && (line[end-1] == '|' || isSpace(line[end-1])) {
		end--
	}
	// Kraken 2's own test taxonomy has the underscore.
	return bytes.HasSuffix(line[:end], []byte("scientific name")) || bytes.HasSuffix(line[:end], []byte("scientific_name"))
}
