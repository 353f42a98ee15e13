package job

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/input"
	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/text"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/compare"
	"github.com/truthscore/truthscore/internal/variant/load"
	"github.com/truthscore/truthscore/internal/variant/regions"
)

// inputs are a comparison's files, read and checked against each other.
type inputs struct {
	compare.Benchmark
	reference *load.Reference
	query     *vcf.File
	strata    *regions.Strata
	notes     compare.Notes
}

// readInputs reads the files side by side. If several are bad, it is always the same one
// that is reported. The caller closes the reference.
func readInputs(ctx context.Context, req Request, files Files) (_ *inputs, err error) {
	in := &inputs{notes: compare.Notes{}}
	in.Options, in.ReferenceName = req.Options, files.Reference.Name
	var truthErr, queryErr error
	var reading sync.WaitGroup
	reading.Go(func() { in.Truth, truthErr = readPacked(ctx, files.Truth, req.Options.ReadTruth(req.TruthSample)) })
	reading.Go(func() { in.query, queryErr = readPacked(ctx, files.Query, req.Options.ReadQuery(req.QuerySample)) })
	err = in.readReferenceAndStrata(ctx, req, files)
	reading.Wait()
	if err = cmp.Or(truthErr, err); err == nil {
		req.Options.Prefix.Apply(in.Truth, compare.IsPrefixed(in.Reference.Names))
		err = cmp.Or(in.readSelection(req, files), in.readConfident(req, files.Confident), queryErr)
	}
	if err == nil {
		err = in.checkScores(req.Tables.ScoreField)
	}
	if err != nil {
		if in.reference != nil {
			in.reference.Close()
		}
		return nil, err
	}
	in.warn(req)
	return in, nil
}

func readPacked(ctx context.Context, f *input.File, options vcf.Options) (*vcf.File, error) {
	options.Packed = true
	return load.VCF(ctx, *f, input.File{}, options)
}

// readReferenceAndStrata opens every contig, because the tables give the size of them all.
func (in *inputs) readReferenceAndStrata(ctx context.Context, req Request, files Files) (err error) {
	in.reference, err = load.OpenReference(*files.Reference, orAbsent(files.ReferenceIndex), orAbsent(files.ReferenceBlocks), func(string) bool { return true })
	if err != nil {
		return err
	}
	in.Reference, in.Release = in.reference.Reference, in.reference.Release
	if len(req.Strata) == 0 {
		return nil
	}
	sources := make([]regions.Source, len(req.Strata))
	for i, name := range req.Strata {
		sources[i] = regions.Source{Name: name, Open: func() (*text.File, error) { return load.Text(*files.Strata[i]) }}
	}
	in.strata, err = regions.ReadStrata(ctx, sources, in.Reference, req.StrataPrefix)
	return err
}

// readConfident joins the confident BED, which may be nil, with the strata that are named
// CONF. Only the BED is padded, and by its own spelling of the contigs.
func (in *inputs) readConfident(req Request, f *input.File) error {
	if f == nil {
		in.Confident, in.Options.NoPadding = in.strata.Confident(nil, req.StrataPrefix), true
		return nil
	}
	file, err := load.BED(*f)
	if err != nil {
		return err
	}
	in.notes.Add(compare.Departure, compare.ConfidentInput, "irregular_line", file.Irregular)
	in.notes.Flag(compare.Warning, compare.ConfidentInput, "no_interval", len(file.Intervals) == 0)
	in.Padded, in.Confident = file.Intervals, in.strata.Confident(file.Intervals, req.StrataPrefix)
	if len(file.Intervals) == 0 {
		return nil
	}
	return in.CheckContigs("confident regions", f.Name, slices.Sorted(maps.Keys(in.Confident)))
}

func (in *inputs) readSelection(req Request, files Files) error {
	locations, unknown, err := compare.ParseLocations(req.Locations, in.Reference.Names)
	if err != nil {
		return err
	}
	in.Selection.Locations = locations
	in.notes.Add(compare.Warning, compare.ReferenceInput, "location_on_no_contig", unknown)
	if in.Selection.Targets, err = in.readSelectingBED("target regions", files.Targets); err != nil {
		return err
	}
	in.Selection.Regions, err = in.readSelectingBED("restricting regions", files.Regions)
	return err
}

func (in *inputs) readSelectingBED(role string, f *input.File) (map[string][]bed.Interval, error) {
	if f == nil {
		return nil, nil
	}
	file, err := load.BED(*f)
	switch {
	case err != nil:
		return nil, err
	case len(file.Intervals) == 0:
		return nil, fault.New(fault.MalformedFile, "%s has no intervals; did its export fail?", f.Name)
	}
	return file.Intervals, in.CheckContigs(role, f.Name, slices.Sorted(maps.Keys(file.Intervals)))
}
