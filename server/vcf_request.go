package server

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/input"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/engine"
	"github.com/truthscore/truthscore/internal/variant/minos"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

const (
	// MaxQueries is how many callsets a request may have. A round has about 80.
	MaxQueries = 2000
	// maxThresholds is how many cut-offs a sweep may have.
	maxThresholds = 1000
)

// query is a callset's open file, or why it has none.
type query struct {
	label string
	file  *input.File
	err   error
}

var (
	fpZygosities = map[pb.FpZygosity]minos.FPZygosity{
		pb.FpZygosity_FP_ZYGOSITY_CALL: minos.ByCall,
		pb.FpZygosity_FP_ZYGOSITY_HET:  minos.AlwaysHet,
	}
	rulesByNumber = map[pb.Rules]minos.Rules{
		pb.Rules_RULES_PUBLISHED: minos.Published,
		pb.Rules_RULES_NETWORK:   minos.Network,
	}
)

// decode checks and takes all of the request that needs no file.
func (b *batch) decode() (err error) {
	req := b.req
	if err := cmp.Or(checkVCFRequest(req), checkTargets(req), b.checkConclusions()); err != nil {
		return err
	}
	b.wants = engine.Wants{
		Files:      req.GetOutputFiles(),
		Errors:     req.GetRecords() == pb.RecordSelection_RECORD_SELECTION_ERRORS || req.GetExplain(),
		AllRecords: req.GetRecords() == pb.RecordSelection_RECORD_SELECTION_ALL,
		Explain:    req.GetExplain(), Mistakes: req.GetSideBySide(), Resamples: req.GetRank(),
		// A cut-off may rescue a callset that is too complex as a whole.
		MayGiveUp: !req.GetPlainComparison() && req.GetSweep() == nil,
	}
	if b.wants.Settings, err = b.decodeSettings(); err != nil {
		return err
	}
	if b.wants.Sweep, err = b.decodeSweep(); err != nil {
		return err
	}
	b.round.Setup = engine.Setup{
		TruthSample: cmp.Or(req.GetTruthSample(), req.GetSample()), QuerySample: cmp.Or(req.GetQuerySample(), req.GetSample()),
		Targets: int(req.GetTargets()), Plain: req.GetPlainComparison(),
	}
	b.round.Region, err = minos.ParseRegion(req.GetRegion())
	return err
}

func (b *batch) decodeSettings() (settings minos.Settings, err error) {
	req, rules := b.req, minos.Published
	// Whoever follows the platform must agree with the other validators.
	if b.cfg.Rounds.HasPlatform() {
		rules = minos.Network
	}
	settings = minos.Settings{
		Rules: cmp.Or(rulesByNumber[req.GetRules()], rules), FPZygosity: fpZygosities[req.GetFpZygosity()], OvercallStrict: b.cfg.OvercallStrict,
	}
	if req.OvercallStrict != nil {
		settings.OvercallStrict = req.GetOvercallStrict()
	}
	if !b.metricsOnly() {
		settings.Version, err = decodeVersion(req.GetScoringVersion())
	}
	return settings, err
}

func (b *batch) decodeSweep() (sweep *engine.Sweep, err error) {
	options := b.req.GetSweep()
	if options == nil {
		return sweep, nil
	}
	sweep = &engine.Sweep{Thresholds: slices.Compact(slices.Sorted(slices.Values(options.GetThresholds())))}
	sweep.Field, err = vcf.ParseField(options.GetField())
	_, native := b.cfg.Engine.(engine.Native)
	switch {
	case err != nil:
		return nil, fault.New(fault.InvalidRequest, "the field to sweep: %v", err)
	case len(sweep.Thresholds) > maxThresholds:
		return nil, fault.New(fault.LimitExceeded, "a sweep may have at most %d thresholds", maxThresholds)
	case slices.ContainsFunc(sweep.Thresholds, func(t float64) bool { return math.IsNaN(t) || math.IsInf(t, 0) }):
		return nil, fault.New(fault.InvalidRequest, "a sweep's thresholds must be finite numbers")
	case !native:
		return nil, fault.New(fault.EngineUnavailable, "only the native engine can sweep, and this server uses %s", b.cfg.Engine.Name())
	}
	return sweep, nil
}

func checkTargets(req *pb.ScoreVCFRequest) error {
	hasMutations, hasRegion := req.GetMutations() != nil, req.GetRegion() != ""
	switch {
	case req.GetPlainComparison() && (hasRegion || hasMutations || req.GetTargets() > 0):
		return fault.New(fault.InvalidRequest, "plain_comparison excludes region, mutations and targets")
	case req.GetTargets() > 0 && (hasMutations || !hasRegion):
		return fault.New(fault.InvalidRequest, "the number of targets needs a region, and takes the place of the mutations VCF")
	case hasMutations && !hasRegion && !req.GetAroundTargets():
		return fault.New(fault.InvalidRequest,
			"with mutations and no region, only 50 bases around each target would be assessed; give the round's region, or ask for around_targets")
	}
	return nil
}

func (b *batch) checkConclusions() error {
	switch req := b.req; {
	case b.metricsOnly() && (req.GetRank() || req.GetSideBySide() || req.GetSweep() != nil):
		return fault.New(fault.InvalidRequest, "rank, side_by_side and sweep need scores, which a request for metrics alone does not give")
	case req.GetSideBySide() && len(req.GetQueries()) != 2:
		return fault.New(fault.InvalidRequest, "side_by_side takes exactly two queries")
	}
	return nil
}

func checkVCFRequest(req *pb.ScoreVCFRequest) error {
	longest := max(len(req.GetSample()), len(req.GetTruthSample()), len(req.GetQuerySample()), len(req.GetReferenceSdf()), len(req.GetSweep().GetField()))
	for _, q := range req.GetQueries() {
		longest = max(longest, len(q.GetLabel()))
	}
	switch {
	case len(req.GetQueries()) == 0:
		return fault.New(fault.InvalidRequest, "the request has no queries")
	case len(req.GetQueries()) > MaxQueries:
		return fault.New(fault.LimitExceeded, "a request may have at most %d queries; split the batch", MaxQueries)
	case longest > maxNameBytes:
		return fault.New(fault.InvalidRequest, "a label, sample, field or reference_sdf is longer than %d bytes", maxNameBytes)
	case pb.Rules_name[int32(req.GetRules())] == "", pb.FpZygosity_name[int32(req.GetFpZygosity())] == "",
		pb.RecordSelection_name[int32(req.GetRecords())] == "":
		return fault.New(fault.InvalidRequest, "rules, fp_zygosity or records has a value that this server does not know")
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
	r.ReferenceBlockIndex = in.sibling(ctx, req.GetReference(), ".gzi")
	if r.Truth, err = in.open(ctx, "truth", req.GetTruth()); err != nil {
		return err
	}
	r.TruthIndex = in.sibling(ctx, req.GetTruth(), ".tbi")
	if r.TruthIndex == nil {
		r.TruthIndex = in.sibling(ctx, req.GetTruth(), ".csi")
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
		b.queries = append(b.queries, query{q.GetLabel(), file, cmp.Or(err, noSDF)})
	}
	return nil
}
