package compare

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/compare/classify"
	"github.com/truthscore/truthscore/internal/variant/compare/edit"
	"github.com/truthscore/truthscore/internal/variant/compare/normalize"
	"github.com/truthscore/truthscore/internal/variant/compare/xcmp"
	"github.com/truthscore/truthscore/internal/variant/regions"
)

// minWrongRefs is how many REF mismatches it takes to call an assembly wrong, when
// they are also more than half of the truth.
const minWrongRefs = 20

// Benchmark is what queries are compared with.
type Benchmark struct {
	Reference     *fasta.Reference
	ReferenceName string
	// Truth has been through [Prefix.Apply]. Its records are taken over.
	Truth *vcf.File
	// Confident are the intervals to assess, by contig, or nil to assess everything.
	Confident map[string][]bed.Interval
	// Padded are the intervals in which the truth's records pad the confident regions.
	// They are those of Confident if it is nil.
	Padded map[string][]bed.Interval
	// Release, if set, is told when a contig's bases will not be needed for a while.
	Release func(*fasta.Sequence)

	Options   Options
	Selection Selection
}

// Truth is a benchmark that is ready for queries.
type Truth struct {
	name, referenceName string
	options             Options
	selection           Selection
	prefixed            bool
	male, unclearSex    bool

	confident, padded map[string][]bed.Interval
	// padAll tells that the confident BED is empty, which makes every record pad it.
	padAll bool

	// contigs are those compared, in the reference's order.
	contigs []*truthContig
	byName  map[string]*truthContig
	// unselected are the contigs whose truth the selection leaves out.
	unselected map[string]bool
	notes      Notes
	release    func(*fasta.Sequence)
}

type truthContig struct {
	name string
	ref  *fasta.Sequence
	// source is nil for a location with no truth.
	source *vcf.Contig
	// selected counts the records that were taken from the source.
	selected int
	// unpadded is the position, if any, whose records do not pad; see markUnpadded.
	unpadded *int32
	memo     edit.Memo
	// prepared is kept only by Prepare.
	prepared *preparedContig
	// blocks is set under xcmp; see [Truth.CountingOrder].
	blocks atomic.Int32
}

// Prepare checks a benchmark and does all the work that needs no query. The Truth then
// serves any number of queries, even at the same time.
func Prepare(ctx context.Context, b Benchmark) (*Truth, error) {
	t, err := Survey(b)
	if err != nil {
		return nil, err
	}
	err = t.eachContig(ctx, t.notes, func(i int, notes Notes) (err error) {
		t.contigs[i].prepared, err = t.prepare(ctx, t.contigs[i], notes)
		return err
	})
	return t, t.explain(err, t.notes)
}

// Survey finds what must be known of the whole truth: the sex, and the contigs to
// compare. The Truth serves one query. It prepares each contig as that is compared and
// then lets it go, so a genome that was read packed is never unpacked whole.
func Survey(b Benchmark) (*Truth, error) {
	t := &Truth{
		name: b.Truth.Name, referenceName: b.ReferenceName, options: b.Options, selection: b.Selection,
		prefixed: IsPrefixed(b.Reference.Names), confident: b.Confident, padded: b.Padded,
		byName: map[string]*truthContig{}, unselected: map[string]bool{}, notes: Notes{}, release: b.Release,
	}
	if t.release == nil {
		t.release = func(*fasta.Sequence) {}
	}
	if t.padded == nil {
		t.padded = b.Confident
	}
	t.male, t.unclearSex = sexOf(b.Truth, b.Options.Sex)
	t.padAll = !slices.ContainsFunc(slices.Collect(maps.Values(t.padded)), func(list []bed.Interval) bool { return len(list) > 0 })
	t.notes.addOddities(TruthInput, b.Truth.Oddities)
	surveys := make([]survey, len(b.Truth.Contigs))
	for i, c := range b.Truth.Contigs {
		surveys[i] = t.survey(c)
	}
	if err := t.chooseContigs(b.Reference, surveys); err != nil {
		return nil, err
	}
	t.markUnpadded(surveys)
	return t, nil
}

// survey is what a contig of the truth has.
type survey struct {
	*vcf.Contig
	// These tell whether some record passes, is also selected, and also has a called GT.
	passing, selected, genotyped bool
	// kept tells whether some record reaches the comparison, at first and up to last.
	kept        bool
	first, last int32
}

func (t *Truth) survey(c *vcf.Contig) survey {
	s, records, selects := survey{Contig: c}, recordsOf(c), t.selection.on(c.Name)
	rewritten := t.male || !t.options.truthSteps().None()
	isPassing := func(r vcf.Record) bool { return !t.options.dropsFromTruth(&r) }
	isSelected := func(r vcf.Record) bool { return isPassing(r) && selects(&r) }
	isKept := func(r vcf.Record) bool { return isSelected(r) && (!rewritten || normalize.IsCall(&r)) }
	s.passing, s.selected = slices.ContainsFunc(records, isPassing), slices.ContainsFunc(records, isSelected)
	s.genotyped = slices.ContainsFunc(records, func(r vcf.Record) bool { return isPassing(r) && r.GT != nil && r.GT.Highest() != vcf.Missing })
	if first := slices.IndexFunc(records, isKept); first >= 0 {
		last := len(records) - 1
		for !isKept(records[last]) {
			last--
		}
		s.kept, s.first, s.last = true, records[first].Pos, records[last].Pos
	}
	return s
}

// chooseContigs finds the contigs to compare: those of the locations, or else those of
// the reference on which some truth is left.
func (t *Truth) chooseContigs(reference *fasta.Reference, surveys []survey) error {
	sources := map[string]*vcf.Contig{}
	var passing []string
	genotyped, inReference := false, false
	for _, s := range surveys {
		known := reference.Sequences[s.Name] != nil
		if s.passing {
			passing = append(passing, s.Name)
		}
		genotyped, inReference = genotyped || s.genotyped, inReference || known && s.passing
		t.unselected[s.Name] = known && s.passing && !s.selected
		if known && s.kept {
			sources[s.Name] = s.Contig
		} else if left := len(t.selectRecords(s.Contig, t.options.dropsFromTruth, TruthInput, t.notes)); !known {
			t.notes.Add(Unassessed, TruthInput, "contig_not_in_reference", left)
			t.notes.Flag(Departure, TruthInput, "male_contig_not_in_reference", t.male && left > 0)
		}
	}
	for _, name := range reference.Names {
		if sources[name] != nil || t.selection.Locations[name] != nil {
			t.byName[name] = &truthContig{name: name, ref: reference.Sequences[name], source: sources[name]}
			t.contigs = append(t.contigs, t.byName[name])
		}
	}
	switch {
	case len(passing) == 0:
		return fault.New(fault.NothingToCount, "%s has no passing record to compare with", t.name)
	case !genotyped:
		return fault.New(fault.MalformedFile, "%s has no genotypes: no record has a called GT", t.name)
	case len(t.contigs) == 0 && inReference && !t.selection.isAll():
		return fault.New(fault.NothingToCount, "%s has no passing record in the selected regions", t.name)
	case len(t.contigs) == 0 || !inReference:
		return fault.New(fault.NoCommonContig, "the truth and the reference share no contig: %s has %s, %s has %s",
			t.name, ListNames(passing), t.referenceName, ListNames(reference.Names))
	}
	return nil
}

// markUnpadded finds the contigs whose records at the first position do not pad the
// confident regions. When htslib 1.4 passes over a record outside the BED, it passes
// over all that follow with the same POS, even on the file's next contig
// (synced_bcf_reader.c).
func (t *Truth) markUnpadded(surveys []survey) {
	var before *survey
	skipsBefore := false
	for i := range surveys {
		s := &surveys[i]
		if t.padAll || !s.kept {
			continue
		}
		skips := before != nil && s.first == before.last &&
			(skipsBefore && before.first == before.last || !regions.Pads(t.padded[before.Name], before.last))
		if c := t.byName[s.Name]; c != nil && skips {
			c.unpadded = &s.first
		}
		before, skipsBefore = s, skips
	}
}

// preparedContig is a contig of the truth after all the steps that need no query.
type preparedContig struct {
	matcher matcher
	padding []bed.Interval
}

func (t *Truth) prepare(ctx context.Context, c *truthContig, notes Notes) (_ *preparedContig, err error) {
	p := &preparedContig{}
	records := t.selectRecords(c.source, t.options.dropsFromTruth, TruthInput, notes)
	c.selected = len(records)
	failed := t.failedLines(records)
	if records, _, err = t.rewrite(ctx, c, records, t.options.truthSteps(), TruthInput, notes); err != nil {
		return nil, locate(err, t.name, c.name)
	}
	classifier := &classify.Contig{Reference: c.ref, Memo: &c.memo}
	if t.confident != nil {
		p.padding = t.padding(c, records)
		classifier.Confident = regions.NewConfident(p.padding, t.confident[c.name])
	}
	if t.options.Engine == XCmp {
		p.matcher = &xcmpMatcher{t, c, xcmp.Callset{Records: records, Failed: failed}, classifier}
		return p, nil
	}
	p.matcher, err = t.newVCFEvalMatcher(c, records, classifier, notes)
	return p, locate(err, t.name, c.name)
}

// padding returns what the truth's records add to the confident regions.
func (t *Truth) padding(c *truthContig, records []vcf.Record) []bed.Interval {
	if t.options.NoPadding {
		return nil
	}
	for c.unpadded != nil && len(records) > 0 && records[0].Pos == *c.unpadded {
		records = records[1:]
	}
	return regions.Padding(c.ref, records, t.padded[c.name], t.padAll)
}

// explain returns a wrong assembly, which is the likely cause of any other failure, or
// else that failure.
func (t *Truth) explain(failure error, notes Notes) error {
	total := 0
	for _, c := range t.contigs {
		total += c.selected
	}
	if wrong := notes[Note{Warning, TruthInput, refMismatch}]; wrong >= minWrongRefs && 2*wrong > total {
		return fault.New(fault.WrongAssembly, "REF disagrees with %s in %d of the %d records of %s; are they on the same assembly?",
			t.referenceName, wrong, total, t.name)
	}
	return failure
}

// Contigs returns the names of the contigs compared, in the reference's order.
func (t *Truth) Contigs() []string {
	names := make([]string, len(t.contigs))
	for i, c := range t.contigs {
		names[i] = c.name
	}
	return names
}

// Male reports whether the sample is taken for male.
func (t *Truth) Male() bool { return t.male }
