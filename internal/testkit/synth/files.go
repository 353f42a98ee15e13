package synth

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/truthscore/truthscore/internal/format/bgzf"
	"github.com/truthscore/truthscore/internal/format/tabix"
)

// fileSet creates buffered files. No write is checked: each file keeps its first
// error for close.
type fileSet struct {
	dir   string
	files []*file
	err   error
}

type file struct {
	*bufio.Writer
	path   string
	handle *os.File
}

func (s *fileSet) create(name string) *file {
	f := &file{path: filepath.Join(s.dir, name)}
	var err error
	f.handle, err = os.Create(f.path)
	f.Writer = bufio.NewWriterSize(f.handle, 64<<10)
	s.files, s.err = append(s.files, f), cmp.Or(s.err, err)
	return f
}

func (s *fileSet) close() error {
	for _, f := range s.files {
		s.err = cmp.Or(s.err, f.Flush(), f.handle.Close())
	}
	return s.err
}

type fastaWriter struct {
	text, index *file
	offset      int
}

func newFastaWriter(files *fileSet, name string) *fastaWriter {
	return &fastaWriter{text: files.create(name), index: files.create(name + ".fai")}
}

func (w *fastaWriter) add(name, seq string) {
	const width = 60
	n, _ := fmt.Fprintf(w.text, ">%s\n", name)
	fmt.Fprintf(w.index, "%s\t%d\t%d\t%d\t%d\n", name, len(seq), w.offset+n, width, width+1)
	w.offset += n + len(seq) + (len(seq)+width-1)/width
	for start := 0; start < len(seq); start += width {
		_, _ = w.text.WriteString(seq[start:min(start+width, len(seq))])
		_ = w.text.WriteByte('\n')
	}
}

// meanBlock is the length of a gVCF's reference blocks.
const meanBlock = 40

type vcfWriter struct {
	path   string
	layout *layout
	out    io.Writer
	line   []byte
	// These are set if the file is compressed.
	packed    *bgzf.Writer
	indexFile *file
	index     []*tabix.Contig
}

func newVCFWriter(files *fileSet, name string, compress bool, contigs string, l *layout) *vcfWriter {
	if compress {
		name += ".gz"
	}
	f := files.create(name)
	w := &vcfWriter{path: f.path, layout: l, out: f}
	if compress {
		w.packed, w.indexFile = bgzf.NewWriter(f), files.create(name+".tbi")
		w.out = w.packed
	}
	_, _ = w.out.Write(l.header(contigs))
	return w
}

// add writes one contig's sorted calls, and returns how many lines that took.
func (w *vcfWriter) add(g *generator, calls []call) (lines int) {
	covered := 0
	fillTo := func(end int) {
		for ; w.layout.blocks && covered < end; lines++ {
			start := covered
			covered = min(end, start+1+int(meanBlock*g.ExpFloat64()))
			w.write(g.name, start, covered, appendBlock(w.line[:0], g, start, covered))
		}
	}
	for _, c := range calls {
		if fillTo(min(c.pos, len(g.seq))); w.layout.blocks && !slices.Contains(c.alts, "<NON_REF>") {
			c = c.withExtraAlt("<NON_REF>")
		}
		end := cmp.Or(c.infoEnd, c.end())
		w.write(g.name, c.pos, end, w.layout.appendRecord(w.line[:0], g, c))
		covered = max(covered, end, c.pos)
	}
	fillTo(len(g.seq))
	return lines + len(calls)
}

func (w *vcfWriter) write(contig string, start, end int, line []byte) {
	w.line = line
	if w.packed == nil {
		_, _ = w.out.Write(line)
		return
	}
	if len(w.index) == 0 || w.index[len(w.index)-1].Name != contig {
		w.index = append(w.index, &tabix.Contig{Name: contig})
	}
	from := w.packed.Offset()
	_, _ = w.out.Write(line)
	w.index[len(w.index)-1].Add(start, end, from, w.packed.Offset())
}

func (w *vcfWriter) finish() error {
	if w.packed == nil {
		return nil
	}
	return errors.Join(w.packed.Close(), tabix.Write(w.indexFile, w.index))
}
