package taxonomy

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/blocks"
	"github.com/truthscore/truthscore/internal/format/classifier"
	"github.com/truthscore/truthscore/internal/format/table"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
)

// One sample is joined at a time, in under 3 GB at these limits.
const (
	// MaxJoinedReads bounds the reads of one sample of classifier outputs.
	MaxJoinedReads = 50_000_000
	// MaxJoinedCalls bounds those reads times the annotators.
	MaxJoinedCalls = 400_000_000
)

func outputOf(source Source) classifier.Output {
	output, _ := classifier.ParseName(path.Base(source.Name))
	return output
}

// addSamples plans a join for each sample, as the table that SamovaR would make of
// it: "<sample>.annotation.csv", with a numbered column for each output.
func (p *plan) addSamples(sources []Source) error {
	samples := map[string][]Source{}
	for _, source := range sources {
		key := outputOf(source).Sample + "."
		samples[key] = append(samples[key], source)
	}
	for _, key := range slices.Sorted(maps.Keys(samples)) {
		var headings []string
		empty := true
		for i, source := range samples[key] {
			text, err := openAs(source, blocks.Open)
			if err != nil {
				return err
			}
			empty = empty && text.AllInHead() && len(bytes.TrimSpace(text.Head(blocks.AtLines))) == 0
			tool := outputOf(source).Tool
			if len(tool) > table.MaxNameBytes {
				return fault.New(fault.LimitExceeded, "a tool's name is longer than %d bytes", table.MaxNameBytes)
			}
			headings = append(headings, fmt.Sprintf("%s%s_%d", table.AnnotatorPrefix, tool, i))
		}
		if err := p.add(part{strings.TrimSuffix(key, "."), samples[key], table.NameColumns(headings)}, empty); err != nil {
			return err
		}
	}
	return nil
}

// JoinCounts counts the lines of classifier outputs that were passed over.
type JoinCounts struct {
	// ShortLines had too few fields.
	ShortLines uint64
	// RepeatedReads repeated a read id of their file, whose first line counts.
	RepeatedReads uint64
}

// joiner makes a full outer join of a sample's outputs on the read id.
type joiner struct {
	annotators []string
	coders     []*table.Coder
	counts     *JoinCounts
	// onCall, if set, sees each call that counts, in order, with its read's row.
	onCall func(row int, output classifier.Output, call classifier.Call)
}

// parsedCall is a line, with all done to it that can be done in parallel.
type parsedCall struct {
	classifier.Call
	line int
	key  readKey
	code taxon.Code
}

func (j *joiner) join(ctx context.Context, sample part) (*joinedReads, error) {
	reads := newJoinedReads(1+len(j.annotators), min(MaxJoinedReads, MaxJoinedCalls/len(j.annotators)))
	for i, source := range sample.sources {
		if name := sample.columns[i].Annotator; name != "" {
			if err := j.addOutput(ctx, reads, source, 1+slices.Index(j.annotators, name)); err != nil {
				return nil, err
			}
		}
	}
	return reads, nil
}

func (j *joiner) addOutput(ctx context.Context, reads *joinedReads, source Source, place int) error {
	text, err := openAs(source, blocks.Open)
	if err != nil {
		return err
	}
	output := outputOf(source)
	parsed := make([][]parsedCall, len(j.coders))
	var calls, short uint64
	reads.startFile()
	err = text.Each(ctx, len(j.coders), blocks.AtLines, func(worker int, b blocks.Block) error {
		coder, batch, shortHere := j.coders[worker], parsed[worker][:0], uint64(0)
		for number, line := range b.Lines() {
			call, err := output.Parse(line)
			if errors.Is(err, classifier.ErrTooFewFields) {
				if len(bytes.TrimSpace(line)) > 0 {
					shortHere++
				}
				continue
			}
			var code taxon.Code
			if err == nil {
				code, err = coder.Code(call.Taxid)
			}
			if err != nil {
				return fault.Locate(source.Name, number, err)
			}
			batch = append(batch, parsedCall{call, number, reads.keyOf(call.Read), code})
		}
		parsed[worker] = batch

		b.AwaitTurn()
		calls, short = calls+uint64(len(batch)), short+shortHere
		reads.prefetch(batch)
		for i := range batch {
			if err := j.addCall(reads, coder, output, &batch[i], place); err != nil {
				return fault.Locate(source.Name, batch[i].line, err)
			}
		}
		return nil
	})
	if err == nil && calls == 0 && short > 0 {
		// Skipping them all would score the tool as if it had classified nothing.
		return fault.At(source.Name, 1, "%s on every line, for the output of %s", classifier.ErrTooFewFields, output.Tool)
	}
	j.counts.ShortLines += short
	return err
}

func (j *joiner) addCall(reads *joinedReads, coder *table.Coder, output classifier.Output, call *parsedCall, place int) error {
	row, isNew, err := reads.rowOf(call.key)
	if err != nil {
		return err
	}
	if reads.markSeen(row) {
		j.counts.RepeatedReads++
		return nil
	}
	codes := reads.codes(row)
	codes[place] = call.code
	if isNew {
		codes[0], err = coder.Code(classifier.Truth(call.Read))
	}
	if j.onCall != nil {
		j.onCall(row, output, call.Call)
	}
	return err
}
