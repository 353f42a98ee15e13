package engine

import (
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
	"github.com/truthscore/truthscore/internal/variant/minos"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// With these bounds, a message of records stays far below gRPC's 4 MiB.
const (
	recordsMessageBytes = 256 << 10
	maxRecordText       = 1000
	maxRecordList       = 64
)

// encodeRecords returns the wanted lines of a contig as encoded Records messages.
func encodeRecords(contig ga4gh.Contig, targets *minos.Targets, wants Wants) (messages [][]byte, err error) {
	if !wants.Errors && !wants.AllRecords {
		return nil, nil
	}
	cursor := targets.On(contig.Name)
	for i := range contig.Lines {
		l := &contig.Lines[i]
		// Without targets, v1 reads the summary's PASS rows, where a filtered match is a miss.
		filteredMatch := targets == nil && l.Truth.Decision == ga4gh.TP && l.Filter != ""
		if !wants.AllRecords && l.Truth.Decision != ga4gh.FN && l.Query.Decision != ga4gh.FP && !filteredMatch {
			continue
		}
		record := &pb.Record{
			Contig: shown(contig.Name), Position: uint32(l.Pos + 1), Ref: shown(l.Ref),
			Alts: shownList(vcf.AppendAlts(nil, l.Alt)), Filters: shownList(vcf.FilterNames(l.Filter)),
			Truth: recordSide(l, &l.Truth, &cursor), Query: recordSide(l, &l.Query, &cursor),
			VariantClass: minos.ClassOf(l, wants.FPZygosity).String(),
		}
		if len(messages) == 0 || len(messages[len(messages)-1]) >= recordsMessageBytes {
			messages = append(messages, nil)
		}
		// Encoded messages that are joined decode as one, with their lists joined.
		last := &messages[len(messages)-1]
		if *last, err = (proto.MarshalOptions{}).MarshalAppend(*last, &pb.Records{Records: []*pb.Record{record}}); err != nil {
			return nil, err
		}
	}
	return messages, nil
}

func recordSide(l *ga4gh.Line, s *ga4gh.Side, cursor *minos.TargetCursor) *pb.RecordSide {
	return &pb.RecordSide{
		Genotype: shown(s.GT.String()), Decision: s.Decision.String(), Match: s.Match.String(), Type: s.Type.String(),
		Target: s.Type != ga4gh.NoCallType && cursor.Hits(l, s),
	}
}

// shown makes a file's text fit for a protobuf string.
func shown(text string) string {
	if len(text) > maxRecordText {
		text = text[:maxRecordText] + "..."
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

func shownList(list []string) []string {
	list = list[:min(len(list), maxRecordList)]
	for i := range list {
		list[i] = shown(list[i])
	}
	return list
}
