package server

import (
	"cmp"
	"slices"

	"github.com/truthscore/truthscore/internal/variant/engine"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// differencesBytes keeps a message of differences far below gRPC's 4 MiB.
const differencesBytes = 256 << 10

// ownMistake is one that only the query with this index makes.
type ownMistake struct {
	engine.Mistake
	query int
}

// sendDifferences streams the mistakes that only one of the two queries makes.
func (b *batch) sendDifferences() error {
	own := slices.Concat(onlyIn(0, b.mistakes[0], b.mistakes[1]), onlyIn(1, b.mistakes[1], b.mistakes[0]))
	slices.SortStableFunc(own, func(a, b ownMistake) int { return cmp.Or(cmp.Compare(a.Contig, b.Contig), cmp.Compare(a.Pos, b.Pos)) })
	// Two callsets that do not differ still get one message, which says so.
	for first := true; first || len(own) > 0; first = false {
		message := &pb.Differences{}
		for size := 0; len(own) > 0 && size < differencesBytes; own = own[1:] {
			m := own[0]
			size += len(m.Record)
			message.Differences = append(message.Differences, &pb.Difference{
				QueryIndex: uint32(m.query), Cause: m.Cause, Points: m.Points, Record: alreadyEncoded(&pb.Record{}, m.Record),
			})
		}
		if err := b.stream.Send(&pb.ScoreVCFResponse{Event: &pb.ScoreVCFResponse_Differences{Differences: message}}); err != nil {
			return err
		}
	}
	return nil
}

// onlyIn returns the mistakes that the other query does not match one for one.
func onlyIn(query int, mistakes, others []engine.Mistake) (own []ownMistake) {
	unmatched := map[engine.MistakeKey]int{}
	for _, m := range others {
		unmatched[m.MistakeKey]++
	}
	for _, m := range mistakes {
		unmatched[m.MistakeKey]--
		if unmatched[m.MistakeKey] < 0 {
			own = append(own, ownMistake{m, query})
		}
	}
	return own
}
