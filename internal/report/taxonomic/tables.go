package taxonomic

import (
	"iter"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// Headline is one of the scores that figures and summaries show.
type Headline struct {
	Name string
	Of   func(*pb.AnnotatorScores) float64
}

// Headlines are SamovaR's eight bars, under its names for them.
var Headlines = []Headline{
	{"Accuracy", (*pb.AnnotatorScores).GetAccuracy},
	{"P-macro", (*pb.AnnotatorScores).GetPrecisionMacro},
	{"R-macro", (*pb.AnnotatorScores).GetRecallMacro},
	{"F1-macro", (*pb.AnnotatorScores).GetF1Macro},
	{"F1 (current)", (*pb.AnnotatorScores).GetF1},
	{"R² (current)", (*pb.AnnotatorScores).GetR2},
	{"Accuracy purity", (*pb.AnnotatorScores).GetAccuracyPurity},
	{"F1 purity", (*pb.AnnotatorScores).GetF1Purity},
}

// sheet is a table whose cells are a string, a uint64, a float64, or nil if empty.
type sheet struct {
	columns []string
	rows    iter.Seq[[]any]
}

// The API's messages have SamovaR's columns, in its order, so they are listed once.

func columnsOf(message proto.Message) (columns []string) {
	fields := message.ProtoReflect().Descriptor().Fields()
	for i := range fields.Len() {
		columns = append(columns, string(fields.Get(i).Name()))
	}
	return columns
}

func appendCells(row []any, message protoreflect.Message) []any {
	fields := message.Descriptor().Fields()
	for i := range fields.Len() {
		if field := fields.Get(i); field.HasPresence() && !message.Has(field) {
			row = append(row, nil)
		} else {
			row = append(row, message.Get(field).Interface())
		}
	}
	return row
}

func (r *Result) scoresSheet() sheet {
	return sheet{columnsOf(&pb.AnnotatorScores{}), func(yield func([]any) bool) {
		for _, a := range r.Annotators {
			if !yield(appendCells(nil, a.Scores.ProtoReflect())) {
				return
			}
		}
	}}
}

func (r *Result) puritySheet() sheet {
	columns := append([]string{"annotator", "true"}, columnsOf(&pb.TaxonPurity{})[1:]...)
	return sheet{columns, func(yield func([]any) bool) {
		for _, a := range r.Annotators {
			for _, p := range a.Purity {
				if !yield(appendCells([]any{a.Scores.GetAnnotator()}, p.ProtoReflect())) {
					return
				}
			}
		}
	}}
}
