package engine

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/input"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/compare"
	"github.com/truthscore/truthscore/internal/variant/load"
	"github.com/truthscore/truthscore/internal/variant/minos"
)

// benchmark is a round's files, read and fitted together as validators do it.
type benchmark struct {
	compare.Benchmark
	// window is what the truth was cut to, or nil.
	window    *vcf.Window
	confident minos.ConfidentSource
	targets   *minos.Targets
	stretches *minos.Stretches
	// truthRecords counts those within the region, which preparing the truth takes over.
	truthRecords int
	notes        compare.Notes
	reference    *load.Reference
}

// loadBenchmark reads a round's files. The caller closes the benchmark.
func loadBenchmark(ctx context.Context, files []input.File, setup Setup) (*benchmark, error) {
	b := &benchmark{notes: compare.Notes{}, targets: &minos.Targets{Count: minos.TargetCount{Total: setup.Targets}}}
	b.ReferenceName = files[referenceFile].Name
	err := b.loadTruthAndReference(ctx, files, setup)
	if err == nil {
		err = b.chooseConfident(files, setup)
	}
	if err == nil && files[mutationsFile].Handle != nil {
		err = b.loadTargets(ctx, files[mutationsFile], setup.Region)
	}
	if err != nil {
		b.close()
		return nil, err
	}
	b.stretches, b.truthRecords = minos.NewStretches(b.Truth), countRecords(b.Truth)
	return b, nil
}

func (b *benchmark) close() {
	if b.reference != nil {
		b.reference.Close()
	}
}

func hasTargets(files []input.File, setup Setup) bool {
	return files[mutationsFile].Handle != nil || setup.Targets > 0
}

// loadTruthAndReference reads only the contigs of the reference that are needed.
// A region names its own, and is checked before the truth, which may be a genome's.
func (b *benchmark) loadTruthAndReference(ctx context.Context, files []input.File, setup Setup) (err error) {
	options := compare.TruthOptions(setup.TruthSample)
	// Finding the mark means searching every INFO, so it is asked for only where it matters.
	if !setup.Plain && (setup.Region == nil || !hasTargets(files, setup)) {
		options.Mark = minos.PlantedMark
	}
	if setup.Region != nil {
		if err := b.openRegion(files, setup.Region); err != nil {
			return err
		}
		options.Window = b.window
	}
	if b.Truth, err = load.VCF(ctx, files[truthFile], files[truthIndexFile], options); err != nil {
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

func (b *benchmark) openReference(files []input.File, contigs []string) error {
	wanted := map[string]bool{}
	for _, name := range contigs {
		wanted[name], wanted[compare.WithPrefix(name)] = true, true
	}
	reference, err := load.OpenReference(files[referenceFile], files[referenceIndexFile], files[referenceBlockIndexFile],
		func(name string) bool { return wanted[name] })
	if err != nil {
		return err
	}
	b.reference, b.Reference, b.Release = reference, reference.Reference, reference.Release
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
		return fault.New(fault.NothingToCount, "%s has no record in the region %v", b.Truth.Name, region)
	default:
		return fault.New(fault.NoCommonContig, "the region is on %q, but %s has %s", region.Contig, b.Truth.Name, compare.ListNames(names))
	}
}

func (b *benchmark) chooseConfident(files []input.File, setup Setup) error {
	file, region := files[confidentFile], setup.Region
	b.confident = minos.ChooseConfident(region, b.Truth, hasTargets(files, setup), file.Handle != nil)
	if b.confident != minos.FromBED {
		b.Confident = b.confident.Intervals(region, b.Truth, nil)
		b.notes.Flag(compare.Warning, compare.ConfidentInput, "passed_over", file.Handle != nil)
		b.notes.Flag(compare.Warning, compare.TruthInput, "only_around_planted", b.confident == minos.AroundPlanted && !hasTargets(files, setup))
		return nil
	}
	intervals, err := load.BED(file)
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
	if len(names) > 0 && !missesRegion {
		if err := b.CheckContigs("confident regions", file.Name, names); err != nil {
			return err
		}
	}
	b.notes.Flag(compare.Warning, compare.ConfidentInput, "no_interval", len(names) == 0 || region != nil && len(b.Confident[region.Contig]) == 0)
	return nil
}

// sameContig reports whether two names differ at most in case and "chr".
func sameContig(a, b string) bool {
	return strings.TrimPrefix(strings.ToLower(a), "chr") == strings.TrimPrefix(strings.ToLower(b), "chr")
}

func (b *benchmark) loadTargets(ctx context.Context, file input.File, region *minos.Region) error {
	mutations, err := load.VCF(ctx, file, input.File{}, vcf.Options{SitesOnly: true})
	if err != nil {
		return err
	}
	renamed := compare.AdoptPrefix(mutations, compare.IsPrefixed(b.Reference.Names))
	b.notes.Flag(compare.Departure, compare.MutationsInput, contigsRenamed, renamed)
	if names := mutations.ContigNames(); len(names) > 0 {
		if err := b.CheckContigs("mutations", file.Name, names); err != nil {
			return err
		}
	}
	b.targets = minos.NewTargets(mutations)
	return b.targets.CheckIn(b.Truth, region, file.Name)
}
