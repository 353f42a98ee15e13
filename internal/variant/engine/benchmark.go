package engine

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/input"
	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/compare"
	"github.com/truthscore/truthscore/internal/variant/minos"
)

// residentReference is the size up to which a reference stays in memory between
// queries. A larger one is let go a contig at a time.
const residentReference = 64 << 20

// benchmark is a round's files, read and fitted together as validators do it.
type benchmark struct {
	compare.Benchmark
	// window is what the truth was cut to, or nil.
	window    *vcf.Window
	confident minos.ConfidentSource
	// targets is nil without a mutations VCF.
	targets *minos.Targets
	notes   compare.Notes
	mapped  mapping
}

// loadBenchmark reads a round's files. The caller closes the benchmark.
func loadBenchmark(ctx context.Context, files []input.File, setup Setup) (*benchmark, error) {
	b := &benchmark{notes: compare.Notes{}}
	b.ReferenceName = files[referenceFile].Name
	err := b.loadTruthAndReference(ctx, files, setup)
	if err == nil {
		err = b.chooseConfident(files, setup)
	}
	if err == nil && files[mutationsFile].Handle != nil {
		err = b.loadTargets(ctx, files[mutationsFile])
	}
	if err != nil {
		b.close()
		return nil, err
	}
	return b, nil
}

func (b *benchmark) close() { b.mapped.unmap() }

// loadTruthAndReference reads only the contigs of the reference that are needed.
// A region names its own, and is checked before the truth, which may be a genome's.
func (b *benchmark) loadTruthAndReference(ctx context.Context, files []input.File, setup Setup) (err error) {
	options := compare.TruthOptions(setup.Sample)
	// Finding the mark means searching every INFO, so it is asked for only where it matters.
	if !setup.Plain && (setup.Region == nil || files[mutationsFile].Handle == nil) {
		options.Mark = minos.PlantedMark
	}
	if setup.Region != nil {
		if err := b.openRegion(files, setup.Region); err != nil {
			return err
		}
		options.Window = b.window
	}
	if b.Truth, err = readVCF(ctx, files[truthFile], options); err != nil {
		return err
	}
	if setup.Region != nil {
		err = b.dropContigsOutside(setup.Region)
	} else {
		err = b.openReference(files, b.Truth.ContigNames())
	}
	if err != nil {
		return err
	}
	// Validators cut the truth before hap.py renames it, and would be left with nothing.
	renamed := compare.AdoptPrefix(b.Truth, compare.IsPrefixed(b.Reference.Names))
	b.notes.Flag(compare.Departure, compare.TruthInput, contigsRenamed,
		renamed && (setup.Region != nil || minos.ChooseConfident(nil, b.Truth, false, false) == minos.AroundPlanted))
	return nil
}

const contigsRenamed = "contigs_renamed"

func (b *benchmark) openReference(files []input.File, contigs []string) (err error) {
	if b.mapped, err = mapFile(files[referenceFile]); err != nil {
		return err
	}
	index, err := mapFile(files[referenceIndexFile])
	if err != nil {
		return err
	}
	defer index.unmap()
	wanted := map[string]bool{}
	for _, name := range contigs {
		wanted[name], wanted[compare.WithPrefix(name)] = true, true
	}
	if b.Reference, err = fasta.Open(b.ReferenceName, b.mapped, index, func(name string) bool { return wanted[name] }); err != nil {
		return err
	}
	if mapped := b.mapped; len(mapped) > residentReference {
		mapped.release(mapped)
		if len(b.Reference.Sequences) > 1 {
			b.Release = func(seq *fasta.Sequence) { mapped.release(seq.Text()) }
		}
	}
	return nil
}

func (b *benchmark) openRegion(files []input.File, region *minos.Region) error {
	if err := b.openReference(files, []string{region.Contig}); err != nil {
		return err
	}
	interval, seq := region.Interval(), b.Reference.Sequences[region.Contig]
	switch {
	case seq == nil:
		return fault.New(fault.InvalidRegion, "the region is on %q, but %s has no such contig; it has %s",
			region.Contig, b.ReferenceName, compare.ListNames(b.Reference.Names))
	case interval.Start >= seq.Len():
		return fault.New(fault.InvalidRegion, "the region starts at %d, past the end of %s, which has %d bases in %s",
			region.Start, region.Contig, seq.Len(), b.ReferenceName)
	}
	// Validators score a region that only overhangs, so we must too.
	b.notes.Flag(compare.Warning, compare.ReferenceInput, "region_past_contig_end", interval.End > seq.Len())
	prefixed := compare.IsPrefixed(b.Reference.Names)
	b.window = &vcf.Window{Start: interval.Start, End: interval.End, OnContig: func(name string) bool {
		return name == region.Contig || prefixed && compare.WithPrefix(name) == region.Contig
	}}
	return nil
}

func (b *benchmark) dropContigsOutside(region *minos.Region) error {
	names := b.Truth.ContigNames()
	b.Truth.Contigs = slices.DeleteFunc(b.Truth.Contigs, func(c *vcf.Contig) bool { return len(c.Records) == 0 })
	switch {
	case len(b.Truth.Contigs) > 0:
		return nil
	case len(names) == 0 || slices.ContainsFunc(names, b.window.OnContig):
		return fault.New(fault.NothingToCount, "%s has no record in the region %s:%d-%d", b.Truth.Name, region.Contig, region.Start, region.End)
	default:
		return fault.New(fault.NoCommonContig, "the region is on %q, but %s has %s", region.Contig, b.Truth.Name, compare.ListNames(names))
	}
}

func (b *benchmark) chooseConfident(files []input.File, setup Setup) error {
	file, region := files[confidentFile], setup.Region
	b.confident = minos.ChooseConfident(region, b.Truth, files[mutationsFile].Handle != nil, file.Handle != nil)
	if b.confident != minos.FromBED {
		b.Confident = b.confident.Intervals(region, b.Truth, nil)
		return nil
	}
	t, err := openText(file)
	if err != nil {
		return err
	}
	intervals, err := bed.Read(t)
	if err != nil {
		return err
	}
	// hap.py would then assess the truth's own bases, and so no false call elsewhere.
	if len(intervals.Intervals) == 0 && !setup.Plain {
		return fault.New(fault.MalformedFile, "%s has no intervals; did its export fail?", file.Name)
	}
	b.notes.Add(compare.Departure, compare.ConfidentInput, "irregular_line", intervals.Irregular)
	b.Confident = b.confident.Intervals(region, b.Truth, intervals)

	// hap.py never renames a BED, and would find nothing confident. A BED that only
	// misses the region is another matter: validators score that, as an empty one.
	names := slices.Sorted(maps.Keys(intervals.Intervals))
	missesRegion := region != nil && !slices.ContainsFunc(names, func(name string) bool { return sameContig(name, region.Contig) })
	if len(names) > 0 && !b.sharesContig(names) && !missesRegion {
		return b.noCommonContig("confident regions", file.Name, names)
	}
	b.notes.Flag(compare.Warning, compare.ConfidentInput, "no_interval", len(names) == 0 || region != nil && len(b.Confident[region.Contig]) == 0)
	return nil
}

// sameContig reports whether two names differ at most in case and "chr".
func sameContig(a, b string) bool {
	return strings.TrimPrefix(strings.ToLower(a), "chr") == strings.TrimPrefix(strings.ToLower(b), "chr")
}

func (b *benchmark) loadTargets(ctx context.Context, file input.File) error {
	mutations, err := readVCF(ctx, file, vcf.Options{SitesOnly: true})
	if err != nil {
		return err
	}
	renamed := compare.AdoptPrefix(mutations, compare.IsPrefixed(b.Reference.Names))
	b.notes.Flag(compare.Departure, compare.MutationsInput, contigsRenamed, renamed)
	if names := mutations.ContigNames(); len(names) > 0 && !b.sharesContig(names) {
		return b.noCommonContig("mutations", file.Name, names)
	}
	b.targets = minos.NewTargets(mutations)
	return nil
}

// sharesContig reports whether the truth is on any of these contigs. An empty
// truth has a fault of its own to report.
func (b *benchmark) sharesContig(names []string) bool {
	named := map[string]bool{}
	for _, name := range names {
		named[name] = true
	}
	return len(b.Truth.Contigs) == 0 || slices.ContainsFunc(b.Truth.Contigs, func(c *vcf.Contig) bool { return named[c.Name] })
}

func (b *benchmark) noCommonContig(role, name string, contigs []string) error {
	return fault.New(fault.NoCommonContig, "the %s and the truth share no contig: %s has %s, %s has %s",
		role, name, compare.ListNames(contigs), b.Truth.Name, compare.ListNames(b.Truth.ContigNames()))
}
