package taxonomy

import (
	"context"
	"io"
	"slices"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/taxonomy/layout"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
)

const maxExamples = 10

// Result is the scores, and what a user would otherwise miss about them.
type Result struct {
	// Ranks are those that were scored.
	Ranks taxon.Ranks
	// Sections go by rank and then by group. The first is of all reads.
	Sections []taxon.Section
	// Files counts the tables or outputs that were scored.
	Files   int
	Skipped []layout.Skipped
	// Samples is empty if tables were scored.
	Samples []JoinedSample
	// Taxonomy is nil if none was used.
	Taxonomy *Taxonomy
	// High holds for the first rank.
	Unknown, Merged, High IDs
	// Taxa has the true and called labels that the taxonomy knows.
	Taxa map[string]Taxon
}

// Taxonomy tells one dump from another.
type Taxonomy struct {
	Files         []string
	Nodes, Merges int
}

// IDs counts distinct taxids.
type IDs struct {
	Count    int
	Examples []string
}

func someOf(ids []string) IDs { return IDs{len(ids), ids[:min(len(ids), maxExamples)]} }

// Settings are what a job gets from its worker.
type Settings struct {
	// LoadDump reads the request's taxonomy. It is nil if there is none.
	LoadDump func() (*Dump, error)
	// Workers is the number of goroutines, which changes no result.
	Workers int
	// Report, if set, is given the progress.
	Report func(Progress)
	// Combined, if set, is given the combined table.
	Combined io.Writer
}

// Score scores tables or classifiers' outputs, all samples pooled.
func Score(ctx context.Context, r Request, sources Sources, s Settings) (*Result, error) {
	p, err := newPlan(r, slices.Clone(sources))
	if err != nil {
		return nil, err
	}
	dump := new(Dump)
	if s.LoadDump != nil && (r.Ranks.NeedTaxonomy() || !r.ScoresOnly || p.mayMergeMatches()) {
		if dump, err = s.LoadDump(); err != nil {
			return nil, err
		}
	}
	result := &Result{Skipped: p.Skipped, Files: len(p.tables)}
	if result.Ranks, err = r.Ranks.In(dump.Taxonomy); err != nil {
		return nil, err
	}
	if s.Report != nil {
		defer p.meter(s.Report)()
	}
	if err := p.score(ctx, result, dump.Taxonomy, s.Workers); err != nil {
		return nil, err
	}
	if dump.Taxonomy != nil {
		result.Taxonomy = &Taxonomy{Nodes: dump.Taxonomy.Nodes(), Merges: dump.Taxonomy.Merges()}
		for _, file := range r.Taxdump {
			result.Taxonomy.Files = append(result.Taxonomy.Files, sources.at(file).Name)
		}
		if !r.ScoresOnly {
			result.Taxa, err = dump.describe(result.Sections)
		}
	}
	if err == nil && s.Combined != nil {
		err = p.combine(ctx, s.Combined, dump.Taxonomy, s.Workers)
	}
	return result, err
}

// score reads the inputs, and fills in what comes of their reads.
func (p *plan) score(ctx context.Context, result *Result, taxonomy *taxon.Taxonomy, workers int) (err error) {
	book := taxon.NewCodebook(taxonomy, result.Ranks...)
	var groups *taxon.Groups
	if p.By != "" {
		groups = taxon.NewGroups(p.By)
	}
	var counts *taxon.Counts
	if len(p.tables) > 0 {
		counts, err = p.countTables(ctx, book, groups, workers)
	} else {
		counts, result.Samples, err = p.countSamples(ctx, taxonomy, book, groups, workers)
	}
	if err != nil {
		return err
	}
	for _, s := range result.Samples {
		result.Files += len(s.Outputs)
	}
	odd := book.OddIDs()
	result.Unknown, result.Merged, result.High = someOf(odd.Unknown), someOf(odd.Merged), someOf(odd.High)
	result.Sections = counts.Score(!p.ScoresOnly)
	if result.Sections[0].Reads == 0 {
		return fault.New(fault.MalformedFile, "%s has no reads", p.scored()[0].Name)
	}
	return p.checkText(result)
}

// checkText refuses an annotator whose labels are of another kind than the truth's. It
// would score 0 whether its calls are right or not.
func (p *plan) checkText(result *Result) error {
	all := result.Sections[0]
	for _, a := range all.Annotators {
		switch {
		case !all.TextTruth && a.TextCalls > a.TaxidCalls:
			return fault.New(fault.MalformedFile, "%s: the calls of %s are text, such as names or accessions, but the truth is taxids; "+
				"convert them to taxids, or drop the column", p.fileOf(a.Name), a.Name)
		case callsTaxidsOnText(all, a) && result.Ranks.NeedTaxonomy():
			return fault.New(fault.MalformedFile, "%s: the truth is text, such as names or accessions, but %s calls taxids; "+
				"convert the truth to taxids", p.fileOf(a.Name), a.Name)
		}
	}
	return nil
}

func callsTaxidsOnText(all taxon.Section, a taxon.Scores) bool {
	return all.TextTruth && a.TaxidCalls > 0 && a.TaxidCalls >= a.TextCalls
}

// fileOf names the first table that has an annotator.
func (p *plan) fileOf(annotator string) string {
	for _, t := range p.tables {
		for _, c := range t.columns {
			if c.Annotator == annotator {
				return t.source.Name
			}
		}
	}
	return p.scored()[0].Name
}

// scored returns the files whose reads are counted.
func (p *plan) scored() (sources []*Source) {
	for _, t := range p.tables {
		sources = append(sources, t.source)
	}
	for _, s := range p.samples {
		sources = append(sources, s.sources...)
		if s.truth != nil {
			sources = append(sources, s.truth)
		}
	}
	return sources
}

// inFile names the file that an error with no line is about.
func inFile(name string, err error) error {
	reason := fault.MalformedFile
	if known, ok := fault.From(err); ok {
		reason = known.Reason
	}
	return fault.New(reason, "%s: %s", name, err)
}
