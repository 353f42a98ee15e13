package join

import (
	"cmp"

	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
)

// pairing tells which files have a line for each mate of a pair.
type pairing struct{ calls, truth bool }

// reads turns each id's lines into one read or two, and counts which files have them.
// Both ways of joining end here.
type reads struct {
	files []File
	// firstOutput is the place in files of the first output: 1 after a truth file, else 0.
	firstOutput int
	counts      []idCounts
	pairing     pairing
	yield       func(*Read) error

	// These go by file. lacks[i][j] counts the reads of file i that file j does not have.
	listed, unclassified []uint64
	lacks                [][]uint64

	read    Read
	entries []entry
}

func newReads(s Sample, yield func(*Read) error) *reads {
	files := s.files()
	n := len(files)
	r := &reads{
		files: files, firstOutput: n - len(s.Outputs), counts: make([]idCounts, n), yield: yield,
		listed: make([]uint64, n), unclassified: make([]uint64, n), lacks: make([][]uint64, n),
		read: Read{Calls: make([]taxon.Code, len(s.Outputs))}, entries: make([]entry, n),
	}
	for i := range r.lacks {
		r.lacks[i] = make([]uint64, n)
	}
	return r
}

func (r *reads) hasTruthFile() bool { return r.firstOutput > 0 }

// add takes the lines that each file has for one id.
func (r *reads) add(id []byte, from origin, byFile []idLines) error {
	r.read.ID, r.read.Truth, r.read.ReadType = id, from.truth, from.readType
	if !r.pairing.calls {
		for i, lines := range byFile {
			r.entries[i] = lines.first
		}
		return r.addRead()
	}
	for _, mate := range [...]uint8{1, 2} {
		for i, lines := range byFile {
			r.entries[i] = lines.ofMate(mate)
		}
		if r.hasTruthFile() && !r.pairing.truth {
			r.entries[0] = byFile[0].first
		}
		r.read.Mate = mate
		if err := r.addRead(); err != nil {
			return err
		}
	}
	return nil
}

func (r *reads) addRead() error {
	present := 0
	for i, e := range r.entries {
		if e.present() {
			present++
			r.listed[i]++
			if taxon.IsUnclassified(e.code()) {
				r.unclassified[i]++
			}
		}
	}
	if present < len(r.entries) {
		r.countLacking()
	}
	if present == 0 || r.hasTruthFile() && !r.entries[0].present() {
		return nil
	}
	if r.hasTruthFile() {
		r.read.Truth = r.entries[0].code()
	}
	r.read.Length = 0
	for i, e := range r.entries[r.firstOutput:] {
		r.read.Calls[i], r.read.Length = e.code(), cmp.Or(r.read.Length, e.length)
	}
	return r.yield(&r.read)
}

func (r *reads) countLacking() {
	for i, own := range r.entries {
		if !own.present() {
			continue
		}
		for j, other := range r.entries {
			if !other.present() {
				r.lacks[i][j]++
			}
		}
	}
}
