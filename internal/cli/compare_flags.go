package cli

import (
	"fmt"
	"slices"

	"github.com/alecthomas/kong"
)

// happyFlags are all of hap.py 0.3.15's. The title of each group starts with "hap.py",
// which is how spellings tells them from ours. No environment variable sets a flag that
// chooses how records are decided.
type happyFlags struct {
	Files     fileFlags      `embed:"" group:"hap.py's files:"`
	Selecting selectingFlags `embed:"" group:"hap.py's choice of records:"`
	Matching  matchingFlags  `embed:"" group:"hap.py's normalising and matching:"`
	Counting  countingFlags  `embed:"" group:"hap.py's strata and curves:"`
	Running   runningFlags   `embed:"" group:"hap.py's running:"`
	Harmless  harmlessFlags  `embed:"" group:"hap.py's running:"`
	Refused   refusedFlags   `embed:"" group:"hap.py's running:"`
}

type fileFlags struct {
	Reference      string `short:"r" required:"" env:"TRUTHSCORE_REFERENCE,HGREF,HG19" placeholder:"FASTA" help:"The reference."`
	ReportPrefix   string `short:"o" placeholder:"PREFIX" help:"Write PREFIX.summary.csv, PREFIX.vcf.gz and hap.py's other files. Required."`
	FalsePositives string `short:"f" placeholder:"BED" help:"The confident regions."`
	WriteCounts    bool   `env:"-" short:"X" hidden:""`
	NoWriteCounts  bool   `env:"-" help:"Do not write PREFIX.extended.csv."`
	NoJSON         bool   `env:"-" name:"no-json" help:"Do not write PREFIX.metrics.json.gz."`
}

type selectingFlags struct {
	PassOnly         bool   `env:"-" help:"Drop the query's filtered records before matching."`
	FiltersOnly      string `env:"-" placeholder:"A,B" help:"Drop a query record if all its filters are among these."`
	UsefilteredTruth bool   `env:"-" help:"Keep the truth's filtered records."`
	Location         string `env:"-" short:"l" placeholder:"LIST" help:"Compare only records whose POS is in these, such as chr1,chr2:100-200."`
	TargetRegions    string `env:"-" short:"T" placeholder:"BED" help:"Compare only records whose POS is in this BED."`
	RestrictRegions  string `env:"-" short:"R" placeholder:"BED" help:"Compare only records that overlap this BED."`
	Fixchr           bool   `env:"-" help:"Always add chr to the contigs of both VCFs."`
	NoFixchr         bool   `env:"-" help:"Never add it, even if the reference has it."`
}

type matchingFlags struct {
	Engine              string `env:"-" default:"xcmp" placeholder:"xcmp|vcfeval" help:"How records are matched (default: xcmp)."`
	Gender              string `env:"-" placeholder:"male|female|auto" help:"With male, haploid calls on X and Y are homozygous. It is asked for where hap.py's guess (auto) is unclear."`
	Leftshift           bool   `env:"-" short:"L" hidden:""`
	NoLeftshift         bool   `env:"-" help:"Do not shift the query's indels left."`
	Decompose           bool   `env:"-" hidden:""`
	NoDecompose         bool   `env:"-" short:"D" help:"Do not cut the query's complex alleles into SNPs and indels."`
	PreprocessTruth     bool   `env:"-" help:"Normalise the truth as the query is."`
	AdjustConfRegions   bool   `env:"-" hidden:""`
	NoAdjustConfRegions bool   `env:"-" help:"Do not pad the confident regions around the truth's insertions."`
	LoseMatchDistance   uint32 `env:"-" default:"30" aliases:"scmp-distance" help:"vcfeval: how near a true variant a false call counts as FP.al."`

	WindowSize               uint32 `env:"-" short:"w" default:"50" help:"xcmp: the gap that ends a superlocus."`
	XcmpExpandHapblocks      uint32 `env:"-" default:"30" help:"xcmp: the bases added on each side of a superlocus."`
	XcmpEnumerationThreshold uint32 `env:"-" default:"16768" help:"xcmp: the most haplotypes to list in a superlocus."`
	Unhappy                  bool   `env:"-" aliases:"no-haplotype-comparison" help:"xcmp: compare genotypes only."`
}

type countingFlags struct {
	Stratification       string   `env:"-" placeholder:"TSV" help:"Count in the strata of this list: a name, a tab and a BED on each line."`
	StratificationRegion []string `env:"-" sep:"none" placeholder:"NAME:BED" help:"Count in this stratum. May be repeated."`
	StratificationFixchr bool     `env:"-" help:"Add chr to the contigs of the strata and of -f."`
	Roc                  string   `env:"-" default:"QUAL" placeholder:"FIELD" help:"The score for the curves: QUAL (default), INFO.key, FORMAT.key or a key."`
	NoRoc                bool     `env:"-" help:"Compute no curves."`
	RocFilter            string   `env:"-" placeholder:"A,B" help:"Add SEL curves, which ignore these filters."`
	RocDelta             float64  `env:"-" default:"0.5" help:"The least step between thresholds."`
	CiAlpha              float64  `env:"-" placeholder:"ALPHA" help:"Add confidence intervals at this level, such as 0.05."`
}

type runningFlags struct {
	Threads      uint32           `placeholder:"N" help:"How many cores to use. The result is always that of hap.py with 4."`
	Quiet        bool             `env:"-" xor:"verbosity" help:"Do not print the summary."`
	Verbose      bool             `env:"-" xor:"verbosity" help:"Do not print the summary, and write PREFIX.roc.tsv."`
	Logfile      string           `env:"-" placeholder:"FILE" help:"Append the notes on the inputs to this file instead of stderr."`
	HappyVersion happyVersionFlag `env:"-" short:"v" hidden:""`
}

// happyBanner is the first line of hap.py's output, from which pipelines take its version.
const happyBanner = "Hap.py v0.3.15"

// happyVersionFlag is hap.py's --version.
type happyVersionFlag bool

func (happyVersionFlag) BeforeReset(parser *kong.Kong) error {
	fmt.Fprintln(parser.Stdout, happyBanner)
	fmt.Fprintln(parser.Stderr, "This is truthscore", version())
	parser.Exit(exitOK)
	return nil
}

// harmlessFlags change none of hap.py's results.
type harmlessFlags struct {
	EngineVcfevalTemplate string `env:"-" placeholder:"DIR" help:"Accepted, and not needed."`

	EngineVcfevalPath string `env:"-" hidden:""`
	ScratchPrefix     string `env:"-" hidden:""`
	KeepScratch       bool   `env:"-" hidden:""`
	ForceInteractive  bool   `env:"-" hidden:""`
	WriteVcf          bool   `env:"-" hidden:"" short:"V"`
	RocRegions        string `env:"-" hidden:""`
	Type              string `env:"-" hidden:"" short:"t"`
}

// refusedFlags are those that truthscore lacks. Each tells what it changes. One with a
// default may be given with that value, which is hap.py's own.
type refusedFlags struct {
	FilterNonref            bool   `env:"-" hidden:"" changes:"which records are compared"`
	ConvertGvcfTruth        bool   `env:"-" hidden:"" changes:"which records are compared"`
	ConvertGvcfQuery        bool   `env:"-" hidden:"" changes:"which records are compared"`
	ConvertGvcfToVcf        bool   `env:"-" hidden:"" changes:"which records are compared"`
	BcftoolsNorm            bool   `env:"-" hidden:"" changes:"how records are normalised"`
	PreprocessingWindowSize int    `env:"-" hidden:"" default:"10000" changes:"how records are normalised"`
	Somatic                 bool   `env:"-" hidden:"" changes:"genotypes"`
	SetGt                   string `env:"-" hidden:"" changes:"genotypes"`
	OutputVtc               bool   `env:"-" hidden:"" changes:"the annotated VCF"`
	PreserveInfo            bool   `env:"-" hidden:"" changes:"the annotated VCF"`
	Bcf                     bool   `env:"-" hidden:"" changes:"the annotated VCF"`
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

// turnedOff reports whether --no-NAME was given, and no --NAME after it.
func turnedOff(parsed *kong.Context, name string) bool {
	for _, step := range slices.Backward(parsed.Path) {
		if step.Flag != nil && (step.Flag.Name == name || step.Flag.Name == "no-"+name) {
			return step.Flag.Name != name
		}
	}
	return false
}
