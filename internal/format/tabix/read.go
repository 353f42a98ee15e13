package tabix

import (
	"bytes"
	"cmp"
	"slices"

	hts "github.com/biogo/hts/bgzf"
	"github.com/biogo/hts/bgzf/index"
	"github.com/biogo/hts/csi"
	tbi "github.com/biogo/hts/tabix"

	"github.com/truthscore/truthscore/internal/format/bgzf"
)

// maxInflated limits an index. That of a human genome has 5 MB.
const maxInflated = 256 << 20

// Query is the bases [Start, End) on the contigs that OnContig accepts.
type Query struct {
	OnContig   func(name string) bool
	Start, End int
}

// Answer is what an index tells of its file.
type Answer struct {
	// Contigs are those with records, in the file's order.
	Contigs []string
	// End is where the last record ends.
	End bgzf.Offset
	// Chunks, in the file's order, hold every record that overlaps the query, and perhaps
	// others on its contigs.
	Chunks []bgzf.Chunk
}

// Ask puts a query to the content of a .tbi or .csi file. For a BCF, whose index leaves them
// to its header, it needs the names of the contigs by number.
//
// It goes by each contig's summary bin, so an index without those tells of no contig.
func Ask(stored []byte, names []string, q Query) (*Answer, error) {
	content, err := bgzf.InflateAll(stored, maxInflated)
	if err != nil {
		return nil, err
	}
	isCSI := bytes.HasPrefix(content, []byte("CSI\x01"))
	if content, names, err = prune(content, isCSI, names, q.OnContig); err != nil {
		return nil, err
	}
	var x reader
	if isCSI {
		x, err = csi.ReadFrom(bytes.NewReader(content))
	} else {
		var read tbiReader
		read.Index, err = tbi.ReadFrom(bytes.NewReader(content))
		x = read
	}
	if err != nil {
		return nil, err
	}

	a := &Answer{}
	starts := map[string]bgzf.Offset{}
	for id, name := range names {
		summary, ok := x.ReferenceStats(id)
		if !ok {
			continue
		}
		starts[name] = bgzf.OffsetOf(summary.Chunk.Begin)
		a.Contigs, a.End = append(a.Contigs, name), max(a.End, bgzf.OffsetOf(summary.Chunk.End))
		if q.OnContig(name) {
			for _, c := range x.Chunks(id, q.Start, q.End) {
				a.Chunks = append(a.Chunks, bgzf.Chunk{From: bgzf.OffsetOf(c.Begin), To: bgzf.OffsetOf(c.End)})
			}
		}
	}
	slices.SortFunc(a.Contigs, func(a, b string) int { return cmp.Compare(starts[a], starts[b]) })
	a.Chunks = join(a.Chunks)
	return a, nil
}

// reader is either kind of index.
type reader interface {
	ReferenceStats(id int) (index.ReferenceStats, bool)
	Chunks(id, start, end int) []hts.Chunk
}

type tbiReader struct{ *tbi.Index }

func (r tbiReader) Chunks(id, start, end int) []hts.Chunk {
	chunks, _ := r.Index.Chunks(r.Names()[id], start, min(end, 1<<positionBits)) // fails only past the last record
	return chunks
}

// join sorts chunks, and joins those that share a block, so that it is inflated once.
func join(chunks []bgzf.Chunk) (joined []bgzf.Chunk) {
	slices.SortFunc(chunks, func(a, b bgzf.Chunk) int { return cmp.Compare(a.From, b.From) })
	for _, next := range chunks {
		if last := len(joined) - 1; last >= 0 && next.From.Block() <= joined[last].To.Block() {
			joined[last].To = max(joined[last].To, next.To)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}
