package xcmp

import (
	"math"
	"slices"

	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/compare/edit"
	"github.com/truthscore/truthscore/internal/variant/compare/normalize"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// site is the records of a line as hap.py reads them (VariantReader.cpp).
type site struct {
	pos, end int32
	// alts are the usable ALTs of both records, called or not. Each replaces the whole
	// span of its record, whatever REF says.
	alts      []edit.Edit
	genotypes [2]genotype
	filter    string
	qual      float32
	queryLine int32
	lineFlags

	// unreadable tells that an allele has failed, which takes all later ones with it.
	unreadable bool
	// written, numbers and text are buffers.
	written []string
	numbers []int
	text    []byte
}

// genotype is a GT whose entries number a site's alts.
type genotype struct {
	entries         [2]int
	haploid, phased bool
}

var noGenotype = genotype{entries: [2]int{vcf.Missing, vcf.Missing}}

// isCall reports whether the genotype names an ALT and has nothing missing.
func (g genotype) isCall() bool {
	return max(g.entries[0], g.entries[1]) > 0 && (g.haploid || min(g.entries[0], g.entries[1]) != vcf.Missing)
}

// read fills w.site from a pair, and reports whether it makes a line. It makes none
// unless a genotype names an ALT.
func (w *comparison) read(records pair) (kept bool, err error) {
	for side, r := range records {
		if r != nil && r.End == vcf.NoEnd {
			records[side] = nil // hap.py reads through an index, in which it overlaps nothing.
			w.counts[side].NoEnd++
		}
	}
	// A filtered truth record still pairs and gives its ALTs, but has no genotype.
	silenced := [2]bool{truthSide: records[truthSide] != nil && normalize.HasFilter(records[truthSide])}
	for side, r := range records {
		switch {
		case r == nil:
		case silenced[side]:
			w.counts[side].Filtered++
		case normalize.IsCall(r):
			kept = true
		case r.GT != nil && r.GT.Ploidy() > 2:
			w.counts[side].Polyploid++
		default:
			w.counts[side].NotCalled++
		}
	}
	if !kept {
		return false, nil
	}
	s := &w.site
	s.end, s.alts, s.genotypes = 0, s.alts[:0], [2]genotype{noGenotype, noGenotype}
	s.filter, s.qual, s.queryLine, s.lineFlags, s.unreadable = "", 0, 0, lineFlags{}, false
	if r := records[truthSide]; r != nil {
		if err := w.readRecord(truthSide, r, silenced[truthSide]); err != nil {
			return false, err
		}
	}
	if r := records[querySide]; r != nil {
		if err := w.readQuery(r); err != nil {
			return false, QueryError{err}
		}
	}
	for side, r := range records {
		if s.failed && r != nil && !silenced[side] && normalize.IsCall(r) {
			w.counts[side].Failed++
		}
	}
	return true, nil
}

func (w *comparison) readQuery(r *vcf.Record) (err error) {
	s := &w.site
	if s.filter, err = normalize.WrittenFilter(r); err != nil {
		return err
	}
	s.qual, s.unscored, s.queryLine = r.Qual, math.IsNaN(float64(r.Qual)), r.Line
	s.queryFiltered = w.PassOnly && s.filter != ""
	if s.queryFiltered {
		w.counts[querySide].Filtered++
	}
	return w.readRecord(querySide, r, false)
}

func (w *comparison) readRecord(side int, r *vcf.Record, silenced bool) error {
	s := &w.site
	end, hasLength := normalize.Span(r)
	s.pos, s.end, s.unreadable = r.Pos, max(s.end, end), s.unreadable || !hasLength
	if r.Pos < 0 || r.Pos >= w.Reference.Len() {
		return normalize.OutsideContig(r, w.Reference)
	}
	s.written, s.numbers = vcf.AppendAlts(s.written[:0], r.Alt), append(s.numbers[:0], 0)
	for _, written := range s.written {
		alt, kind := normalize.ReadAlt(written)
		s.unreadable = s.unreadable || kind == normalize.Unreadable
		switch {
		case s.unreadable || kind == normalize.Ignored:
			s.numbers = append(s.numbers, vcf.Missing)
		case end <= r.Pos:
			return r.Errorf("END=%d is before POS", r.End)
		case end > w.Reference.Len():
			return normalize.OutsideContig(r, w.Reference)
		default:
			s.numbers = append(s.numbers, s.number(edit.Edit{Pos: r.Pos, Ref: w.Reference.Like(r.Ref, r.Pos, end), Alt: alt}))
		}
	}
	s.failed = s.failed || s.unreadable
	if silenced || r.GT == nil {
		return nil
	}
	s.failed = s.failed || r.GT.Ploidy() > 2 || w.callsets[side].Failed[r.Line]
	if r.GT.Ploidy() > 2 {
		return nil
	}
	g := &s.genotypes[side]
	for i, allele := range r.GT.Alleles {
		if allele != vcf.Missing {
			g.entries[i] = s.numbers[allele]
		}
	}
	// htslib keeps the phase with the second entry, and hap.py skips a missing one.
	g.haploid = r.GT.Ploidy() == 1
	g.phased = !g.haploid && r.GT.Phased && r.GT.Alleles[1] != vcf.Missing
	return nil
}

// number returns the allele number of an ALT, which it adds if it is new.
func (s *site) number(alt edit.Edit) int {
	if known := slices.Index(s.alts, alt); known >= 0 {
		return known + 1
	}
	s.alts = append(s.alts, alt)
	return len(s.alts)
}

// line returns the site as hap.py writes it (VariantWriter.cpp), with no decisions.
func (w *comparison) line() ga4gh.Line {
	s := &w.site
	l := ga4gh.Line{Pos: s.pos, Filter: s.filter, QueryLines: [2]int32{s.queryLine}, ActualRef: true}
	truth, query := s.genotypes[truthSide], s.genotypes[querySide]
	l.Truth.GT, l.Query.GT = vcf.GT(truth.phased, truth.entries[:]...), vcf.GT(query.phased, query.entries[:]...)
	l.Query.Qual, l.Query.HasQual = s.qual, !s.unscored
	switch {
	case len(s.alts) == 0:
		l.Ref, l.Span = w.Reference.Slice(s.pos, s.pos+1), s.end
	case len(s.alts) == 1 && s.alts[0].Alt != "":
		l.Ref, l.Alt = s.alts[0].Ref, s.alts[0].Alt
	default:
		l.Ref = slices.MaxFunc(s.alts, func(a, b edit.Edit) int { return len(a.Ref) - len(b.Ref) }).Ref
		s.text = normalize.AppendAlts(s.text[:0], s.pos, l.Ref, s.alts)
		l.Alt = string(s.text)
	}
	return l
}
