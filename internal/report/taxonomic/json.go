package taxonomic

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"

	"google.golang.org/protobuf/reflect/protoreflect"
)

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
