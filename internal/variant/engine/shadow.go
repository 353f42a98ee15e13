package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/confine/worker"
	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/input"
	"github.com/truthscore/truthscore/internal/format/text"
	"github.com/truthscore/truthscore/internal/variant/compare"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
)

// maxExamples bounds Shadow.Examples.
const maxExamples = 10

// Shadowed is real hap.py with the native engine beside it. Nothing that the
// native engine does can change or withhold hap.py's result.
type Shadowed struct {
	Happy  Happy
	Native Native
}

// Name returns "shadow".
func (Shadowed) Name() string { return "shadow" }

// Compare returns hap.py's outcome, with its Shadow set.
func (s Shadowed) Compare(ctx context.Context, round Round, query *input.File, wants Wants) (*Outcome, error) {
	withFiles := wants
	withFiles.Files = true
	outcome, err := s.Happy.Compare(ctx, round, query, withFiles)
	if err != nil && fault.ReasonOf(err) != fault.HappyNoSummary {
		return nil, err
	}
	native, nativeErr := s.Native.Compare(ctx, round, query, Wants{Files: true})
	if err != nil {
		// That is how hap.py refuses an input, and the native engine can often say why.
		return nil, fault.New(fault.HappyNoSummary, "%v; the native engine %s", err, verdict(nativeErr)).Because(errors.Unwrap(err))
	}

	pair := outputPair{Happy: outcome.AnnotatedVCF}
	if nativeErr == nil {
		pair.Native = native.AnnotatedVCF
	}
	shadow, err := diffJob.Run(ctx, s.Native.Pool, worker.Call[outputPair, worker.None]{Request: pair})
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		shadow = Shadow{1, []string{"the two results could not be compared: " + string(fault.ReasonOf(err))}}
	case nativeErr != nil:
		shadow.Examples = []string{"the native engine " + verdict(nativeErr)}
	default:
		if shadow.Differences == 0 {
			shadow = diffSummaries(outcome.Summary, native.Summary)
		}
		outcome.Notes = shadowNotes(outcome.Notes, native.Notes, shadow.Differences == 0)
	}
	outcome.Shadow = &shadow
	if !wants.Files {
		outcome.AnnotatedVCF, outcome.Index = nil, nil
	}
	return outcome, nil
}

// verdict ends a sentence on what the native engine made of a query.
func verdict(err error) string {
	switch reason := fault.ReasonOf(err); {
	case err == nil:
		return "can compare this callset"
	case reason == fault.Internal:
		return "failed on an internal error"
	default:
		return shown(fmt.Sprintf("gave %s: %v", reason, err))
	}
}

// shadowNotes returns the native engine's notes, which give reasons and may
// explain a difference. Its unassessed records are hap.py's only if the two agree.
func shadowNotes(happy, native compare.Notes, agree bool) compare.Notes {
	if agree {
		return native
	}
	maps.DeleteFunc(native, func(n compare.Note, _ int) bool { return n.Kind == compare.Unassessed })
	notes := compare.Notes{}
	maps.Copy(notes, native)
	maps.Copy(notes, happy)
	return notes
}

func (s *Shadow) add(engine, line string) {
	s.Differences++
	if len(s.Examples) < maxExamples {
		s.Examples = append(s.Examples, engine+": "+shown(line))
	}
}

// outputPair is two annotated VCFs. Native is nil if that engine gave none.
type outputPair struct{ Happy, Native []byte }

var diffJob = worker.Define("compare two engines", worker.GC{}, func(job worker.Job[outputPair, worker.None]) (Shadow, error) {
	var results [2][]ga4gh.Contig
	for i, content := range [][]byte{job.Request.Happy, job.Request.Native} {
		if content == nil {
			continue
		}
		t, err := text.FromBytes("an annotated VCF", content)
		if err == nil {
			results[i], err = ga4gh.ReadVCF(t)
		}
		if err != nil {
			return Shadow{}, err
		}
	}
	var shadow Shadow
	for _, d := range ga4gh.Diff(results[0], results[1]) {
		if d.InFirst {
			shadow.add(Happy{}.Name(), d.Text)
		} else {
			shadow.add(Native{}.Name(), d.Text)
		}
	}
	return shadow, nil
})

// diffSummaries compares to nine digits, since those beyond depend on the release
// of pandas that hap.py runs on.
func diffSummaries(happy, native ga4gh.Summary) (shadow Shadow) {
	addSurplus := func(engine string, own, other ga4gh.Summary) {
		for _, row := range own {
			if !slices.ContainsFunc(other, func(r ga4gh.Row) bool { return fmt.Sprintf("%.9v", r) == fmt.Sprintf("%.9v", row) }) {
				_, line, _ := strings.Cut(string(ga4gh.Summary{row}.CSV()), "\n")
				shadow.add(engine, strings.TrimSpace(line))
			}
		}
	}
	addSurplus(Happy{}.Name(), happy, native)
	addSurplus(Native{}.Name(), native, happy)
	return shadow
}
