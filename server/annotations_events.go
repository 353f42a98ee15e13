package server

import (
	"iter"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/truthscore/truthscore/internal/taxonomy"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// annotationRunBytes is where a list is split between events.
const annotationRunBytes = 256 << 10

type annotationEvent = pb.ScoreAnnotationsResponse

// annotationEvents sends a ScoreAnnotations stream. After an error it sends nothing more.
type annotationEvents struct {
	stream grpc.ServerStreamingServer[annotationEvent]
	err    error
}

func (e *annotationEvents) send(event *annotationEvent) {
	if e.err == nil {
		e.err = e.stream.Send(event)
	}
}

func (e *annotationEvents) round(round *pb.RoundVersion) error {
	e.send(&annotationEvent{Event: &pb.ScoreAnnotationsResponse_Round{Round: round}})
	return e.err
}

func (e *annotationEvents) progress(p taxonomy.Progress) error {
	e.send(&annotationEvent{Event: &pb.ScoreAnnotationsResponse_Progress{Progress: &pb.ReadProgress{BytesDone: p.Done, BytesTotal: p.Total}}})
	return e.err
}

func (e *annotationEvents) combinedTable(chunk []byte) error {
	e.send(&annotationEvent{Event: &pb.ScoreAnnotationsResponse_CombinedTable{CombinedTable: chunk}})
	return e.err
}

func (e *annotationEvents) result(summary *pb.AnnotationSummary, notes []string, result *taxonomy.Result, scoresOnly bool) error {
	e.send(&annotationEvent{Event: &pb.ScoreAnnotationsResponse_Summary{Summary: summary}})
	for run := range runsOf(encodeOutputs(result.Samples), func(o *pb.OutputSummary) (*pb.OutputSummary, int) { return o, proto.Size(o) }) {
		e.send(&annotationEvent{Event: &pb.ScoreAnnotationsResponse_Outputs{Outputs: &pb.OutputSummaries{Outputs: run}}})
	}
	for run := range runsOf(notes, func(note string) (string, int) { return labelText(note), len(note) }) {
		e.send(&annotationEvent{Event: &pb.ScoreAnnotationsResponse_Notes{Notes: &pb.AnnotationNotes{Notes: run}}})
	}
	for i := 0; i < len(result.Sections) && e.err == nil; i++ {
		section := &result.Sections[i]
		e.send(&annotationEvent{Event: &pb.ScoreAnnotationsResponse_Section{Section: encodeSection(section)}})
		if !scoresOnly {
			e.taxaAndConfusion(section, result.Taxa)
		}
		for _, scores := range section.Annotators {
			e.annotator(scores)
		}
	}
	return e.err
}

func (e *annotationEvents) taxaAndConfusion(section *taxon.Section, known map[string]taxonomy.Taxon) {
	described := func(label string) *pb.Taxon {
		return &pb.Taxon{Label: labelText(label), Name: labelText(known[label].Name), Rank: labelText(string(known[label].Rank))}
	}
	for run := range messageRuns(section.Taxa, described) {
		e.send(&annotationEvent{Event: &pb.ScoreAnnotationsResponse_Taxa{Taxa: &pb.Taxa{Taxa: run}}})
	}
	for run := range messageRuns(section.CalledTaxa(), described) {
		e.send(&annotationEvent{Event: &pb.ScoreAnnotationsResponse_CalledTaxa{CalledTaxa: &pb.Taxa{Taxa: run}}})
	}
	for _, scores := range section.Annotators {
		for run := range messageRuns(section.Collapse(scores.Confusion), encodeCell) {
			e.send(&annotationEvent{Event: &pb.ScoreAnnotationsResponse_Confusion{Confusion: &pb.Confusion{Annotator: labelText(scores.Name), Cells: run}}})
		}
	}
}

func (e *annotationEvents) annotator(scores taxon.Scores) {
	name := labelText(scores.Name)
	for run := range messageRuns(scores.Confusion, encodeCell) {
		e.send(&annotationEvent{Event: &pb.ScoreAnnotationsResponse_UncollapsedConfusion{UncollapsedConfusion: &pb.Confusion{Annotator: name, Cells: run}}})
	}
	for run := range messageRuns(scores.FalseTaxa, encodeFalseTaxon) {
		e.send(&annotationEvent{Event: &pb.ScoreAnnotationsResponse_FalseTaxa{FalseTaxa: &pb.FalseTaxa{Annotator: name, Taxa: run}}})
	}
	for run := range messageRuns(scores.Purity, encodePurity) {
		e.send(&annotationEvent{Event: &pb.ScoreAnnotationsResponse_Purity{Purity: &pb.Purity{Annotator: name, Taxa: run}}})
	}
	e.send(&annotationEvent{Event: &pb.ScoreAnnotationsResponse_Classification{Classification: encodeClassification(scores)}})
	e.send(&annotationEvent{Event: &pb.ScoreAnnotationsResponse_Scores{Scores: encodeAnnotatorScores(scores)}})
}

// runsOf encodes a list, and yields it in runs of about annotationRunBytes.
func runsOf[Item, Encoded any](items []Item, encode func(Item) (_ Encoded, bytes int)) iter.Seq[[]Encoded] {
	return func(yield func([]Encoded) bool) {
		var run []Encoded
		size := 0
		for i, item := range items {
			encoded, bytes := encode(item)
			run, size = append(run, encoded), size+bytes
			if size < annotationRunBytes && i < len(items)-1 {
				continue
			}
			if !yield(run) {
				return
			}
			run, size = nil, 0
		}
	}
}

// messageRuns is runsOf for items that become messages.
func messageRuns[Item any, Message proto.Message](items []Item, encode func(Item) Message) iter.Seq[[]Message] {
	return runsOf(items, func(item Item) (Message, int) {
		message := encode(item)
		return message, proto.Size(message)
	})
}
