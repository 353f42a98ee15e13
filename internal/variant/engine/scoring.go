package engine

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"google.golang.org/protobuf/proto"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/compare"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
	"github.com/truthscore/truthscore/internal/variant/minos"
)

// MistakeKey is the same for two callsets that make the same mistake.
type MistakeKey struct {
	// Contig is the index of its contig, and Pos its zero-based position there.
	Contig  int
	Pos     int32
	Variant string
	// Cause is minos.Misses or minos.FalseCalls.
	Cause string
}

// Mistake is a miss or a false call.
type Mistake struct {
	MistakeKey
	// Points is what mending it alone would gain.
	Points float64
	// Record is its line, as an encoded truthscore.v1.Record.
	Record []byte
}

// scoring takes from a comparison's lines what Minos's scores and their
// explanations need.
type scoring struct {
	targets   *minos.Targets
	stretches *minos.Stretches
	wants     Wants
	// evidence is empty under real hap.py, whose lines cannot be traced to the query's.
	evidence vcf.EvidenceList

	// These are by contig. wrong keeps the lines with a mistake until the totals, on
	// which their worth depends, are known.
	records [][][]byte
	wrong   []ga4gh.Contig

	mu     sync.Mutex
	totals minos.StretchTotals
}

func newScoring(b *benchmark, wants Wants, contigs int) *scoring {
	return &scoring{
		targets: b.targets, stretches: b.stretches, wants: wants,
		records: make([][][]byte, contigs), wrong: make([]ga4gh.Contig, contigs),
	}
}

// add takes the contig with the given index. Contigs may come at the same time.
func (s *scoring) add(index int, contig ga4gh.Contig) (err error) {
	s.mu.Lock()
	s.stretches.Count(&s.totals, contig, s.targets)
	s.mu.Unlock()
	if s.wants.Mistakes {
		wrong := &s.wrong[index]
		wrong.Name = contig.Name
		for site := range s.targets.Sites(contig) {
			if site.IsMiss(s.wants.Settings.Version) || site.IsFalseCall() {
				wrong.Lines = append(wrong.Lines, *site.Line)
			}
		}
	}
	s.records[index], err = s.encodeRecords(contig)
	return err
}

// finish adds to an outcome. The summary is the engine's own, which real hap.py prints.
func (s *scoring) finish(o *Outcome, summary ga4gh.Summary) (err error) {
	if s.targets.Empty() {
		return fault.New(fault.NoTargets, "the mutations VCF has no records")
	}
	totals := s.totals.Sum()
	o.Comparison, o.Records = totals.Comparison(s.targets), slices.Concat(s.records...)
	o.Summary = summary
	o.Notes.Add(compare.Warning, compare.TruthInput, "too_complex", o.Tally.TooComplex)
	if s.wants.Resamples {
		o.Resamples = s.stretches.Resample(&s.totals, s.targets, s.wants.Settings)
	}
	o.Mistakes, err = s.mistakes(totals)
	return err
}

func (s *scoring) mistakes(totals *minos.Totals) (mistakes []Mistake, err error) {
	for index, contig := range s.wrong {
		for site := range s.targets.Sites(contig) {
			record, err := proto.Marshal(s.record(contig.Name, site))
			if err != nil {
				return nil, err
			}
			add := func(side *ga4gh.Side, cause string) {
				mistakes = append(mistakes, Mistake{
					MistakeKey: MistakeKey{index, site.Pos, variantOf(site.Line, side), cause},
					Points:     totals.Worth(site, cause, s.targets, s.wants.Settings), Record: record,
				})
			}
			if site.IsMiss(s.wants.Settings.Version) {
				add(&site.Truth, minos.Misses)
			}
			if site.IsFalseCall() {
				add(&site.Query, minos.FalseCalls)
			}
		}
	}
	return mistakes, nil
}

// variantOf spells out a side's genotype, since the numbers of a line's alleles
// depend on what the other side has there.
func variantOf(l *ga4gh.Line, side *ga4gh.Side) string {
	alleles := vcf.AppendAlts([]string{l.Ref}, l.Alt)
	var called []string
	for _, number := range side.GT.Alleles {
		if number >= 0 && number < len(alleles) {
			called = append(called, strings.ToUpper(alleles[number]))
		}
	}
	slices.Sort(called)
	return fmt.Sprint(strings.ToUpper(l.Ref), called)
}
