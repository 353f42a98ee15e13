package cli

import (
	"fmt"

	"github.com/alecthomas/kong"
)

// harmlessFlags are those of hap.py 0.3.15 that, under vcfeval, change neither the
// annotated VCF's records nor the summary.
type harmlessFlags struct {
	EngineVcfevalTemplate string `env:"-" placeholder:"DIR" help:"Accepted, and not needed."`

	// How hap.py runs.
	EngineVcfevalPath string `env:"-" hidden:""`
	ScratchPrefix     string `env:"-" hidden:""`
	Logfile           string `env:"-" hidden:""`
	KeepScratch       bool   `env:"-" hidden:"" aliases:"force-interactive,verbose"`

	// Its defaults.
	WriteVcf    bool `env:"-" hidden:"" short:"V"`
	WriteCounts bool `env:"-" hidden:"" short:"X"`
	Leftshift   bool `env:"-" hidden:"" short:"L" aliases:"decompose,adjust-conf-regions"`

	// Its other output files.
	NoRoc     bool   `env:"-" hidden:"" aliases:"no-json,no-write-counts"`
	RocFilter string `env:"-" hidden:"" aliases:"roc-regions,roc-delta,ci-alpha"`

	// What only xcmp heeds.
	Type       string `env:"-" hidden:"" short:"t"`
	WindowSize int    `env:"-" hidden:"" short:"w" aliases:"xcmp-enumeration-threshold,xcmp-expand-hapblocks"`
	Unhappy    bool   `env:"-" hidden:"" aliases:"no-haplotype-comparison"`
}

// refusedFlags are the rest of hap.py's. Each tells what it changes. One with a
// default may be given with that value, which is hap.py's own.
type refusedFlags struct {
	Location         string `env:"-" hidden:"" short:"l" changes:"which records are compared"`
	RestrictRegions  string `env:"-" hidden:"" short:"R" changes:"which records are compared"`
	TargetRegions    string `env:"-" hidden:"" short:"T" changes:"which records are compared"`
	PassOnly         bool   `env:"-" hidden:"" changes:"which records are compared"`
	FiltersOnly      string `env:"-" hidden:"" default:"" changes:"which records are compared"`
	UsefilteredTruth bool   `env:"-" hidden:"" changes:"which records are compared"`
	FilterNonref     bool   `env:"-" hidden:"" changes:"which records are compared"`
	ConvertGvcfTruth bool   `env:"-" hidden:"" changes:"which records are compared"`
	ConvertGvcfQuery bool   `env:"-" hidden:"" changes:"which records are compared"`
	ConvertGvcfToVcf bool   `env:"-" hidden:"" changes:"which records are compared"`

	NoLeftshift             bool `env:"-" hidden:"" changes:"how records are normalised"`
	NoDecompose             bool `env:"-" hidden:"" short:"D" changes:"how records are normalised"`
	BcftoolsNorm            bool `env:"-" hidden:"" changes:"how records are normalised"`
	PreprocessTruth         bool `env:"-" hidden:"" changes:"how records are normalised"`
	PreprocessingWindowSize int  `env:"-" hidden:"" default:"10000" changes:"how records are normalised"`

	Fixchr               bool   `env:"-" hidden:"" changes:"how contigs are named"`
	NoFixchr             bool   `env:"-" hidden:"" changes:"how contigs are named"`
	StratificationFixchr bool   `env:"-" hidden:"" changes:"how contigs are named"`
	Somatic              bool   `env:"-" hidden:"" changes:"genotypes"`
	SetGt                string `env:"-" hidden:"" changes:"genotypes"`
	Gender               string `env:"-" hidden:"" default:"auto" changes:"genotypes"`
	NoAdjustConfRegions  bool   `env:"-" hidden:"" changes:"the confident regions"`
	ScmpDistance         int    `env:"-" hidden:"" default:"30" changes:"which errors count as near a call"`
	LoseMatchDistance    int    `env:"-" hidden:"" default:"30" changes:"which errors count as near a call"`

	Stratification       string `env:"-" hidden:"" changes:"the annotated VCF"`
	StratificationRegion string `env:"-" hidden:"" changes:"the annotated VCF"`
	Roc                  string `env:"-" hidden:"" default:"QUAL" changes:"the annotated VCF"`
	OutputVtc            bool   `env:"-" hidden:"" changes:"the annotated VCF"`
	PreserveInfo         bool   `env:"-" hidden:"" changes:"the annotated VCF"`
	Bcf                  bool   `env:"-" hidden:"" changes:"the annotated VCF"`
}

// refuseChanges names the first of refusedFlags that was given.
func refuseChanges(parsed *kong.Context) error {
	for _, step := range parsed.Path {
		flag := step.Flag
		if flag == nil || !flag.Tag.Has("changes") || flag.HasDefault && fmt.Sprint(parsed.FlagValue(flag)) == flag.Default {
			continue
		}
		given := "--" + flag.Name
		if flag.Default != "" {
			given += " other than " + flag.Default
		}
		return fmt.Errorf("%s changes %s, and truthscore cannot follow hap.py there; leave it out, or run hap.py itself", given, flag.Tag.Get("changes"))
	}
	return nil
}
