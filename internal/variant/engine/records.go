package engine

import (
	"math"
	"slices"
	"strconv"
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
func (s *scoring) encodeRecords(contig ga4gh.Contig) (messages [][]byte, err error) {
	if !s.wants.Errors && !s.wants.AllRecords {
		return nil, nil
	}
	for site := range s.targets.Sites(contig) {
		if !s.wants.AllRecords && !site.IsMiss(s.wants.Settings.Version) && !site.IsFalseCall() {
			continue
		}
		if len(messages) == 0 || len(messages[len(messages)-1]) >= recordsMessageBytes {
			messages = append(messages, nil)
		}
		// Encoded messages that are joined decode as one, with their lists joined.
		last, one := &messages[len(messages)-1], &pb.Records{Records: []*pb.Record{s.record(contig.Name, site)}}
		if *last, err = (proto.MarshalOptions{}).MarshalAppend(*last, one); err != nil {
			return nil, err
		}
	}
	return messages, nil
}

func (s *scoring) record(contig string, site minos.Site) *pb.Record {
	record := &pb.Record{
		Contig: shown(contig), Position: uint32(site.Pos + 1), Ref: shown(site.Ref),
		Alts: shownList(vcf.AppendAlts(nil, site.Alt)), Filters: shownList(slices.Collect(site.Filters())),
		Truth: recordSide(&site.Truth, site.TruthAtTarget), Query: recordSide(&site.Query, site.QueryAtTarget),
		VariantClass: minos.ClassOf(site.Line, s.wants.Settings.Zygosity()).String(),
	}
	if s.wants.Explain {
		for _, loss := range site.Losses(s.wants.Settings) {
			record.Losses = append(record.Losses, &pb.LossName{Part: loss.Part, Cause: loss.Cause})
		}
		record.Calls = callsBehind(site.Line, s.evidence)
	}
	return record
}

func recordSide(s *ga4gh.Side, atTarget bool) *pb.RecordSide {
	return &pb.RecordSide{
		Genotype: shown(s.GT.String()), Decision: s.Decision.String(), Match: s.Match.String(), Type: s.Type.String(), Target: atTarget,
	}
}

// callsBehind returns the records, as written, that a line's query side was made from.
func callsBehind(l *ga4gh.Line, evidence vcf.EvidenceList) (calls []*pb.Call) {
	for _, line := range l.QueryLines {
		e := evidence.At(line)
		if e == nil {
			continue
		}
		depths := slices.Repeat([]string{"."}, len(e.AD))
		for i, depth := range e.AD {
			if depth != vcf.Missing {
				depths[i] = strconv.Itoa(int(depth))
			}
		}
		calls = append(calls, &pb.Call{
			Line: uint32(line), Position: uint32(e.Record.Pos + 1), Ref: shown(e.Record.Ref),
			Alts: shownList(vcf.AppendAlts(nil, e.Record.Alt)), Genotype: shown(e.Record.GT.String()),
			Qual: shownNumber(e.Qual), Dp: shownNumber(e.DP), Gq: shownNumber(e.GQ), Ad: shown(strings.Join(depths, ",")),
		})
	}
	return calls
}

func shownNumber(number float64) string {
	if math.IsNaN(number) {
		return ""
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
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
