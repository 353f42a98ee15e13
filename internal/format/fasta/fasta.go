// Package fasta gives random access to the contigs of a FASTA file.
//
// A contig's name is its header up to the first space. Lines may have any
// width, either case and either line end. A samtools .fai index, and a bgzip .gzi,
// only save a scan: each is checked against the file, and ignored if it does not fit.
package fasta

import (
	"bytes"
	"io"

	"github.com/truthscore/truthscore/internal/format/text"
)

// File is a FASTA file as it is stored.
type File struct {
	Name string
	// Content is used in place, so it must outlive the Reference.
	Content []byte
	// Reader gives the same bytes. Whatever is read only once is read through it, so that
	// it does not become resident if Content is mapped.
	Reader io.ReaderAt
	// Scanned, if set, is told of each part of Content that a scan has finished with.
	Scanned func(part []byte)
	// FAI and GZI are the contents of the indexes, or nil.
	FAI, GZI []byte
}

// Reference is the contigs of a FASTA file.
type Reference struct {
	// Names lists every contig, in the file's order.
	Names []string
	// Sequences has the contigs that were asked for.
	Sequences map[string]*Sequence

	// packed holds the sequences that are not in memory as they are read, or is nil.
	packed *packedText
}

// Open is [File.Open] for a file in memory, with the content of its .fai or nil.
func Open(name string, content, fai []byte, want func(contig string) bool) (*Reference, error) {
	return File{Name: name, Content: content, Reader: bytes.NewReader(content), FAI: fai}.Open(want)
}

// Open finds the contigs that want accepts. A plain file is read in place, and a
// bgzipped one that has a .fai is inflated a block at a time, as its bases are read.
// Any other is unpacked once, and held packed again if it is large.
func (f File) Open(want func(contig string) bool) (*Reference, error) {
	t, err := text.Open(f.Name, f.Reader, int64(len(f.Content)))
	if err != nil {
		return nil, err
	}
	if ref := f.openIndexed(t, want); ref != nil {
		return ref, nil
	}
	if t.Verbatim() {
		return f.scan(want)
	}
	return unpack(t, want)
}

// Err returns the damage, if any, that was met in reading bases. Such bases read as 0,
// so no result stands until Err has returned nil.
func (r *Reference) Err() error {
	if r.packed == nil {
		return nil
	}
	return r.packed.err()
}

func contigName(header []byte) string {
	for name := range bytes.FieldsSeq(header) {
		return string(name)
	}
	return ""
}
