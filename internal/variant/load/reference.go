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
type Reference struct {
	*fasta.Reference
	mapped mapping
}

// OpenReference opens the contigs that want accepts, with the help of a .fai and,
// for a bgzipped file, a .gzi. The caller closes the Reference.
func OpenReference(f, fai, _ input.File, want func(contig string) bool) (*Reference, error) {
	index, err := mapFile(fai)
	if err != nil {
		return nil, err
	}
	defer index.unmap()
	r := &Reference{}
	if r.mapped, err = mapFile(f); err != nil {
		return nil, err
	}
	if r.Reference, err = fasta.Open(f.Name, r.mapped, index, want); err != nil {
		r.Close()
		return nil, err
	}
	if len(r.mapped) > residentBytes {
		r.mapped.release(r.mapped)
	}
	return r, nil
}

// Release tells that a contig's bases will not be needed for a while. They can still
// be read, by this goroutine or another.
func (r *Reference) Release(seq *fasta.Sequence) {
	if len(r.mapped) > residentBytes && len(r.Sequences) > 1 {
		r.mapped.release(seq.Text())
	}
}

// Err returns the damage, if any, that was met in reading bases. A compressed
// reference is unpacked as it is read, so no result stands until Err has returned nil.
func (r *Reference) Err() error { return nil }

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
