package fasta

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/biogo/hts/fai"

	"github.com/truthscore/truthscore/internal/format/text"
)

const rewrittenWidth = 60

// Rewrite writes a FASTA file as other programs need it, uncompressed and evenly
// wrapped, and its samtools index. It streams, and leaves checking to [Open].
func Rewrite(f *text.File, out, index io.Writer) error {
	w := rewriter{out: bufio.NewWriterSize(out, 256<<10), index: fai.Index{}}
	if err := walk(f, w.beginContig, w.addBases); err != nil {
		return err
	}
	w.endContig()
	buffered := bufio.NewWriter(index)
	return errors.Join(w.out.Flush(), fai.WriteTo(buffered, w.index), buffered.Flush())
}

// rewriter checks no write, since a bufio.Writer keeps its first error for Flush.
type rewriter struct {
	out     *bufio.Writer
	index   fai.Index
	written int
	// The current contig, where its bases begin, and how many it has so far.
	name           string
	offset, length int
}

func (w *rewriter) write(p []byte) {
	n, _ := w.out.Write(p)
	w.written += n
}

func (w *rewriter) beginContig(header []byte) error {
	w.endContig()
	name := contigName(header)
	w.write([]byte(">" + name + "\n"))
	w.name, w.offset, w.length = name, w.written, 0
	return nil
}

func (w *rewriter) addBases(lines []byte) error {
	for bases := range bytes.FieldsSeq(lines) {
		for len(bases) > 0 {
			n := min(len(bases), rewrittenWidth-w.length%rewrittenWidth)
			w.write(bases[:n])
			bases, w.length = bases[n:], w.length+n
			if w.length%rewrittenWidth == 0 {
				w.write([]byte{'\n'})
			}
		}
	}
	return nil
}

func (w *rewriter) endContig() {
	if w.length%rewrittenWidth != 0 {
		w.write([]byte{'\n'})
	}
	// Of two contigs with one name, samtools indexes the first.
	if _, again := w.index[w.name]; w.offset > 0 && !again {
		width := min(w.length, rewrittenWidth)
		w.index[w.name] = fai.Record{Name: w.name, Length: w.length, Start: int64(w.offset), BasesPerLine: width, BytesPerLine: width + 1}
	}
}
