package fasta

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/biogo/hts/fai"

	"github.com/truthscore/truthscore/internal/format/bgzf"
	"github.com/truthscore/truthscore/internal/format/text"
)

// mostBetween bounds what may stand between two contigs' bases: a header and line ends.
const mostBetween = 1 << 20

// openIndexed returns the Reference that the .fai describes, or nil if it does not fit.
func (f File) openIndexed(t *text.File, want func(string) bool) *Reference {
	index, err := fai.ReadFrom(bytes.NewReader(f.FAI))
	if err != nil || len(index) == 0 {
		return nil
	}
	records := slices.SortedFunc(maps.Values(index), func(a, b fai.Record) int { return cmp.Compare(a.Start, b.Start) })
	switch {
	case t.Verbatim():
		return indexed{plain: f.Content}.open(records, want)
	case !t.IsBGZF():
		return nil
	}
	for gzi := f.GZI; ; gzi = nil {
		if blocks, err := bgzf.ListBlocks(f.Reader, len(f.Content), gzi); err == nil {
			if ref := (indexed{packed: f.bgzfText(blocks)}).open(records, want); ref != nil {
				return ref
			}
		}
		if gzi == nil {
			return nil
		}
	}
}

// indexed is the text that a .fai refers to, in one of two forms.
type indexed struct {
	plain  []byte
	packed *packedText
}

func (t indexed) size() int {
	if t.packed != nil {
		return t.packed.size()
	}
	return len(t.plain)
}

func (t indexed) bytes(start, end int) []byte {
	if t.packed != nil {
		return t.packed.bytes(start, end)
	}
	return t.plain[start:end]
}

// open returns nil unless the records account for the whole text: each header must follow
// the sequence before it, and lead straight to lines of the stated width. Where looking
// costs an inflation, only the wanted contigs, the first and the last are looked at.
func (t indexed) open(records []fai.Record, want func(string) bool) *Reference {
	ref := &Reference{Sequences: map[string]*Sequence{}, packed: t.packed}
	end := 0
	for i, r := range records {
		start := int(r.Start)
		if !isSound(r) || start < end || start-end > mostBetween || start+span(r) > t.size() {
			return nil
		}
		wanted := want(r.Name)
		if t.packed == nil || wanted || i == 0 || i == len(records)-1 {
			if !isHeaderOf(bytes.TrimLeft(t.bytes(end, start), "\r\n"), r.Name) || !t.fits(r) {
				return nil
			}
		}
		end = start + span(r)
		ref.Names = append(ref.Names, r.Name)
		if wanted {
			seq := wrapped(nil, r.Length, r.BasesPerLine, r.BytesPerLine-r.BasesPerLine)
			seq.packed, seq.offset = t.packed, start
			if t.packed == nil {
				seq.lines = t.plain[start:end]
			}
			ref.Sequences[r.Name] = seq
		}
	}
	if t.size()-end > mostBetween || len(bytes.TrimLeft(t.bytes(end, t.size()), "\r\n")) > 0 || ref.Err() != nil {
		return nil
	}
	return ref
}

func isSound(r fai.Record) bool {
	gap := r.BytesPerLine - r.BasesPerLine
	return r.Length > 0 && r.Length <= math.MaxInt32 && r.BasesPerLine > 1 && r.BasesPerLine <= math.MaxInt32 && (gap == 1 || gap == 2)
}

// span returns the bytes from a contig's first base to its last.
func span(r fai.Record) int { return int(r.Position(r.Length-1)-r.Start) + 1 }

// fits checks the first and last lines of a sequence, and what follows it.
func (t indexed) fits(r fai.Record) bool {
	start, end := int(r.Start), int(r.Start)+span(r)
	lastLine := start + (r.Length-1)/r.BasesPerLine*r.BytesPerLine
	if lastLine > start {
		for _, line := range []int{start + r.BytesPerLine, lastLine} {
			if gap := string(t.bytes(line-r.BytesPerLine+r.BasesPerLine, line)); gap != "\n" && gap != "\r\n" {
				return false
			}
		}
	}
	const sampled = 1 << 10 // an unwrapped contig is one very long line
	return countNonBases(t.bytes(start, min(start+r.BasesPerLine, start+sampled, end))) == 0 &&
		countNonBases(t.bytes(max(lastLine, end-sampled), end)) == 0 &&
		len(bytes.TrimLeft(t.bytes(end, min(end+1, t.size())), "\r\n")) == 0
}

func isHeaderOf(line []byte, name string) bool {
	return len(line) > 0 && line[0] == '>' && bytes.IndexByte(line, '\n') == len(line)-1 && contigName(line[1:]) == name
}
