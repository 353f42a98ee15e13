package load

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/truthscore/truthscore/internal/files/input"
	"github.com/truthscore/truthscore/internal/format/fasta"
)

// residentBytes is the size up to which a reference stays in memory between
// queries. A larger one is let go a contig at a time.
const residentBytes = 64 << 20

// Reference is an opened FASTA file. It stays usable after its files are closed.
// Check [fasta.Reference.Err] before a result stands.
type Reference struct {
	*fasta.Reference
	mapped mapping
	// releases tells whether Release lets anything go.
	releases bool
}

// OpenReference opens the contigs that want accepts, with the help of a .fai and,
// for a bgzipped file, a .gzi. The caller closes the Reference.
func OpenReference(f, fai, gzi input.File, want func(contig string) bool) (*Reference, error) {
	content, err := mapFile(f)
	if err != nil {
		return nil, err
	}
	// An index that cannot be mapped is nil, and so ignored like any other that is unfit.
	faiContent, _ := mapFile(fai)
	defer faiContent.unmap()
	gziContent, _ := mapFile(gzi)
	defer gziContent.unmap()
	file := fasta.File{Name: f.Name, Content: content, Reader: f.Handle, FAI: faiContent, GZI: gziContent}
	if len(content) > residentBytes {
		file.Scanned = content.release
	}
	opened, err := file.Open(want)
	if err != nil {
		content.unmap()
		return nil, err
	}
	if len(content) > residentBytes {
		content.release(content)
	}
	bases := 0
	for _, seq := range opened.Sequences {
		bases += int(seq.Len())
	}
	return &Reference{Reference: opened, mapped: content, releases: len(opened.Sequences) > 1 && bases > residentBytes}, nil
}

// Release tells that a contig's bases will not be needed for a while. They can still
// be read, by this goroutine or another.
func (r *Reference) Release(seq *fasta.Sequence) {
	if r.releases {
		seq.Forget()
		r.mapped.release(seq.Text())
	}
}

// Close ends the use of all the sequences.
func (r *Reference) Close() { r.mapped.unmap() }

// mapping is a file's content, mapped read-only. It is nil for an absent or empty file.
type mapping []byte

func mapFile(f input.File) (mapping, error) {
	if f.Handle == nil {
		return nil, nil
	}
	info, err := f.Handle.Stat()
	if err != nil || info.Size() == 0 {
		return nil, err
	}
	return unix.Mmap(int(f.Handle.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_SHARED)
}

func (m mapping) unmap() {
	if m != nil {
		_ = unix.Munmap(m) // fails only for what was never mapped
	}
}

// release takes the pages of a part out of the worker's resident memory, if it is
// a part of the mapping at all. They come back when they are next read.
func (m mapping) release(part []byte) {
	offset := uintptr(unsafe.Pointer(unsafe.SliceData(part))) - uintptr(unsafe.Pointer(unsafe.SliceData(m)))
	if offset < uintptr(len(m)) {
		start := int(offset)
		_ = unix.Madvise(m[start-start%os.Getpagesize():start+len(part)], unix.MADV_DONTNEED) // only advice
	}
}
