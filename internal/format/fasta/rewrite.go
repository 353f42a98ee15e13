package fasta

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/truthscore/truthscore/internal/format/text"
)

const rewrittenWidth = 60

// Rewrite writes a FASTA file as other programs need it, uncompressed and evenly
// wrapped, and its samtools index. It streams, and leaves checking to [Open].
func Rewrite(f *text.File, out, index io.Writer) error {
	w := rewriter{out: bufio.NewWriterSize(out, 256<<10), index: bufio.NewWriter(index)}
	if err := walk(f, func(header []byte) { w.beginContig(contigName(header)) }, w.addBases); err != nil {
		return err
	}
	w.endContig()
	return errors.Join(w.out.Flush(), w.index.Flush())
}

// rewriter checks no write, since a bufio.Writer keeps its first error for Flush.
type rewriter struct {
	out, index *bufio.Writer
	written    int
	// The current contig, where its bases begin, and how many it has so far.
	name           string
	offset, length int
}

func (w *rewriter) write(p []byte) {
	n, _ := w.out.Write(p)
	w.written += n
}

func (w *rewriter) beginContig(name string) {
	w.endContig()
	w.write([]byte(">" + name + "\n"))
	w.name, w.offset, w.length = name, w.written, 0
}

func (w *rewriter) addBases(lines []byte) {
	for bases := range bytes.FieldsSeq(lines) {
		for len(bases) > 0 {
			n := min(len(bases), rewrittenWidth-w.length%rewrittenWidth)
			w.write(bases[:n])
			if bases, w.length = bases[n:], w.length+n; w.length%rewrittenWidth == 0 {
				w.write([]byte{'\n'})
			}
		}
	}
}

func (w *rewriter) endContig() {
	if w.length%rewrittenWidth != 0 {
		w.write([]byte{'\n'})
	}
	if w.offset > 0 {
		width := min(w.length, rewrittenWidth)
		_, _ = fmt.Fprintf(w.index, "%s\t%d\t%d\t%d\t%d\n", w.name, w.length, w.offset, width, width+1)
	}
}
