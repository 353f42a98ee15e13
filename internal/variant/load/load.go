// Package load reads the inputs of a comparison from the files that a worker is given.
//
// An index is optional: one with no Handle is absent, and one that does not fit its
// file is ignored. It only ever saves time, and never changes a result.
package load

import (
	"context"

	"github.com/truthscore/truthscore/internal/files/input"
	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/text"
	"github.com/truthscore/truthscore/internal/format/vcf"
)

// Text opens a file that may be compressed.
func Text(f input.File) (*text.File, error) {
	info, err := f.Handle.Stat()
	if err != nil {
		return nil, err
	}
	return text.Open(f.Name, f.Handle, info.Size())
}

// VCF reads a VCF or BCF. Its .tbi or .csi index serves only to seek options.Window.
func VCF(ctx context.Context, f, index input.File, options vcf.Options) (*vcf.File, error) {
	t, err := Text(f)
	if err != nil {
		return nil, err
	}
	if options.Window != nil && index.Handle != nil && !isOlder(index, f) {
		content, _ := mapFile(index) // one that cannot be mapped is nil, and so unfit
		defer content.unmap()
		if file, err := vcf.Seek(ctx, t, content, options); err == nil {
			return file, nil
		}
	}
	return vcf.Read(ctx, t, options)
}

// isOlder reports whether an index was last written before its file was, as htslib judges
// it: by whole seconds, since a tool that writes both closes the index first.
func isOlder(index, f input.File) bool {
	indexInfo, indexErr := index.Handle.Stat()
	info, err := f.Handle.Stat()
	return indexErr != nil || err != nil || indexInfo.ModTime().Unix() < info.ModTime().Unix()
}

// BED reads a BED file.
func BED(f input.File) (*bed.File, error) {
	t, err := Text(f)
	if err != nil {
		return nil, err
	}
	return bed.Read(t)
}
