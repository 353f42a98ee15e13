package match

import (
	"cmp"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/format/vcf"
)

// maxAlleleLength is vcfeval's default --Xmax-length.
const maxAlleleLength = 1000

// Callset is one contig of a truth set or a query, ready to be matched. It is
// read-only, so one truth can meet many queries at once.
type Callset struct {
	// Records are in the order in which vcfeval reads and writes them.
	Records []vcf.Record

	// loaded is each record's status before any search.
	loaded   []Status
	variants []variant
	edits    []change
}

// variant is a record that takes part in the search.
type variant struct {
	// start and end are the hull of its edits.
	start, end int32
	record     int32
	// alleles are the GT's entries, and edits index what each does.
	alleles [2]int32
	edits   [2]editID
}

// Load prepares records that are sorted by position, reordering them in place. A
// record that vcfeval would fail on gives a [vcf.RecordError].
func Load(records []vcf.Record, contigLength int32) (*Callset, error) {
	return LoadExcept(records, contigLength, nil)
}

// LoadExcept is [Load] for vcfeval without --all-records: a record for which filtered
// is true keeps its place, but is not compared.
func LoadExcept(records []vcf.Record, contigLength int32, filtered func(*vcf.Record) bool) (*Callset, error) {
	for len(records) > 0 && records[len(records)-1].Pos >= contigLength {
		records = records[:len(records)-1]
	}
	orderByRefLength(records)
	c := &Callset{
		Records: records, loaded: make([]Status, len(records)),
		variants: make([]variant, 0, len(records)), edits: make([]change, 0, len(records)+len(records)/16),
	}
	var alts []string
	for i := range records {
		if filtered != nil && filtered(&records[i]) {
			c.loaded[i] = Filtered
			continue
		}
		alts = vcf.AppendAlts(alts[:0], records[i].Alt)
		var err error
		if c.loaded[i], err = c.add(i, alts, contigLength); err != nil {
			return nil, err
		}
	}
	c.trim()
	bySpan := func(a, b variant) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) }
	slices.SortStableFunc(c.variants, bySpan)
	c.numberEdits()
	return c, nil
}

// add makes a variant of a record, untrimmed, or says why it is left out.
func (c *Callset) add(index int, alts []string, contigLength int32) (Status, error) {
	r := &c.Records[index]
	switch {
	case slices.Contains(alts, "."):
		return 0, r.Errorf(`ALT %.40q lists "." as an allele; hap.py fails on this`, r.Alt)
	case max(len(r.Ref), len(r.Alt)) > maxAlleleLength &&
		(len(r.Ref) > maxAlleleLength || slices.ContainsFunc(alts, func(alt string) bool { return len(alt) > maxAlleleLength })):
		return TooLong, nil
	case r.RefEnd() > contigLength:
		return PastContigEnd, nil
	case r.GT.Ploidy() > 2:
		return Polyploid, nil
	case slices.Contains(alts, r.Ref):
		return 0, errAltIsRef(r)
	}
	anchor := anchorLength(r.Ref, alts)
	ref, readable := upperBases(r.Ref[anchor:])
	v := variant{
		start: r.Pos + int32(anchor), end: r.RefEnd(), record: int32(index), edits: [2]editID{noEdit, noEdit},
		alleles: [2]int32{int32(r.GT.Alleles[0]), int32(r.GT.Alleles[r.GT.Ploidy()-1])},
	}
	before := len(c.edits)
	for entry, allele := range v.alleles {
		switch {
		case entry == 1 && allele == v.alleles[0]:
			v.edits[1] = v.edits[0]
		case allele > 0 && !isSymbolic(alts[allele-1]):
			bases, ok := upperBases(alts[allele-1][anchor:])
			readable = readable && ok
			if readable && bases == ref {
				return 0, errAltIsRef(r)
			}
			v.edits[entry] = editID(len(c.edits))
			c.edits = append(c.edits, change{start: v.start, end: v.end, bases: bases})
		}
	}
	switch {
	case len(c.edits) == before && r.GT.Highest() <= 0 && r.End == 0:
		return NotCalled, nil
	case len(c.edits) == before:
		return Symbolic, nil
	case !readable:
		c.edits = c.edits[:before]
		return AmbiguousBase, nil
	}
	c.variants = append(c.variants, v)
	return Unmatched, nil
}

func errAltIsRef(r *vcf.Record) error {
	return r.Errorf("ALT %.40q is the same as the reference; are REF and ALT swapped, or is this another assembly?", r.Ref)
}

// anchorLength is 1 if every ALT but "*" starts as REF does.
func anchorLength(ref string, alts []string) (length int) {
	for _, alt := range alts {
		if alt[0] != '*' {
			if alt[0] != ref[0] {
				return 0
			}
			length = 1
		}
	}
	return length
}

// isSymbolic reports whether an ALT is symbolic, a breakend or a spanning deletion.
func isSymbolic(alt string) bool {
	first, last := alt[0], alt[len(alt)-1]
	return first == '<' || last == '>' || first == '*' || last == '*' || first == '[' || first == ']' || last == '[' || last == ']'
}

// upperBases returns an allele in upper case, and whether it has only A, C, G, T and N.
func upperBases(allele string) (string, bool) {
	for i := range len(allele) {
		if searchBase[allele[i]] != allele[i] {
			allele = strings.ToUpper(allele)
			return allele, strings.Trim(allele, "ACGTN") == ""
		}
	}
	return allele, true
}
