package taxonomic

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// WriteJSON writes one object, with the rows of three tables and the summary.
func (r *Report) WriteJSON(w io.Writer) error {
	out := new(jsonBuffer)
	out.WriteString(`{"quality_scores":`)
	out.rows(r.scoresTable())
	out.WriteString(`,"purity_by_taxon":`)
	out.rows(r.purityTable())
	out.WriteString(`,"classification":`)
	out.rows(r.classificationTable())
	out.WriteString(`,"summary":`)
	out.Write(out.encode(r.plainSummary()))
	out.WriteString("}\n")
	if out.err != nil {
		return out.err
	}
	_, err := out.WriteTo(w)
	return err
}

// plainSummary adds to the summary what the stream sends apart from it.
func (r *Report) plainSummary() map[string]any {
	outputs, sections := []any{}, []any{}
	for _, output := range r.Outputs {
		outputs = append(outputs, plain(output.ProtoReflect()))
	}
	for _, result := range r.Results {
		sections = append(sections, plain(result.Summary.ProtoReflect()))
	}
	summary := plain(r.Summary.ProtoReflect())
	summary["outputs"], summary["sections"] = outputs, sections
	return summary
}

// jsonBuffer builds objects whose keys keep their order. A json.Marshaler could too,
// but checking its output takes as long as making it.
type jsonBuffer struct {
	bytes.Buffer
	err error
}

func (b *jsonBuffer) rows(s table) {
	// Ranks, names and counts recur from row to row, so each is encoded once.
	encoded := map[any][]byte{}
	b.WriteByte('[')
	opening := `{"`
	for row := range s.rows {
		for i, cell := range row {
			if encoded[cell] == nil {
				encoded[cell] = b.encode(cell)
			}
			b.WriteString(opening)
			b.WriteString(s.columns[i])
			b.WriteString(`":`)
			b.Write(encoded[cell])
			opening = `,"`
		}
		b.WriteByte('}')
		opening = `,{"`
	}
	b.WriteByte(']')
}

func (b *jsonBuffer) encode(value any) []byte {
	text, err := json.Marshal(value)
	b.err = cmp.Or(b.err, err)
	return text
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
