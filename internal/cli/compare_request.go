package cli

import (
	"cmp"
	"strings"

	"github.com/alecthomas/kong"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

var (
	matchEngines = map[string]pb.MatchEngine{"xcmp": pb.MatchEngine_MATCH_ENGINE_XCMP, "vcfeval": pb.MatchEngine_MATCH_ENGINE_VCFEVAL}
	genders      = map[string]pb.Sex{
		"": pb.Sex_SEX_UNSPECIFIED, "auto": pb.Sex_SEX_AUTO, "male": pb.Sex_SEX_MALE, "female": pb.Sex_SEX_FEMALE, "none": pb.Sex_SEX_FEMALE,
	}
)

// request returns what the flags ask for. As in hap.py, an empty value is no value.
func (c *compareCommand) request(parsed *kong.Context) (*pb.CompareVCFRequest, error) {
	strata, err := c.Counting.strata()
	if err != nil {
		return nil, err
	}
	selecting, matching, counting := c.Selecting, c.Matching, c.Counting
	req := &pb.CompareVCFRequest{
		Reference: inputFile(c.Files.Reference), Truth: inputFile(c.Truth), Query: inputFile(c.Query),
		Confident:   inputFile(c.Files.FalsePositives),
		TruthSample: cmp.Or(c.TruthSample, c.Sample), QuerySample: cmp.Or(c.QuerySample, c.Sample),

		Targets: inputFile(selecting.TargetRegions), Regions: inputFile(selecting.RestrictRegions),
		Locations: splitAt(selecting.Location, ","),
		PassOnly:  selecting.PassOnly, DropFilters: splitAt(selecting.FiltersOnly, ","), UseFilteredTruth: selecting.UsefilteredTruth,

		Engine: matchEngines[matching.Engine], Sex: genders[matching.Gender],
		NoLeftShift: turnedOff(parsed, "leftshift"), NoDecompose: turnedOff(parsed, "decompose"), NormalizeTruth: matching.PreprocessTruth,
		NoPadding: turnedOff(parsed, "adjust-conf-regions"), LooseMatchDistance: matching.LoseMatchDistance,
		Xcmp: &pb.XcmpOptions{
			Window: &matching.WindowSize, Expand: &matching.XcmpExpandHapblocks, MaxPaths: &matching.XcmpEnumerationThreshold,
			SkipHaplotypes: matching.Unhappy,
		},

		Strata: strata, StrataAddChrPrefix: counting.StratificationFixchr,
		RocField: counting.Roc, RocIgnoredFilters: splitAt(counting.RocFilter, ",; "), RocDelta: &counting.RocDelta, CiAlpha: counting.CiAlpha,

		OutputFiles: true, NoRoc: counting.NoRoc, NoExtendedCsv: turnedOff(parsed, "write-counts"), NoMetricsJson: c.Files.NoJSON,
		RocTsv: c.Running.Verbose, Report: c.Report != "",
		CommandLine: strings.ToValidUTF8(c.commandLine, "\uFFFD"), Threads: c.Running.Threads,
	}
	if selecting.Fixchr || selecting.NoFixchr {
		req.AddChrPrefix = new(!turnedOff(parsed, "fixchr"))
	}
	return req, nil
}

// splitAt returns the items of a list, less the spaces around them.
func splitAt(list, separators string) (items []string) {
	for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		items = append(items, strings.TrimSpace(item))
	}
	return items
}

// inputPaths returns the paths of all the files that a request reads.
func inputPaths(req *pb.CompareVCFRequest) (paths []string) {
	for _, file := range []*pb.File{req.GetReference(), req.GetTruth(), req.GetQuery(), req.GetConfident(), req.GetTargets(), req.GetRegions()} {
		paths = append(paths, file.GetName())
	}
	for _, stratum := range req.GetStrata() {
		paths = append(paths, stratum.GetBed().GetName())
	}
	return paths
}
