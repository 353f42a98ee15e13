package compare

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/compare/classify"
	"github.com/truthscore/truthscore/internal/variant/compare/match"
	"github.com/truthscore/truthscore/internal/variant/compare/normalize"
)

// minWrongRefs is how many REF mismatches it takes to call an assembly wrong, when
// they are also more than half of the truth.
const minWrongRefs = 20

// Benchmark is what queries are compared with.
type Benchmark struct {
	Reference     *fasta.Reference
	ReferenceName string
	// Truth has been through [AdoptPrefix]. Prepare takes its records over.
	Truth *vcf.File
	// Confident are the intervals to assess, by contig, or nil to assess everything.
	Confident map[string][]bed.Interval
	// Release, if set, is told when a contig's bases will not be needed for a while.
	Release func(*fasta.Sequence)
}

// Truth is a benchmark prepared once for any number of queries, even at the same time.
type Truth struct {
	name     string
	prefixed bool
	male     bool
	// contigs are those compared, in the reference's order.
	contigs []*truthContig
	byName  map[string]*truthContig
	notes   Notes
	release func(*fasta.Sequence)
}

type truthContig struct {
	name      string
	ref       *fasta.Sequence
	callset   *match.Callset
	annotator classify.Contig
}

// Prepare checks a benchmark and does all the work that needs no query.
func Prepare(ctx context.Context, b Benchmark) (*Truth, error) {
	t := &Truth{
		name: b.Truth.Name, prefixed: IsPrefixed(b.Reference.Names), male: isMale(b.Truth),
		byName: map[string]*truthContig{}, notes: Notes{}, release: b.Release,
	}
	if t.release == nil {
		t.release = func(*fasta.Sequence) {}
	}
	t.notes.addOddities(TruthInput, b.Truth.Oddities)
	padAll := !slices.ContainsFunc(slices.Collect(maps.Values(b.Confident)), func(list []bed.Interval) bool { return len(list) > 0 })
	var unpadded map[string]int32
	if !padAll {
		unpadded = t.unpaddedStarts(b)
	}
	sources, err := t.selectContigs(b)
	if err != nil {
		return nil, err
	}
	total := 0
	for _, records := range sources {
		total += len(records)
	}
	failure := eachContig(ctx, t.contigs, t.notes, func(i int, notes Notes) error {
		c := t.contigs[i]
		defer t.release(c.ref)
		c.annotator.Reference = c.ref
		records, err := t.loadContig(c, sources[i], notes)
		if err == nil && b.Confident != nil {
			padding := records
			for pos, skips := unpadded[c.name]; skips && len(padding) > 0 && padding[0].Pos == pos; {
				padding = padding[1:]
			}
			c.annotator.Confident = classify.NewConfident(c.ref, padding, b.Confident[c.name], padAll)
		}
		if err == nil {
			c.callset, err = match.Load(records, c.ref.Len())
		}
		if err != nil {
			return locate(err, t.name, c.name)
		}
		notes.Add(Unassessed, TruthInput, pastContigEnd, len(records)-len(c.callset.Records))
		return nil
	})
	if wrong := t.notes[Note{Warning, TruthInput, refMismatch}]; wrong >= minWrongRefs && 2*wrong > total {
		return nil, fault.New(fault.WrongAssembly, "REF disagrees with %s in %d of the %d records of %s; are they on the same assembly?",
			b.ReferenceName, wrong, total, t.name)
	}
	return t, failure
}

// unpaddedStarts returns the contigs whose records at the first position do not pad
// the confident regions, with that position. When htslib 1.4 passes over a record
// outside the BED, it passes over all that follow with the same POS, even on the
// file's next contig (synced_bcf_reader.c).
func (t *Truth) unpaddedStarts(b Benchmark) map[string]int32 {
	isKept := func(r vcf.Record) bool { return passes(r.Filter) && (!t.male || normalize.IsCall(&r)) }
	starts := map[string]int32{}
	var before string
	var last int32
	for _, c := range b.Truth.Contigs {
		first := slices.IndexFunc(c.Records, isKept)
		if first < 0 {
			continue
		}
		if before != "" && c.Records[first].Pos == last {
			if start, skipped := starts[before]; skipped && start == last || !classify.Pads(b.Confident[before], last) {
				starts[c.Name] = last
			}
		}
		for _, r := range slices.Backward(c.Records) {
			if before, last = c.Name, r.Pos; isKept(r) {
				break
			}
		}
	}
	return starts
}

// isMale reports whether X has a haploid call and no heterozygous one, among all
// records, filtered or not (vcfcheck.cpp).
func isMale(truth *vcf.File) (haploid bool) {
	for _, c := range truth.Contigs {
		if c.Name != "X" && c.Name != "chrX" && c.Name != "chrx" {
			continue
		}
		for i := range c.Records {
			if gt := c.Records[i].GT; gt != nil {
				if gt.Ploidy() > 2 || !gt.Uniform() {
					return false
				}
				haploid = haploid || gt.Ploidy() == 1
			}
		}
	}
	return haploid
}

func (t *Truth) setting(c *truthContig) normalize.Contig {
	bare := strings.TrimPrefix(c.name, "chr")
	return normalize.Contig{Reference: c.ref, DoubleHaploid: t.male && (bare == "X" || bare == "Y")}
}

// selectContigs finds the contigs to compare, those of the reference with a passing
// truth record, and returns these records.
func (t *Truth) selectContigs(b Benchmark) (sources [][]vcf.Record, err error) {
	passing := map[string][]vcf.Record{}
	var names []string
	genotyped := false
	for _, c := range b.Truth.Contigs {
		records := slices.DeleteFunc(c.Records, func(r vcf.Record) bool { return !passes(r.Filter) })
		t.notes.Add(Unassessed, TruthInput, "filtered", len(c.Records)-len(records))
		if c.Records = nil; len(records) > 0 {
			names = append(names, c.Name)
		}
		genotyped = genotyped || slices.ContainsFunc(records, func(r vcf.Record) bool { return r.GT != nil && r.GT.Highest() != vcf.Missing })
		switch {
		case b.Reference.Sequences[c.Name] == nil:
			t.notes.Add(Unassessed, TruthInput, "contig_not_in_reference", len(records))
			t.notes.Flag(Departure, TruthInput, "male_contig_not_in_reference", t.male && len(records) > 0)
		case !t.male || slices.ContainsFunc(records, func(r vcf.Record) bool { return normalize.IsCall(&r) }):
			passing[c.Name] = records
		}
	}
	for _, name := range b.Reference.Names {
		if records := passing[name]; len(records) > 0 {
			t.byName[name] = &truthContig{name: name, ref: b.Reference.Sequences[name]}
			t.contigs, sources = append(t.contigs, t.byName[name]), append(sources, records)
		}
	}
	switch {
	case len(names) == 0:
		return nil, fault.New(fault.NothingToCount, "%s has no passing record to compare with", t.name)
	case !genotyped:
		return nil, fault.New(fault.MalformedFile, "%s has no genotypes: no record has a called GT", t.name)
	case len(sources) == 0:
		return nil, fault.New(fault.NoCommonContig, "the truth and the reference share no contig: %s has %s, %s has %s",
			t.name, ListNames(names), b.ReferenceName, ListNames(b.Reference.Names))
	}
	return sources, nil
}

func passes(filter string) bool {
	return filter == "" || filter == "PASS" || slices.Contains(strings.Split(filter, ";"), "PASS")
}

// loadContig returns a contig's truth records as they reach the comparison.
func (t *Truth) loadContig(c *truthContig, records []vcf.Record, notes Notes) ([]vcf.Record, error) {
	notes.Add(Warning, TruthInput, refMismatch, t.setting(c).CountWrongRefs(records))
	if t.male {
		rewritten, err := t.setting(c).MaleTruth(records)
		notes.Add(Unassessed, TruthInput, notCalled, len(records)-len(rewritten))
		return rewritten, err
	}
	for i := range records {
		if records[i].Pos < c.ref.Len() {
			if err := classify.CheckClassifiable(&records[i]); err != nil {
				return nil, err
			}
		}
	}
	return records, nil
}

// Contigs returns the names of the contigs compared, in the reference's order.
func (t *Truth) Contigs() []string {
	names := make([]string, len(t.contigs))
	for i, c := range t.contigs {
		names[i] = c.name
	}
	return names
}
