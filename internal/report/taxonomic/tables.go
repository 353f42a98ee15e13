package taxonomic

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"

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

func (s sheet) writeCSV(w io.Writer) error {
	return WriteCSV(w, func(write func([]string) error) error {
		if err := write(s.columns); err != nil {
			return err
		}
		texts := make([]string, len(s.columns))
		for row := range s.rows {
			for i, cell := range row {
				if texts[i] = ""; cell != nil {
					texts[i] = fmt.Sprint(cell) // the shortest form that reads back the same
				}
			}
			if err := write(texts); err != nil {
				return err
			}
		}
		return nil
	})
}

// WriteCSV writes the rows that produce passes to write. A cell that a spreadsheet
// would run as a formula gets an apostrophe in front.
func WriteCSV(w io.Writer, produce func(write func(row []string) error) error) error {
	out := csv.NewWriter(bufio.NewWriterSize(w, 256<<10))
	var inert []string
	err := produce(func(row []string) error {
		inert = append(inert[:0], row...)
		for i, cell := range inert {
			if isFormula(cell) {
				inert[i] = "'" + cell
			}
		}
		return out.Write(inert)
	})
	if out.Flush(); err != nil {
		return err
	}
	return out.Error()
}

func isFormula(cell string) bool {
	if cell = strings.TrimSpace(cell); cell == "" || strings.IndexByte("=+-@", cell[0]) < 0 {
		return false
	}
	_, notNumber := strconv.ParseFloat(cell, 64)
	return notNumber != nil
}

// WriteJSON writes one object, with the rows of the two tables and the summary.
func (r *Result) WriteJSON(w io.Writer) error {
	out := new(jsonBuffer)
	out.WriteString(`{"quality_scores":`)
	out.rows(r.scoresSheet())
	out.WriteString(`,"purity_by_taxon":`)
	out.rows(r.puritySheet())
	out.value(`,"summary":`, plain(r.Summary.ProtoReflect()))
	out.WriteString("}\n")
	if out.err != nil {
		return out.err
	}
	_, err := out.WriteTo(w)
	return err
}

// jsonBuffer builds objects whose keys keep their order. A json.Marshaler could too,
// but checking its output takes as long as making it.
type jsonBuffer struct {
	bytes.Buffer
	err error
}

func (b *jsonBuffer) rows(s sheet) {
	b.WriteByte('[')
	opening := "{"
	for row := range s.rows {
		for i, cell := range row {
			b.value(opening+`"`+s.columns[i]+`":`, cell)
			opening = ","
		}
		b.WriteByte('}')
		opening = ",{"
	}
	b.WriteByte(']')
}

func (b *jsonBuffer) value(before string, value any) {
	text, err := json.Marshal(value)
	b.err = cmp.Or(b.err, err)
	b.WriteString(before)
	b.Write(text)
}

// plain returns a message with every field, and counts as numbers: protojson would
// make them strings.
func plain(message protoreflect.Message) map[string]any {
	object := map[string]any{}
	fields := message.Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		convert := func(value protoreflect.Value) any {
			if field.Message() != nil {
				return plain(value.Message())
			}
			return value.Interface()
		}
		name, value := string(field.Name()), message.Get(field)
		switch {
		case field.IsList():
			list := make([]any, value.List().Len())
			for j := range list {
				list[j] = convert(value.List().Get(j))
			}
			object[name] = list
		case field.Message() != nil && !message.Has(field):
			object[name] = nil
		default:
			object[name] = convert(value)
		}
	}
	return object
}
