package comparison

import (
	"io"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/parallel"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
	"github.com/truthscore/truthscore/internal/variant/quantify"
)

const (
	vcfFile      = "vcf.gz"
	summaryFile  = "summary.csv"
	runInfoFile  = "runinfo.json"
	extendedFile = "extended.csv"
	verboseFile  = "roc.tsv"
	metricsFile  = "metrics.json.gz"
	// ReportFile is the name under which the report is asked of a [Sink].
	ReportFile = "report.html"

	wholeTable = "roc.all"
	gzippedCSV = ".csv.gz"
)

var (
	curveTypes   = []ga4gh.Type{ga4gh.Indel, ga4gh.SNP}
	curveFilters = []string{quantify.All, quantify.Pass, quantify.Selected}
)

func curveID(t ga4gh.Type, filter string) string {
	return strings.TrimSuffix("roc.Locations."+t.String()+"."+filter, "."+quantify.All)
}

// FileNames returns the names that a [Sink] may be asked for. A curve with no rows gets no
// file, and the annotated VCF gets only one of its two indexes.
func FileNames(s Settings) []string {
	names := []string{vcfFile, vcfFile + ".tbi", vcfFile + ".csi", summaryFile, runInfoFile, wholeTable + gzippedCSV}
	addIf := func(wanted bool, name string) {
		if wanted {
			names = append(names, name)
		}
	}
	addIf(!s.NoCounts, extendedFile)
	addIf(!s.NoJSON, metricsFile)
	addIf(s.Verbose, verboseFile)
	addIf(s.Report, ReportFile)
	for _, t := range curveTypes {
		for _, filter := range curveFilters {
			addIf(!s.NoCurves && (filter != quantify.Selected || len(s.IgnoredFilters) > 0), curveID(t, filter)+gzippedCSV)
		}
	}
	return names
}

// sheet is a selection of the table's rows and columns.
type sheet struct {
	// id is its name in metrics.json.gz.
	id      string
	columns []column
	spans   []span
}

// span is the rows [from, to) of a series, whose row 0 is its totals.
type span struct {
	series   *quantify.Series
	from, to int
}

// maxSpan bounds a span, so that even one huge curve is written in blocks.
const maxSpan = 1024

// choose returns the rows of the series that keep accepts.
func choose(table *quantify.Table, totals, points bool, keep func(*quantify.Series) bool) (spans []span) {
	for i := range table.Series {
		s := &table.Series[i]
		if !keep(s) {
			continue
		}
		from, end := 1, 1
		if totals {
			from = 0
		}
		if points {
			end += len(s.Points)
		}
		for ; from < end; from += maxSpan {
			spans = append(spans, span{s, from, min(from+maxSpan, end)})
		}
	}
	return spans
}

// blocks splits the sheet's spans into runs of about the given number of rows.
func (s *sheet) blocks(rows int) (blocks [][]span) {
	first, count := 0, 0
	for i, span := range s.spans {
		count += span.to - span.from
		if count >= rows || i == len(s.spans)-1 {
			blocks, first, count = append(blocks, s.spans[first:i+1]), i+1, 0
		}
	}
	return blocks
}

// rocSheets returns the whole table, then the overall curve of each type under each filter.
func rocSheets(s *Settings, table *quantify.Table, columns []column) []sheet {
	sheets := []sheet{{wholeTable, columns, choose(table, true, !s.NoCurves, func(*quantify.Series) bool { return true })}}
	for _, t := range curveTypes {
		for _, filter := range curveFilters {
			spans := choose(table, false, !s.NoCurves, func(s *quantify.Series) bool {
				return s.Type == t && s.Filter == filter && s.IsOverall()
			})
			if spans != nil {
				sheets = append(sheets, sheet{curveID(t, filter), tableColumns(s, table, true), spans})
			}
		}
	}
	return sheets
}

func summarySheet(table *quantify.Table, columns []column) sheet {
	summary := sheet{id: "summary.metrics"}
	summary.spans = choose(table, true, false, func(s *quantify.Series) bool { return s.IsOverall() && s.IsAllOrPass() })
	for _, name := range ga4gh.SummaryColumns() {
		summary.columns = append(summary.columns, columns[slices.IndexFunc(columns, func(c column) bool { return c.name == name })])
	}
	return summary
}

// writeTables writes every file but the annotated VCF and its index.
func writeTables(sink Sink, s *Settings, table *quantify.Table) error {
	columns := tableColumns(s, table, false)
	extended := sheet{"all.metrics", columns, choose(table, true, false, (*quantify.Series).IsAllOrPass)}
	curves := rocSheets(s, table, columns)
	verbose := sheet{columns: verboseColumns(s, table), spans: curves[0].spans}
	inJSON := []sheet{summarySheet(table, columns)}
	if !s.NoCounts {
		inJSON = append(inJSON, extended)
	}

	producers := map[string]func(io.Writer) error{
		summaryFile: func(out io.Writer) error {
			_, err := out.Write(table.Summary().CSV())
			return err
		},
		runInfoFile:  s.writeRunInfo,
		extendedFile: func(out io.Writer) error { return writePlain(out, extended.delimited(commas)) },
		verboseFile:  func(out io.Writer) error { return writePlain(out, verbose.delimited(tabs)) },
		metricsFile:  func(out io.Writer) error { return writeGzip(out, s.metricsJSON(slices.Concat(inJSON, curves))) },
		ReportFile:   func(out io.Writer) error { return writePage(out, s, table) },
	}
	for _, curve := range curves {
		producers[curve.id+gzippedCSV] = func(out io.Writer) error { return writeGzip(out, curve.delimited(commas)) }
	}
	names := slices.DeleteFunc(FileNames(*s), func(name string) bool { return producers[name] == nil })
	return parallel.Each(len(names), func(i int) error { return sink.write(names[i], producers[names[i]]) })
}
