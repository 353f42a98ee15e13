package engine

import (
	"bytes"
	"context"
	"slices"

	"github.com/truthscore/truthscore/internal/confine/worker"
	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/input"
	"github.com/truthscore/truthscore/internal/format/text"
	"github.com/truthscore/truthscore/internal/variant/compare"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
	"github.com/truthscore/truthscore/internal/variant/load"
)

var readBackJob = worker.Define("read hap.py's output", worker.GC{}, readBack)

// The places of hap.py's files, after the round's.
const (
	annotatedFile = queryFile + iota
	summaryFile
)

type readBackRequest struct {
	Setup Setup
	Wants Wants
}

// readBack puts hap.py's lines through the collector that the native engine's go through.
func readBack(job worker.Job[readBackRequest, worker.None]) (reply, error) {
	summary, err := readOutput(job.Files[summaryFile], fault.HappyNoSummary, ga4gh.ReadSummary)
	if err != nil {
		return reply{}, err
	}
	contigs, err := readOutput(job.Files[annotatedFile], fault.HappyNoVCF, ga4gh.ReadVCF)
	if err != nil {
		return reply{}, err
	}
	b, err := loadBenchmark(context.Background(), job.Files, job.Request.Setup)
	if err != nil {
		return roundReply(err)
	}
	defer b.close()

	wants := job.Request.Wants
	wants.Files = false // The collector would write them anew, with less in them.
	lines := newCollector(b, wants, len(contigs))
	for i, contig := range contigs {
		if err := lines.add(i, contig); err != nil {
			return reply{}, err
		}
	}
	if err := checkWhole(summary, lines.counts.Summary()); err != nil {
		return reply{}, err
	}
	outcome, err := lines.outcome(summary, unassessedByHappy(contigs))
	if err == nil && job.Request.Wants.Files {
		var file, index bytes.Buffer
		err = repack(job.Files[annotatedFile], "", everyLine, &file, &index)
		outcome.AnnotatedVCF, outcome.Index = file.Bytes(), index.Bytes()
	}
	return reply{Outcome: outcome}, err
}

// readOutput blames hap.py, and not the caller's files, for what cannot be read.
func readOutput[T any](f input.File, reason fault.Reason, read func(*text.File) (T, error)) (content T, err error) {
	t, err := load.Text(f)
	if err == nil {
		content, err = read(t)
	}
	if fault.ReasonOf(err) == fault.MalformedFile {
		err = fault.New(reason, "hap.py left a broken file: %v", err)
	}
	return content, err
}

// checkWhole catches a file that was cut short between two lines, by comparing
// the summary as printed with the one counted from the annotated VCF.
func checkWhole(printed, counted ga4gh.Summary) error {
	for _, row := range printed {
		if !row.Pass && row.TruthTotal+row.QueryTotal > 0 && !slices.ContainsFunc(counted, func(c ga4gh.Row) bool {
			return c.Type == row.Type && c.TruthTotal+c.QueryTotal >= row.TruthTotal+row.QueryTotal
		}) {
			return fault.New(fault.HappyNoVCF, "hap.py left an annotated VCF with fewer %v records than its summary counts", row.Type)
		}
	}
	if len(printed) < len(counted) {
		return fault.New(fault.HappyNoSummary, "hap.py left a summary that lacks rows")
	}
	return nil
}

// unassessedByHappy counts under one reason, since hap.py gives none.
func unassessedByHappy(contigs []ga4gh.Contig) compare.Notes {
	notes := compare.Notes{}
	for _, contig := range contigs {
		for i := range contig.Lines {
			l := &contig.Lines[i]
			notes.Flag(compare.Unassessed, compare.TruthInput, "skipped_by_vcfeval", l.Truth.Decision == ga4gh.NotAssessed)
			notes.Flag(compare.Unassessed, compare.QueryInput, "skipped_by_vcfeval", l.Query.Decision == ga4gh.NotAssessed)
		}
	}
	return notes
}
