package vcf

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/truthscore/truthscore/internal/format"
	"github.com/truthscore/truthscore/internal/format/bgzf"
	"github.com/truthscore/truthscore/internal/format/tabix"
	"github.com/truthscore/truthscore/internal/format/text"
)

// Repack writes a VCF or BCF as VCF in BGZF with a tabix index, for another program to judge.
//
// It copies the header, and the records whose one-based line number keep accepts,
// as they are but for their line ends. Of several samples, a chosen one is kept
// alone. Records are checked only as far as the index needs.
func Repack(f *text.File, sample string, keep func(line int) bool, out, index io.Writer) error {
	h, err := readHeader(f, Options{Sample: sample, SitesOnly: sample == ""})
	if err != nil {
		return err
	}
	r := repacker{name: f.Name, out: bgzf.NewWriter(out), keys: newKeyCache(h), seen: map[string]bool{}}
	if sample != "" && len(h.samples) > 1 {
		r.column = len(fixedColumns) + 1 + h.sample
	}
	var problem error
	err = h.eachLine(f, func(number int, line []byte) bool {
		switch {
		case len(bytes.TrimSpace(line)) == 0:
		case line[0] == '#':
			problem = r.write(line)
		case keep(number):
			problem = r.writeRecord(number, line)
		}
		return problem == nil
	})
	if err := errors.Join(err, problem, r.out.Close()); err != nil {
		return err
	}
	if err = tabix.Write(index, r.contigs); errors.Is(err, tabix.ErrTooLong) {
		return format.TooLarge.Errorf("%s cannot be indexed: %v", f.Name, err)
	}
	return err
}

type repacker struct {
	name string
	out  *bgzf.Writer
	// column is that of the one sample to keep, or 0 to keep all.
	column int
	keys   keyCache

	contigs []*tabix.Contig
	seen    map[string]bool
	lastPos int
}

func (r *repacker) write(line []byte) error {
	if r.column > 0 && !bytes.HasPrefix(line, []byte("##")) {
		if columns := bytes.Split(line, []byte{'\t'}); r.column < len(columns) {
			line = bytes.Join(slices.Concat(columns[:len(fixedColumns)+1], columns[r.column:r.column+1]), []byte{'\t'})
		}
	}
	if _, err := r.out.Write(line); err != nil {
		return err
	}
	_, err := r.out.Write([]byte{'\n'})
	return err
}

func (r *repacker) writeRecord(number int, line []byte) error {
	chrom, rest := cut(line, '\t')
	field, rest := cut(rest, '\t')
	_, rest = cut(rest, '\t')
	ref, rest := cut(rest, '\t')
	for range 3 { // ALT, QUAL and FILTER
		_, rest = cut(rest, '\t')
	}
	info, _ := cutLong(rest, '\t')
	pos, digits := leadingNumber(field)
	opens := len(r.contigs) == 0 || r.contigs[len(r.contigs)-1].Name != string(chrom)
	switch {
	case digits == 0 || !isToken(chrom):
		return format.Malformed.At(r.name, number, "a record opens with CHROM and POS, separated by a tab, but this opens with %.40q", line)
	case opens && r.seen[string(chrom)], !opens && pos < r.lastPos:
		return format.Malformed.At(r.name, number, "this record is out of order, so the file cannot be indexed; sort it with bcftools sort")
	case opens && len(r.contigs) == MaxContigs:
		return format.TooLarge.Errorf("%s has records on more than %d contigs", r.name, MaxContigs)
	case opens:
		r.contigs, r.seen[string(chrom)] = append(r.contigs, &tabix.Contig{Name: string(chrom)}), true
	}
	r.lastPos = pos
	from, record := r.out.Offset(), Record{Pos: int32(min(pos, maxPos) - 1)}
	record.End, _ = r.keys.readInfo(info, new(odditySet))
	if err := r.write(line); err != nil {
		return err
	}
	r.contigs[len(r.contigs)-1].Add(int(record.Pos), int(reach(&record, len(ref))), from, r.out.Offset())
	return nil
}
