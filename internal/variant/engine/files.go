package engine

import (
	"context"
	"fmt"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/truthscore/truthscore/internal/files/input"
	"github.com/truthscore/truthscore/internal/format/text"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/load"
)

// The places of a job's files. One that is absent has no Handle.
const (
	referenceFile = iota
	referenceIndexFile
	truthFile
	mutationsFile
	confidentFile
	queryFile
)

// files returns the round's files, each in its place.
func (r Round) files() []input.File {
	files := make([]input.File, queryFile)
	for place, f := range map[int]*input.File{
		referenceFile: r.Reference, referenceIndexFile: r.ReferenceIndex,
		truthFile: r.Truth, mutationsFile: r.Mutations, confidentFile: r.Confident,
	} {
		if f != nil {
			files[place] = *f
		}
	}
	return files
}

// roundKey is equal for two jobs only if what one prepared serves the other. Names
// are part of it because messages repeat them.
func roundKey(files []input.File, setup Setup) string {
	key := fmt.Appendf(nil, "%v %q %t", setup.Region, setup.Sample, setup.Plain)
	for _, f := range files[:queryFile] {
		key = fmt.Appendf(key, " %q %q", f.Name, f.ID)
	}
	return string(key)
}

func openText(f input.File) (*text.File, error) {
	return load.Text(f)
}

func readVCF(ctx context.Context, f input.File, options vcf.Options) (*vcf.File, error) {
	return load.VCF(ctx, f, input.File{}, options)
}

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
