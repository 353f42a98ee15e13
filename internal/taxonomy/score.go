package taxonomy

import (
	"context"
	"strconv"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/table"
	"github.com/truthscore/truthscore/internal/format/taxdump"
	"github.com/truthscore/truthscore/internal/taxonomy/layout"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
)

const maxExamples = 10

// Result is the scores, and what a user would otherwise miss about them.
type Result struct {
	taxon.Result
	JoinCounts
	// Raw tells that classifier outputs were joined, and not tables read.
	Raw bool
	// Files counts the inputs that were scored.
	Files   int
	Skipped []layout.Skipped
	// Taxonomy is nil if none was used.
	Taxonomy                   *Taxonomy
	Unknown, Merged, AboveRank IDs
	// Names has the scientific names of those true taxa that have one.
	Names map[string]string
}

// Taxonomy tells one dump from another.
type Taxonomy struct{ Nodes, Merges int }

// IDs counts distinct taxids.
type IDs struct {
	Count    int
	Examples []string
}

func someOf(ids []string) IDs { return IDs{len(ids), ids[:min(len(ids), maxExamples)]} }

// Settings say how to score.
type Settings struct {
	Rank taxon.Rank
	// Dump may be nil under taxon.NoRank. If it has names, so will the result.
	Dump *taxdump.Dump
	// ScoresOnly leaves out the confusion counts and the names.
	ScoresOnly bool
	// Workers is the number of goroutines, which changes no result.
	Workers int
	// Report, if set, is given the progress, by one goroutine at a time.
	Report func(Progress)
}

// Score scores tables or classifier outputs, all samples pooled.
func Score(ctx context.Context, sources []Source, s Settings) (*Result, error) {
	var taxonomy *taxon.Taxonomy
	if s.Rank != taxon.NoRank {
		if taxonomy = &s.Dump.Taxonomy; !taxonomy.HasRank(s.Rank) {
			return nil, fault.New(fault.InvalidRequest, "%q is not a rank of the taxonomy; try species, genus, family or none", s.Rank)
		}
	}
	p, err := newPlan(sources)
	if err != nil {
		return nil, err
	}
	result := &Result{Raw: p.raw, Files: len(sources) - len(p.skipped), Skipped: p.skipped}
	if s.Report != nil {
		defer p.meter(s.Report)()
	}
	book := taxon.NewCodebook(taxonomy, s.Rank)
	counts, err := p.count(ctx, newCoders(book, s.Workers), &result.JoinCounts)
	if err != nil {
		return nil, err
	}
	if result.Result = counts.Score(book, !s.ScoresOnly); result.Reads == 0 {
		return nil, fault.New(fault.MalformedFile, "%s has no reads", p.parts[0].sources[0].Name)
	}
	odd := book.OddIDs()
	result.Unknown, result.Merged, result.AboveRank = someOf(odd.Unknown), someOf(odd.Merged), someOf(odd.AboveRank)
	if s.Dump != nil {
		result.Taxonomy = &Taxonomy{s.Dump.Taxonomy.Nodes(), s.Dump.Taxonomy.Merges()}
		if !s.ScoresOnly {
			result.Names, err = namesOf(result.Taxa, s.Dump)
		}
	}
	return result, err
}

func newCoders(book *taxon.Codebook, workers int) []*table.Coder {
	coders := make([]*table.Coder, workers)
	for i := range coders {
		coders[i] = table.NewCoder(book)
	}
	return coders
}

func (p *plan) count(ctx context.Context, coders []*table.Coder, counts *JoinCounts) (*taxon.Counts, error) {
	if p.raw {
		return p.countSamples(ctx, &joiner{annotators: p.annotators, coders: coders, counts: counts})
	}
	tallies := make([]*taxon.Tally, len(coders))
	for i := range tallies {
		tallies[i] = taxon.NewTally(p.annotators)
	}
	for _, part := range p.parts {
		t, err := openAs(part.sources[0], table.Open)
		if err != nil {
			return nil, err
		}
		err = t.Scan(ctx, p.annotators, coders, func(worker int, reads []taxon.Code) error { return tallies[worker].Add(reads) })
		if err != nil {
			return nil, err
		}
	}
	return taxon.Finish(tallies...)
}

func (p *plan) countSamples(ctx context.Context, j *joiner) (*taxon.Counts, error) {
	tally := taxon.NewTally(p.annotators)
	for _, sample := range p.parts {
		reads, err := j.join(ctx, sample)
		if err != nil {
			return nil, err
		}
		if err := reads.addTo(tally); err != nil {
			return nil, err
		}
	}
	return taxon.Finish(tally)
}

// namesOf looks up the labels that are taxids. A merged id has its replacement's name.
func namesOf(labels []string, dump *taxdump.Dump) (map[string]string, error) {
	names := map[string]string{}
	if dump.Names == nil {
		return names, nil
	}
	var known []string
	var ids []uint64
	for _, label := range labels {
		if given, err := strconv.ParseUint(label, 10, 64); err == nil {
			if id, ok := dump.Taxonomy.Current(given); ok {
				known, ids = append(known, label), append(ids, id)
			}
		}
	}
	found, err := dump.Names.Find(ids)
	for i, id := range ids {
		if name := found[id]; name != "" {
			names[known[i]] = name
		}
	}
	return names, err
}
