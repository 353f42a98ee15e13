package server

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/files/input"
	tables "github.com/truthscore/truthscore/internal/report/comparison"
	"github.com/truthscore/truthscore/internal/variant/compare"
	comparejob "github.com/truthscore/truthscore/internal/variant/compare/job"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// rowsPerMessage keeps a message small even if the strata have long names.
const rowsPerMessage = 200

// CompareVCF compares a callset with a truth set as hap.py does.
func (s *Server) CompareVCF(req *pb.CompareVCFRequest, stream pb.ScoringService_CompareVCFServer) error {
	ctx := stream.Context()
	request, err := s.decodeComparison(req)
	if err != nil {
		return err
	}
	in, err := s.admit(ctx)
	if err != nil {
		return err
	}
	defer in.release()
	files, err := in.comparisonFiles(ctx, req)
	if err != nil {
		return err
	}

	events := &comparisonEvents{stream: stream}
	var result *comparejob.Result
	err = in.run(ctx, func(ctx context.Context) (err error) {
		ctx, end := s.cfg.Telemetry.Stage(ctx, "compare")
		defer func() { end(err) }()
		files.Outputs = make([]*input.File, len(request.Outputs))
		for i, name := range request.Outputs {
			if files.Outputs[i], err = in.scratch(name); err != nil {
				return err
			}
		}
		result, err = comparejob.Run(ctx, s.cfg.Pool, request, files, events.progress)
		return err
	})
	if err != nil {
		return err
	}

	if err := events.rows(result.Extended); err != nil {
		return err
	}
	for _, i := range result.Written {
		if err := events.output(request.Outputs[i], files.Outputs[i]); err != nil {
			return err
		}
	}
	if err := events.result(result, request.Options.Engine, s.cfg.Version); err != nil {
		return err
	}
	s.cfg.Telemetry.Outcome(ctx, "CompareVCF", "")
	return nil
}

// comparisonEvents encodes the stream of one comparison.
type comparisonEvents struct {
	stream pb.ScoringService_CompareVCFServer
	// done is the progress told so far, which a job that starts afresh must not undo.
	done int64
}

func (e *comparisonEvents) progress(p comparejob.Progress) error {
	if p.Done <= e.done {
		return nil
	}
	e.done = p.Done
	progress := &pb.CompareProgress{BasesDone: uint64(p.Done), BasesTotal: uint64(p.Total)}
	return e.stream.Send(&pb.CompareVCFResponse{Event: &pb.CompareVCFResponse_Progress{Progress: progress}})
}

func (e *comparisonEvents) rows(totals []tables.ExtendedRow) error {
	for run := range slices.Chunk(totals, rowsPerMessage) {
		rows := &pb.CompareRows{}
		for _, row := range run {
			rows.Rows = append(rows.Rows, encodeRow(row))
		}
		if err := e.stream.Send(&pb.CompareVCFResponse{Event: &pb.CompareVCFResponse_Rows{Rows: rows}}); err != nil {
			return err
		}
	}
	return nil
}

func (e *comparisonEvents) output(name string, file *input.File) error {
	return sendChunks(file, func(chunk []byte) error {
		return e.stream.Send(&pb.CompareVCFResponse{Event: &pb.CompareVCFResponse_Output{Output: &pb.CompareOutput{Name: name, Data: chunk}}})
	})
}

func (e *comparisonEvents) result(r *comparejob.Result, engine compare.Engine, version string) error {
	result := &pb.CompareResult{
		SummaryText: tables.SummaryText(r.Summary),
		Unassessed:  encodeNotes(r.Notes, compare.Unassessed),
		Departures:  encodeNotes(r.Notes, compare.Departure),
		Warnings:    encodeNotes(r.Notes, compare.Warning),
		Engine:      pb.MatchEngine_MATCH_ENGINE_VCFEVAL, Sex: pb.Sex_SEX_FEMALE, ProductVersion: version,
	}
	for _, warning := range result.GetWarnings() {
		warning.Message = comparisonWarning(warning)
	}
	if engine == compare.XCmp {
		result.Engine = pb.MatchEngine_MATCH_ENGINE_XCMP
	}
	if r.Male {
		result.Sex = pb.Sex_SEX_MALE
	}
	for _, row := range r.Extended {
		if row.Subtype == "*" && row.Subset == "*" {
			result.Summary = append(result.Summary, encodeRow(row))
		}
	}
	return e.stream.Send(&pb.CompareVCFResponse{Event: &pb.CompareVCFResponse_Result{Result: result}})
}

// comparisonWarning puts a warning into a sentence, with the cure where there is one.
func comparisonWarning(w *pb.Tally) string {
	switch w.GetReason() {
	case "xcmp_gave_up":
		return recordsAre(w) + " where xcmp gave up; errors there may be correct calls, which --engine vcfeval would tell"
	case "no_roc_field":
		return "no call has the field of --roc, so the curves are flat; a key of INFO is written INFO.key"
	case "location_on_no_contig":
		return fmt.Sprintf("the reference has no contig for %d of the locations", w.GetCount())
	case "ambiguous_sex":
		return "the sample is taken for female, so its haploid calls count as errors; --gender male mends that"
	case "past_contig_end":
		return fmt.Sprintf("%s: some intervals start past the end of their contig; are they of another assembly?", w.GetInput())
	case "filter_not_used":
		return fmt.Sprintf("no call has %d of the filters that --filters-only or --roc-filter name; check their spelling", w.GetCount())
	case "no_interval":
		return "the confident regions are empty, so only the truth's own bases are assessed"
	case "ref_mismatch":
		return recordsAre(w) + " at odds with the reference about REF"
	default:
		return fmt.Sprintf("%s: %s (%d)", w.GetInput(), strings.ReplaceAll(w.GetReason(), "_", " "), w.GetCount())
	}
}

func encodeRow(t tables.ExtendedRow) *pb.CompareRow {
	defined := func(value float64) *float64 {
		if math.IsNaN(value) {
			return nil
		}
		return &value
	}
	filter := "ALL"
	if t.Pass {
		filter = "PASS"
	}
	return &pb.CompareRow{
		Type: t.Type.String(), Subtype: t.Subtype, Subset: strings.ToValidUTF8(t.Subset, "\uFFFD"), Filter: filter,
		TruthTotal: uint32(t.TruthTotal), TruthTp: uint32(t.TruthTP), TruthFn: uint32(t.TruthFN),
		QueryTotal: uint32(t.QueryTotal), QueryTp: uint32(t.QueryTP), QueryFp: uint32(t.QueryFP), QueryUnk: uint32(t.QueryUnk),
		FpGt: uint32(t.GenotypeFP), FpAl: uint32(t.AlleleFP),
		Recall: defined(t.Recall), Precision: defined(t.Precision), FracNa: defined(t.FracNA), F1Score: defined(t.F1),
		TruthTitvRatio: defined(t.TruthTiTv), QueryTitvRatio: defined(t.QueryTiTv),
		TruthHetHomRatio: defined(t.TruthHetHom), QueryHetHomRatio: defined(t.QueryHetHom),
	}
}
