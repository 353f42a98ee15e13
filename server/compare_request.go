package server

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/truthscore/truthscore/internal/fault"
	tables "github.com/truthscore/truthscore/internal/report/comparison"
	"github.com/truthscore/truthscore/internal/variant/compare"
	comparejob "github.com/truthscore/truthscore/internal/variant/compare/job"
	"github.com/truthscore/truthscore/internal/variant/compare/normalize"
	"github.com/truthscore/truthscore/internal/variant/compare/xcmp"
	"github.com/truthscore/truthscore/internal/variant/regions"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// maxDistance bounds the options that are a number of bases, so that adding one to a
// position cannot overflow.
const maxDistance = 10_000_000

var (
	matchEngines = map[pb.MatchEngine]compare.Engine{
		pb.MatchEngine_MATCH_ENGINE_UNSPECIFIED: compare.XCmp,
		pb.MatchEngine_MATCH_ENGINE_XCMP:        compare.XCmp,
		pb.MatchEngine_MATCH_ENGINE_VCFEVAL:     compare.VCFEval,
	}
	sexes = map[pb.Sex]compare.Sex{
		pb.Sex_SEX_UNSPECIFIED: compare.UnstatedSex,
		pb.Sex_SEX_AUTO:        compare.GuessedSex,
		pb.Sex_SEX_MALE:        compare.Male,
		pb.Sex_SEX_FEMALE:      compare.Female,
	}
)

// decodeComparison checks and takes all of a request that needs no file.
func (s *Server) decodeComparison(req *pb.CompareVCFRequest) (request comparejob.Request, err error) {
	request = comparejob.Request{
		TruthSample: req.GetTruthSample(), QuerySample: req.GetQuerySample(), Locations: req.GetLocations(),
		StrataPrefix: req.GetStrataAddChrPrefix(), Threads: s.cfg.Threads,
	}
	if asked := int(req.GetThreads()); asked > 0 {
		request.Threads = min(asked, cmp.Or(s.cfg.Threads, asked))
	}
	for _, stratum := range req.GetStrata() {
		request.Strata = append(request.Strata, stratum.GetName())
	}
	names := slices.Concat(request.Strata, req.GetLocations(), req.GetDropFilters(), req.GetRocIgnoredFilters(),
		[]string{req.GetTruthSample(), req.GetQuerySample(), req.GetRocField()})
	if slices.ContainsFunc(names, func(name string) bool { return len(name) > maxNameBytes }) {
		return request, fault.New(fault.InvalidRequest, "a stratum, location, filter, sample or field has a name of more than %d bytes", maxNameBytes)
	}
	if request.Options, err = decodeComparisonOptions(req); err != nil {
		return request, err
	}
	request.Tables = tables.Settings{
		ScoreField: cmp.Or(req.GetRocField(), "QUAL"), IgnoredFilters: req.GetRocIgnoredFilters(), Delta: 0.5, Alpha: req.GetCiAlpha(),
		NoCurves: req.GetNoRoc(), NoCounts: req.GetNoExtendedCsv(), NoJSON: req.GetNoMetricsJson(), Verbose: req.GetRocTsv(), Report: req.GetReport(),
		CommandLine: req.GetCommandLine(), Version: s.cfg.Version, Engine: request.Options.Engine.String(), PassOnly: req.GetPassOnly(),
	}
	if req.RocDelta != nil {
		request.Tables.Delta = req.GetRocDelta()
	}
	switch {
	case req.GetOutputFiles():
		request.Outputs = tables.FileNames(request.Tables)
	case req.GetReport():
		return request, fault.New(fault.InvalidRequest, "report needs output_files")
	}
	return request, cmp.Or(request.Tables.Check(), regions.CheckNames(request.Strata))
}

func decodeComparisonOptions(req *pb.CompareVCFRequest) (compare.Options, error) {
	engine, knownEngine := matchEngines[req.GetEngine()]
	sex, knownSex := sexes[req.GetSex()]
	options := compare.Options{
		Engine: engine, Sex: sex,
		PassOnly: req.GetPassOnly(), DropFilters: req.GetDropFilters(), FilteredTruth: req.GetUseFilteredTruth(),
		Steps:          normalize.Steps{NoShift: req.GetNoLeftShift(), NoDecompose: req.GetNoDecompose()},
		NormalizeTruth: req.GetNormalizeTruth(), NoPadding: req.GetNoPadding(), LooseDistance: int32(req.GetLooseMatchDistance()),
	}
	score, err := compare.ParseScore(cmp.Or(req.GetRocField(), "QUAL"), engine)
	if err != nil {
		return options, err
	}
	options.Score = score
	switch {
	case req.GetAddChrPrefix():
		options.Prefix = compare.PrefixAlways
	case req.AddChrPrefix != nil:
		options.Prefix = compare.PrefixNever
	}
	given := cmp.Or(req.GetXcmp(), &pb.XcmpOptions{})
	options.XCmp = xcmp.Defaults()
	options.XCmp.SkipHaplotypes = given.GetSkipHaplotypes()
	if given.Window != nil {
		options.XCmp.Window = int32(given.GetWindow())
	}
	if given.Expand != nil {
		options.XCmp.Expand = int32(given.GetExpand())
	}
	if given.MaxPaths != nil {
		options.XCmp.MaxPaths = int(given.GetMaxPaths())
	}
	switch {
	case !knownEngine || !knownSex:
		return options, fault.New(fault.InvalidRequest, "engine or sex has a value that this server does not know")
	case max(req.GetLooseMatchDistance(), given.GetWindow(), given.GetExpand()) > maxDistance:
		return options, fault.New(fault.InvalidRequest, "the loose match distance and xcmp's window and expansion may be at most %d bases", maxDistance)
	case engine == compare.XCmp && (options.XCmp.MaxPaths < 1 || options.XCmp.MaxPaths > xcmp.PathLimit):
		return options, fault.New(fault.InvalidRequest, "xcmp's enumeration threshold must be from 1 to %d", xcmp.PathLimit)
	}
	return options, nil
}

// comparisonFiles opens every file of a request.
func (in *inputs) comparisonFiles(ctx context.Context, req *pb.CompareVCFRequest) (files comparejob.Files, err error) {
	if files.Reference, err = in.open(ctx, "reference", req.GetReference()); err != nil {
		return files, err
	}
	files.ReferenceIndex, files.ReferenceBlocks = in.sibling(ctx, req.GetReference(), ".fai"), in.sibling(ctx, req.GetReference(), ".gzi")
	if files.Truth, err = in.open(ctx, "truth", req.GetTruth()); err != nil {
		return files, err
	}
	if files.Query, err = in.open(ctx, "query", req.GetQuery()); err != nil {
		return files, err
	}
	if files.Confident, err = in.optional(ctx, "confident", req.GetConfident()); err != nil {
		return files, err
	}
	if files.Targets, err = in.optional(ctx, "targets", req.GetTargets()); err != nil {
		return files, err
	}
	if files.Regions, err = in.optional(ctx, "regions", req.GetRegions()); err != nil {
		return files, err
	}
	for _, stratum := range req.GetStrata() {
		bed, err := in.open(ctx, fmt.Sprintf("stratum %.60q", stratum.GetName()), stratum.GetBed())
		if err != nil {
			return files, err
		}
		files.Strata = append(files.Strata, bed)
	}
	return files, nil
}
