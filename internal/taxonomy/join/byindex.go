package join

import (
	"context"
	"hash/maphash"

	"github.com/truthscore/truthscore/internal/format"
)

// ByIndex joins in under 3 GB at these limits.
const (
	// MaxIndexedIDs bounds the read ids of one sample.
	MaxIndexedIDs = 50_000_000
	// MaxIndexedLines bounds those ids times the files.
	MaxIndexedLines = 400_000_000
)

// ByIndex reads a sample's files one after another, and then passes each read to yield,
// in the order in which their ids first appeared.
func (j *Joiner) ByIndex(ctx context.Context, s Sample, yield func(*Read) error) (*Summary, error) {
	r := newReads(s, yield)
	ids := newIndex(min(MaxIndexedIDs, MaxIndexedLines/len(r.files)))
	rows := &rows{files: len(r.files)}
	var tags []uint32
	for i, file := range r.files {
		ids.rewind()
		err := readFile(ctx, file, j.someParsers(j.options.Workers), func(b batch) error {
			tags = tags[:0]
			for _, id := range b.ids {
				tags = append(tags, uint32(maphash.Bytes(tagSeed, id)))
			}
			ids.prefetch(b.calls)
			for k, next := range b.calls {
				row, isNew, err := ids.rowOf(next.hash, tags[k])
				if err == nil && isNew {
					err = j.addRow(rows, b.ids[k], r.hasTruthFile())
				}
				if err != nil {
					return format.Locate(file.Name, next.line, err)
				}
				lines := rows.lines(row, i)
				r.counts[i].add(&lines, next, b.ids[k])
				rows.setLines(row, i, lines)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	var err error
	if r.pairing, err = r.findPairing(); err != nil {
		return nil, err
	}
	byFile := make([]idLines, len(r.files))
	for row := range rows.count {
		for i := range byFile {
			byFile[i] = rows.lines(row, i)
		}
		if err := r.add(rows.id(row), rows.origin(row), byFile); err != nil {
			return nil, err
		}
	}
	return r.summary()
}

func (j *Joiner) addRow(rows *rows, id []byte, hasTruthFile bool) error {
	from, err := j.origins.origin(id, hasTruthFile)
	if !j.options.Details {
		id = nil
	}
	rows.add(id, from)
	return err
}
