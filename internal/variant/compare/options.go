package compare

import (
	"slices"

	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/compare/normalize"
	"github.com/truthscore/truthscore/internal/variant/compare/xcmp"
)

// Engine is the way in which records are matched.
type Engine uint8

// The engines, which hap.py chooses with --engine.
const (
	VCFEval Engine = iota
	XCmp
)

func (e Engine) String() string { return [...]string{VCFEval: "vcfeval", XCmp: "xcmp"}[e] }

// Options are those of hap.py's options that change how records are decided. The zero
// value is the plain comparison that Minos's validators run.
type Options struct {
	Engine Engine
	// XCmp applies under that engine only.
	XCmp xcmp.Options

	// PassOnly drops the query's filtered records. On either side, a record that
	// remains with a filter, as in FORMAT/FT, is not assessed.
	PassOnly bool
	// DropFilters drops a query record if all its filters are among these.
	DropFilters []string
	// FilteredTruth keeps the truth's filtered records.
	FilteredTruth bool

	Prefix Prefix
	Sex    Sex

	// Steps are those that the query goes through, and with NormalizeTruth the truth.
	Steps          normalize.Steps
	NormalizeTruth bool

	// NoPadding leaves the confident regions as they are given.
	NoPadding bool
	// LooseDistance is how near a call must be for an error to be a loose match under
	// vcfeval. 0 means hap.py's default.
	LooseDistance int32
	// Score is the field that QQ is taken from.
	Score vcf.Field
}

// TruthOptions returns how to read a truth set for a plain comparison.
func TruthOptions(sample string) vcf.Options { return Options{}.ReadTruth(sample) }

// QueryOptions returns how to read a query for a plain comparison.
func QueryOptions(sample string) vcf.Options { return Options{}.ReadQuery(sample) }

// ReadTruth returns how to read the truth set.
func (o Options) ReadTruth(sample string) vcf.Options {
	return vcf.Options{Sample: sample, SampleFilters: o.PassOnly || o.NormalizeTruth || o.Engine == XCmp}
}

// ReadQuery returns how to read the query.
func (o Options) ReadQuery(sample string) vcf.Options {
	read := vcf.Options{Sample: sample, CallsOnly: !o.Steps.None(), SampleFilters: true, Qualities: o.Score.Column == vcf.Qual}
	if !read.Qualities {
		read.Value = &o.Score
	}
	return read
}

// truthSteps returns the steps that the truth goes through.
func (o Options) truthSteps() normalize.Steps {
	if o.NormalizeTruth {
		return o.Steps
	}
	return normalize.Steps{NoShift: true, NoDecompose: true}
}

// dropsFromTruth reports whether a truth record is dropped for its FILTER column.
func (o Options) dropsFromTruth(r *vcf.Record) bool { return !o.FilteredTruth && !passes(r) }

// dropsFromQuery reports whether a query record is dropped for its FILTER column.
func (o Options) dropsFromQuery(r *vcf.Record) bool {
	switch {
	case !o.PassOnly && len(o.DropFilters) == 0, passes(r):
		return false
	case o.PassOnly, slices.Equal(o.DropFilters, []string{"*"}):
		return true
	}
	return !slices.ContainsFunc(vcf.FilterNames(r.FilterColumn()), func(name string) bool { return !slices.Contains(o.DropFilters, name) })
}

// passes reports whether FILTER is "." or holds PASS, which is the test of bcftools.
func passes(r *vcf.Record) bool {
	filter := r.FilterColumn()
	return filter == "" || filter == "PASS" || slices.Contains(vcf.FilterNames(filter), "PASS")
}
