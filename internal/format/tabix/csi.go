package tabix

import (
	"bytes"
	"slices"

	hts "github.com/biogo/hts/bgzf"
	"github.com/biogo/hts/csi"

	"github.com/truthscore/truthscore/internal/format/bgzf"
)

// The smallest bins of a .csi have 2^leafBits bases. Five levels above them reach 2^32.
const leafBits = 17

// leaf is a smallest bin, as a record of biogo's.
type leaf struct{ contig, number int }

func (l leaf) RefID() int { return l.contig }
func (l leaf) Start() int { return l.number << leafBits }
func (l leaf) End() int   { return l.Start() + 1 }

// encodeCSI gives each smallest bin one chunk, with all the records that overlap it.
// biogo's builder is not given the records themselves, because it misnumbers the larger
// bins and searches all bins for each record.
func encodeCSI(contigs []*Contig) ([]byte, error) {
	index := csi.New(leafBits, csi.DefaultDepth)
	index.Version = 1                                      // htslib reads no other
	index.Auxilliary = appendColumnsAndNames(nil, contigs) //nolint:misspell // The field is biogo's.
	for id, c := range contigs {
		bin, uncounted := leaf{contig: id}, c.records
		var to bgzf.Offset
		for windows := range slices.Chunk(c.windows, 1<<(leafBits-windowBits)) {
			from := windows[0].From
			for _, window := range windows {
				to = max(to, window.To)
			}
			chunk := hts.Chunk{Begin: from.After(c.BaseOffset).HTS(), End: to.After(c.BaseOffset).HTS()}
			// The builder counts what is added as mapped, and tools print that as the number of
			// records, so the first bin is added once for each.
			for more := from < to; more; more = uncounted > 0 {
				if err := index.Add(bin, chunk, uncounted > 0, true); err != nil {
					return nil, err
				}
				uncounted--
			}
			bin.number++
		}
	}
	var out bytes.Buffer
	err := csi.WriteTo(&out, index)
	return out.Bytes(), err
}
