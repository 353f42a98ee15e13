package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/truthscore/truthscore/internal/files/outfile"
	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/text"
	"github.com/truthscore/truthscore/internal/testkit/synth"
)

// round is a folder of inputs in the layout of package synth, with an uncompressed,
// indexed reference and BGZF VCFs.
type round struct {
	dir, region string
}

func (r *round) path(name string) string  { return filepath.Join(r.dir, name) }
func (r *round) query(name string) string { return r.path("queries/" + name + ".vcf.gz") }

// source makes a round, or gives nil if its data is not there.
type source func() (*round, error)

// synthetic returns a round like Minos's largest, 24,000 records on 15 Mb, after change.
func (b *bench) synthetic(name string, change func(*synth.Options)) source {
	o := synth.Human()
	o.Seed, o.Length, o.Density, o.Planted, o.BGZF = b.Seed, 15_000_000, 1.6, 600, true
	change(&o)
	return func() (*round, error) {
		dir, err := b.generated(name, func(dir string) error {
			_, err := synth.Write(dir, o)
			return err
		})
		return &round{dir: dir, region: wholeContig(o)}, err
	}
}

// typicalRound has a batch of callsets.
func (b *bench) typicalRound() source {
	return b.synthetic("round", func(o *synth.Options) { o.Queries = batchSize })
}

func (b *bench) genome() source {
	return b.synthetic("genome", func(o *synth.Options) { o.Contigs, o.Length = 22, 112_000_000 })
}

// within returns a source's round with another region.
func within(region string, from source) source {
	return func() (*round, error) {
		r, err := from()
		if r != nil {
			r.region = region
		}
		return r, err
	}
}

// public returns a copy of one of the public rounds.
func (b *bench) public(name string) source {
	return func() (*round, error) {
		from := filepath.Join(b.Rounds, name)
		var set struct{ Region string }
		about, err := os.ReadFile(filepath.Join(from, "set.json"))
		if errors.Is(err, os.ErrNotExist) {
			return nil, nil
		}
		if err := cmp.Or(err, json.Unmarshal(about, &set)); err != nil {
			return nil, err
		}
		dir, err := b.generated(name, func(dir string) error {
			if err := os.CopyFS(dir, os.DirFS(from)); err != nil {
				return err
			}
			packed, err := os.ReadFile(filepath.Join(dir, "ref.fa.gz"))
			return cmp.Or(err, writeReference(dir, packed))
		})
		return &round{dir: dir, region: set.Region}, err
	}
}

// longChromosome is a 5 Mb round whose reference goes on to 250 Mb.
func (b *bench) longChromosome() (*round, error) {
	o := synth.Human()
	o.Seed, o.BGZF = b.Seed, true
	dir, err := b.generated("chromosome", func(dir string) error {
		files, err := synth.Write(dir, o)
		if err != nil {
			return err
		}
		content, err := os.ReadFile(files.Reference)
		_, bases, _ := bytes.Cut(content, []byte{'\n'})
		return cmp.Or(err, writeReference(dir, append(content, bytes.Repeat(bases, 49)...)))
	})
	return &round{dir: dir, region: wholeContig(o)}, err
}

func wholeContig(o synth.Options) string {
	if o.Contigs > 1 {
		return ""
	}
	return fmt.Sprintf("chr20:1-%d", o.Length)
}

// writeReference writes a FASTA as ref.fa, with its index.
func writeReference(dir string, content []byte) error {
	in, err := text.FromBytes("ref.fa", content)
	if err != nil {
		return err
	}
	return outfile.Write(filepath.Join(dir, "ref.fa.fai"), func(index io.Writer) error {
		return outfile.Write(filepath.Join(dir, "ref.fa"), func(out io.Writer) error { return fasta.Rewrite(in, out, index) })
	})
}

// withPlainGzip adds the query "gzip": q1 as one gzip stream, which only one core can inflate.
func withPlainGzip(from source) source {
	return func() (*round, error) {
		r, err := from()
		if err != nil {
			return nil, err
		}
		content, err := os.ReadFile(r.query("q1"))
		if err != nil {
			return nil, err
		}
		in, err := gzip.NewReader(bytes.NewReader(content))
		if err != nil {
			return nil, err
		}
		return r, outfile.Write(r.query("gzip"), func(out io.Writer) error {
			packed := gzip.NewWriter(out)
			_, err := io.Copy(packed, in)
			return errors.Join(err, packed.Close())
		})
	}
}
