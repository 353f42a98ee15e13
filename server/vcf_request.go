package server

import (
	"cmp"
	"context"
	"fmt"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/input"
	"github.com/truthscore/truthscore/internal/variant/engine"
	"github.com/truthscore/truthscore/internal/variant/minos"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// MaxQueries is how many callsets a request may have. A round has about 80.
const MaxQueries = 2000

// query is a callset's open file, or why it has none.
type query struct {
	file *input.File
	err  error
}

var fpZygosities = map[pb.FpZygosity]minos.FPZygosity{
	pb.FpZygosity_FP_ZYGOSITY_UNSPECIFIED: minos.ByCall,
	pb.FpZygosity_FP_ZYGOSITY_CALL:        minos.ByCall,
	pb.FpZygosity_FP_ZYGOSITY_HET:         minos.AlwaysHet,
}

// decode checks and takes all of the request that needs no file.
func (b *batch) decode() (err error) {
	req := b.req
	if err := checkVCFRequest(req); err != nil {
		return err
	}
	b.settings = minos.Settings{FPZygosity: fpZygosities[req.GetFpZygosity()], OvercallStrict: b.cfg.OvercallStrict}
	if req.OvercallStrict != nil {
		b.settings.OvercallStrict = req.GetOvercallStrict()
	}
	if !req.GetMetricsOnly() && !req.GetPlainComparison() {
		if b.settings.Version, err = decodeVersion(req.GetScoringVersion()); err != nil {
			return err
		}
	}
	b.wants = engine.Wants{
		Files:      req.GetOutputFiles(),
		Errors:     req.GetRecords() == pb.RecordSelection_RECORD_SELECTION_ERRORS || req.GetExplain(),
		AllRecords: req.GetRecords() == pb.RecordSelection_RECORD_SELECTION_ALL,
		FPZygosity: b.settings.FPZygosity,
	}
	b.round.Sample, b.round.Plain = req.GetSample(), req.GetPlainComparison()
	b.round.Region, err = minos.ParseRegion(req.GetRegion())
	return err
}

func checkVCFRequest(req *pb.ScoreVCFRequest) error {
	longest := max(len(req.GetSample()), len(req.GetReferenceSdf()))
	for _, q := range req.GetQueries() {
		longest = max(longest, len(q.GetLabel()))
	}
	_, knownRecords := pb.RecordSelection_name[int32(req.GetRecords())]
	switch {
	case len(req.GetQueries()) == 0:
		return fault.New(fault.InvalidRequest, "the request has no queries")
	case len(req.GetQueries()) > MaxQueries:
		return fault.New(fault.LimitExceeded, "a request may have at most %d queries; split the batch", MaxQueries)
	case longest > maxNameBytes:
		return fault.New(fault.InvalidRequest, "a label, sample or reference_sdf is longer than %d bytes", maxNameBytes)
	case fpZygosities[req.GetFpZygosity()] == "" || !knownRecords:
		return fault.New(fault.InvalidRequest, "fp_zygosity or records has a value that this server does not know")
	case req.GetPlainComparison() && (req.GetRegion() != "" || req.GetMutations() != nil):
		return fault.New(fault.InvalidRequest, "plain_comparison excludes region and mutations")
	}
	return nil
}

// open opens every file of the request. A query that cannot be opened costs only
// its own score, unless an upload would cure it.
func (b *batch) open(ctx context.Context, in *inputs) (err error) {
	req, r := b.req, &b.round
	if r.Reference, err = in.open(ctx, "reference", req.GetReference()); err != nil {
		return err
	}
	r.ReferenceIndex = in.sibling(ctx, req.GetReference(), ".fai")
	if r.Truth, err = in.open(ctx, "truth", req.GetTruth()); err != nil {
		return err
	}
	if r.Mutations, err = in.optional(ctx, "mutations", req.GetMutations()); err != nil {
		return err
	}
	if r.Confident, err = in.optional(ctx, "confident", req.GetConfident()); err != nil {
		return err
	}
	var noSDF error
	if _, native := b.cfg.Engine.(engine.Native); !native && req.GetReferenceSdf() != "" {
		r.ReferenceSDF, err = in.folder("reference_sdf", req.GetReferenceSdf())
		if fault.ReasonOf(err) == fault.FileNotFound {
			noSDF = fault.New(fault.HappyNoSDF, "%v", err) // As for validators, that is no score.
		} else if err != nil {
			return err
		}
	}
	for i, q := range req.GetQueries() {
		file, err := in.open(ctx, fmt.Sprintf("query %d", i+1), q.GetVcf())
		if fault.ReasonOf(err) == fault.FileNotStored {
			return err
		}
		b.queries = append(b.queries, query{file, cmp.Or(err, noSDF)})
	}
	return nil
}
