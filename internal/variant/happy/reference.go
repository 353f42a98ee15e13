package happy

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/truthscore/truthscore/internal/confine/sandbox"
	"github.com/truthscore/truthscore/internal/fault"
)

// reference is a FASTA and an SDF, kept from eviction until they are released.
type reference struct {
	mounts []sandbox.Mount
	// template is the SDF as hap.py sees it.
	template string
	held     []*entry
}

func (r *reference) release() {
	for _, e := range r.held {
		e.release()
	}
}

func (r *Runner) prepareReference(ctx context.Context, c Comparison) (*reference, error) {
	if c.SDF != "" {
		// hap.py would quietly build its own, every time. RTG writes this file last.
		if _, err := os.Stat(filepath.Join(c.SDF, "mainIndex")); err != nil {
			return nil, fault.New(fault.HappyNoSDF, "the reference SDF is missing, or is not a folder that \"rtg format\" wrote").Because(err)
		}
	}
	fasta, err := r.cache.get(ctx, "fasta", c.ReferenceID, func(j *job) error { return writeFASTA(j, c) })
	if err != nil {
		return nil, err
	}
	ref := &reference{mounts: []sandbox.Mount{{Host: fasta.dir, Inside: insideReference}}, held: []*entry{fasta}}
	if c.SDF != "" {
		ref.mounts, ref.template = append(ref.mounts, sandbox.Mount{Host: c.SDF, Inside: insideSDF}), insideSDF
		return ref, nil
	}
	var sdf *entry
	digest, err := os.ReadFile(filepath.Join(fasta.dir, digestName))
	if err == nil {
		sdf, err = r.cache.get(ctx, "sdf", string(digest), func(j *job) error { return r.buildSDF(ctx, j, ref.mounts) })
	}
	if err != nil {
		ref.release()
		return nil, err
	}
	// The folder above the SDF is mounted, so that no link of RTG's is followed outside.
	ref.mounts, ref.template = append(ref.mounts, sandbox.Mount{Host: sdf.dir, Inside: insideSDF}), insideSDF+"/"+sdfName
	ref.held = append(ref.held, sdf)
	return ref, nil
}

// digestName is the file with the SHA-256 of the FASTA beside it. That names the
// SDF, because one reference has many ids: as an upload, at each path, compressed.
const digestName = "sha256"

func writeFASTA(j *job, c Comparison) error {
	return fill(j.out(), []string{fastaName, fastaName + ".fai", digestName}, func(f []*os.File) error {
		if err := c.WriteReference(f[0], f[1]); err != nil {
			return err
		}
		hash := sha256.New()
		if _, err := io.Copy(hash, io.NewSectionReader(f[0], 0, math.MaxInt64)); err != nil {
			return err
		}
		_, err := fmt.Fprintf(f[2], "%x\n", hash.Sum(nil))
		return err
	})
}

func (r *Runner) buildSDF(ctx context.Context, j *job, fasta []sandbox.Mount) error {
	args := []string{"format", "-o", insideOut + "/" + sdfName, insideReference + "/" + fastaName}
	exit, err := r.run(ctx, j, slices.Concat(r.install.rtg, args), fasta)
	if err != nil {
		return err
	}
	if _, err := os.Lstat(filepath.Join(j.out(), sdfName)); err != nil || exit.Status != 0 {
		return r.failure(exit, err, fault.HappyNoSDF, "\"rtg format\" exited with status %d and built no SDF of the reference; the server's log says why")
	}
	return nil
}
