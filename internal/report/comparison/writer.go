// Package comparison writes the files that hap.py leaves after a comparison, the table
// that it prints, and a report that it lacks.
//
// The annotated VCF is written a contig at a time, and the tables a block of rows at a
// time, so no file is ever whole in memory.
package comparison

import (
	"cmp"
	"errors"
	"io"
	"math"
	"slices"
	"time"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/variant/compare"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
	"github.com/truthscore/truthscore/internal/variant/quantify"
	"github.com/truthscore/truthscore/internal/variant/regions"
)

// Settings is all that the files depend on, but for the lines.
type Settings struct {
	// Reference has the bases of every contig, since a size counts them all.
	Reference *fasta.Reference
	// Contigs is those that are compared, and Filters the names that their lines may have.
	Contigs, Filters []string
	Strata           *regions.Strata
	// Confident is the intervals of [regions.Strata.Confident].
	Confident map[string][]bed.Interval

	// ScoreField is --roc as it was written, and IgnoredFilters is --roc-filter.
	ScoreField     string
	IgnoredFilters []string
	// Delta is --roc-delta, and Alpha is --ci-alpha.
	Delta, Alpha float64
	// NoCurves is --no-roc, NoCounts is --no-write-counts and NoJSON is --no-json.
	NoCurves, NoCounts, NoJSON bool
	// Verbose adds roc.tsv, and Report adds report.html.
	Verbose, Report bool

	// These describe the run in the JSON files and the report.
	CommandLine, Version, Engine string
	TruthName, QueryName         string
	PassOnly                     bool
	Started                      time.Time

	notes compare.Notes
}

// Check refuses numbers that hap.py would misread or ignore.
func (s *Settings) Check() error {
	if s.Delta != 0 && (s.Delta < 1e-6 || math.IsNaN(s.Delta)) {
		return fault.New(fault.InvalidRequest, "--roc-delta must be 0 or at least 0.000001, not %v", s.Delta)
	}
	if s.Alpha < 0 || s.Alpha >= 1 || math.IsNaN(s.Alpha) {
		return fault.New(fault.InvalidRequest, "--ci-alpha must be between 0 and 1, such as 0.05 for 95%% intervals, not %v", s.Alpha)
	}
	return nil
}

func (s *Settings) counter() quantify.Counter {
	c := quantify.Counter{
		Reference: s.Reference, Strata: s.Strata, Confident: s.Confident, IgnoredFilters: s.IgnoredFilters, Alpha: s.Alpha,
		// hap.py hands the delta on with six decimals, and leaves 0 to a program whose default is 0.1.
		Delta: cmp.Or(ga4gh.Millionths(s.Delta)/1e6, 0.1),
	}
	switch {
	case s.NoCurves && s.Report:
		c.Curves = quantify.OverallCurves
	case s.NoCurves:
		c.Curves = quantify.NoCurves
	}
	return c
}

// Sink opens the file whose name is the output prefix, a dot and one of [FileNames].
// It is called from several goroutines.
type Sink func(name string) (io.WriteCloser, error)

// write opens a file, has produce fill it, and closes it.
func (s Sink) write(name string, produce func(io.Writer) error) error {
	out, err := s(name)
	if err != nil {
		return err
	}
	return errors.Join(produce(out), out.Close())
}

func (s Sink) writeBytes(name string, content []byte) error {
	return s.write(name, func(out io.Writer) error {
		_, err := out.Write(content)
		return err
	})
}

// Writer writes all the files of one comparison.
type Writer struct {
	settings Settings
	sink     Sink
	counter  quantify.Counter
	vcfFile  io.WriteCloser
	vcf      *ga4gh.Writer
	counted  []*quantify.Part
}

// NewWriter opens the annotated VCF, which stays open until Close. After an error, the
// caller must discard what was written. With a nil sink the lines are only counted.
func NewWriter(settings Settings, sink Sink) (*Writer, error) {
	if err := settings.Check(); err != nil {
		return nil, err
	}
	w := &Writer{settings: settings, sink: sink, counter: settings.counter()}
	w.settings.Strata = nil // Only the counter needs them, and it frees them when it can.
	if sink == nil {
		w.counter.Curves = quantify.NoCurves
		return w, nil
	}
	header := ga4gh.Header{Contigs: settings.Contigs, Filters: settings.Filters}
	for _, contig := range settings.Contigs {
		header.Lengths = append(header.Lengths, settings.Reference.Sequences[contig].Len())
	}
	var err error
	if w.vcfFile, err = sink(vcfFile); err != nil {
		return nil, err
	}
	w.vcf, err = ga4gh.NewWriter(w.vcfFile, header)
	return w, err
}

// Part is a contig that has been counted and compressed.
type Part struct {
	encoded *ga4gh.Part
	counted *quantify.Part
}

// Encode may be called from several goroutines. It keeps nothing of the lines.
func (w *Writer) Encode(contig ga4gh.Contig) (*Part, error) {
	counted, placement := w.counter.Count(contig)
	if w.sink == nil {
		return &Part{counted: counted}, nil
	}
	encoded, err := ga4gh.EncodeWith(contig, w.settings.Reference.Sequences[contig.Name].Len(), placement.Regions())
	return &Part{encoded, counted}, err
}

// Append takes the parts in the order of the reference.
func (w *Writer) Append(p *Part) error {
	w.counted = append(w.counted, p.counted)
	if w.sink == nil {
		return nil
	}
	return w.vcf.Append(p.encoded)
}

// Note has the report tell what its numbers leave out. It is called before Close.
func (w *Writer) Note(notes compare.Notes) { w.settings.notes = notes }

// CountIn sets the order in which the appended contigs are counted, which shows in the ties
// of curves. Without it they are counted as they were appended.
func (w *Writer) CountIn(contigs []string) {
	ranks := make(map[string]int, len(contigs))
	for i, name := range contigs {
		ranks[name] = i
	}
	slices.SortStableFunc(w.counted, func(a, b *quantify.Part) int { return cmp.Compare(ranks[a.Contig], ranks[b.Contig]) })
}

// Close writes the remaining files.
func (w *Writer) Close() (*Result, error) {
	if w.sink == nil {
		return newResult(w.table()), nil
	}
	index, suffix, err := w.vcf.Close()
	if err := errors.Join(err, w.vcfFile.Close()); err != nil {
		return nil, err
	}
	if err := w.sink.writeBytes(vcfFile+suffix, index); err != nil {
		return nil, err
	}
	table := w.table()
	return newResult(table), writeTables(w.sink, &w.settings, table)
}

// table counts the parts, and lets go of them.
func (w *Writer) table() *quantify.Table {
	table := w.counter.Table(w.counted)
	w.counted = nil
	return table
}
