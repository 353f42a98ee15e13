package taxonomy

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/classifier"
	"github.com/truthscore/truthscore/internal/taxonomy/join"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
)

const (
	// readTypeColumn is taken from each read's id, unless the sheet gives it.
	readTypeColumn = "read_type"
	// minInOrderBytes is the size below which a sample's reads take less memory than the
	// buffers for reading its files side by side.
	minInOrderBytes = 4 << 20
	// batchReads is how many joined reads go to a tally at a time.
	batchReads = 256
)

// JoinedSample tells how the outputs of a sample joined.
type JoinedSample struct {
	Name    string
	Summary *join.Summary
	// Outputs go with those of the Summary.
	Outputs []JoinedOutput
	// Missing are the annotators that only other samples have.
	Missing []string
}

// JoinedOutput names an output.
type JoinedOutput struct {
	Name, Annotator string
	Format          classifier.Format
}

// sampleCounter joins samples and counts their reads.
type sampleCounter struct {
	*plan
	joiner *join.Joiner
	book   *taxon.Codebook
	groups *taxon.Groups
	total  *taxon.Tally
	// remapped has the book's code plus one for the Index of each of the joiner's, or 0
	// until it is first needed.
	remapped []taxon.Code
}

// countSamples counts the reads of all samples. The taxonomy and groups may be nil.
func (p *plan) countSamples(
	ctx context.Context, taxonomy *taxon.Taxonomy, book *taxon.Codebook, groups *taxon.Groups, workers int,
) (*taxon.Counts, []JoinedSample, error) {
	options := join.Options{Taxonomy: taxonomy, Workers: workers}
	if strings.EqualFold(p.By, readTypeColumn) {
		options.ReadTypes = groups
	}
	c := &sampleCounter{plan: p, joiner: join.New(options), book: book, groups: groups, total: taxon.NewTally(book, groups, p.annotators)}
	var joined []JoinedSample
	for _, s := range p.samples {
		summary, err := c.count(ctx, s)
		if err != nil {
			return nil, nil, err
		}
		joined = append(joined, p.describe(s, summary))
	}
	counts, err := taxon.Finish(c.total)
	return counts, joined, err
}

func (c *sampleCounter) count(ctx context.Context, s *sample) (*join.Summary, error) {
	if s.Size() >= minInOrderBytes {
		// The attempt has a tally of its own, since it may be given up.
		attempt := taxon.NewTally(c.book, c.groups, c.annotators)
		summary, err := c.countInto(ctx, attempt, s, c.joiner.InOrder)
		if err == nil {
			s.inOrder = true
			return summary, c.total.Absorb(attempt)
		}
		if !errors.Is(err, join.ErrNotInOrder) {
			return nil, err
		}
	}
	return c.countInto(ctx, c.total, s, c.joiner.ByIndex)
}

// joinMethod is one of a Joiner's two.
type joinMethod func(context.Context, join.Sample, func(*join.Read) error) (*join.Summary, error)

func (c *sampleCounter) countInto(ctx context.Context, tally *taxon.Tally, s *sample, joinReads joinMethod) (*join.Summary, error) {
	width := tally.Width()
	blank := make([]taxon.Code, width)
	byReadType := strings.EqualFold(c.By, readTypeColumn) && s.columns[readTypeColumn] == ""
	if c.groups != nil && !byReadType {
		var err error
		if blank[width-1], err = c.groupOf(s); err != nil {
			return nil, err
		}
	}
	batch, filled := slices.Repeat(blank, batchReads), 0
	summary, err := joinReads(ctx, s.Sample, func(read *join.Read) (err error) {
		codes := batch[filled : filled+width]
		if codes[0], err = c.remap(read.Truth); err != nil {
			return err
		}
		for i, call := range read.Calls {
			if codes[s.places[i]], err = c.remap(call); err != nil {
				return err
			}
		}
		if byReadType {
			codes[width-1] = read.ReadType
		}
		filled += width
		if filled < len(batch) {
			return nil
		}
		filled = 0
		return tally.Add(batch)
	})
	if err != nil {
		return nil, err
	}
	return summary, tally.Add(batch[:filled])
}

func (c *sampleCounter) groupOf(s *sample) (taxon.Code, error) {
	value, described := s.columns[strings.ToLower(c.By)]
	if !described {
		return 0, fault.New(fault.InvalidRequest, "%s has no column %s to group by; classifiers' outputs have %s, %s and a sheet's further columns",
			s.Outputs[0].Name, c.By, sampleColumn, readTypeColumn)
	}
	code, err := c.groups.Code(value)
	if err != nil {
		return 0, inFile(s.Outputs[0].Name, err)
	}
	return code, nil
}

// remap turns one of the joiner's codes into the book's.
func (c *sampleCounter) remap(given taxon.Code) (taxon.Code, error) {
	if i := taxon.Index(given); i < len(c.remapped) && c.remapped[i] != 0 {
		return c.remapped[i] - 1, nil
	}
	return c.remapFirst(given)
}

func (c *sampleCounter) remapFirst(given taxon.Code) (taxon.Code, error) {
	code, err := c.book.Code(c.joiner.Labels.Label(given))
	for len(c.remapped) <= taxon.Index(given) {
		c.remapped = append(c.remapped, 0)
	}
	c.remapped[taxon.Index(given)] = code + 1
	return code, err
}

func (p *plan) describe(s *sample, summary *join.Summary) JoinedSample {
	joined := JoinedSample{Name: s.name, Summary: summary}
	for i, file := range s.Outputs {
		joined.Outputs = append(joined.Outputs, JoinedOutput{file.Name, p.annotators[s.places[i]-1], file.Format})
	}
	for i, annotator := range p.annotators {
		if !slices.Contains(s.places, 1+i) {
			joined.Missing = append(joined.Missing, annotator)
		}
	}
	return joined
}
