// Package taxdump reads NCBI's taxonomy dump, as loose files or as the
// taxdump.tar.gz of https://ftp.ncbi.nlm.nih.gov/pub/taxonomy/.
//
// It takes the id, parent and rank from nodes.dmp, the old and new id from
// merged.dmp, and the scientific names from names.dmp. Only nodes.dmp is needed.
// A deleted id is simply one that neither of the first two holds.
package taxdump

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/truthscore/truthscore/internal/format"
	"github.com/truthscore/truthscore/internal/format/blocks"
	"github.com/truthscore/truthscore/internal/format/text"
)

// The files of a dump.
const (
	NodesFile   = "nodes.dmp"
	MergedFile  = "merged.dmp"
	NamesFile   = "names.dmp"
	ArchiveFile = "taxdump.tar.gz"
)

// MaxEntries bounds the nodes, the merged ids and the names, each. NCBI has under
// 3 million nodes.
const MaxEntries = 20_000_000

// Tree takes in the nodes and the merged ids of a dump.
type Tree interface {
	// Add adds a node. The rank is valid only during the call.
	Add(id, parent uint64, rank []byte) error
	// Merge records that an old id was replaced.
	Merge(old, replacement uint64)
}

// Dump is where a taxonomy dump is read to.
type Dump struct {
	Tree Tree
	// Names may be nil, and then names are not read.
	Names *Names
}

// Member returns which of a dump's three files a path names, with or without ".gz",
// or "" for none.
func Member(name string) string {
	switch base := strings.TrimSuffix(path.Base(name), ".gz"); base {
	case NodesFile, MergedFile, NamesFile:
		return base
	default:
		return ""
	}
}

// Read adds a file's unpacked content to the dump, on the given number of
// goroutines. A file that is no [Member] must be a tar archive.
func (d *Dump) Read(ctx context.Context, name string, file io.Reader, workers int) error {
	if read := d.readerOf(name); read != nil {
		return read(ctx, name, file, workers)
	}
	archive := tar.NewReader(file)
	for {
		member, err := archive.Next()
		if errors.Is(err, io.EOF) {
			// Only the end of the gzip stream has the checksum.
			_, err = io.Copy(io.Discard, file)
			return err
		}
		if err == nil && member.Typeflag == tar.TypeReg {
			if read := d.readerOf(member.Name); read != nil {
				err = read(ctx, name+": "+path.Base(member.Name), archive, workers)
			}
		}
		if errors.Is(err, tar.ErrHeader) || errors.Is(err, tar.ErrFieldTooLong) || errors.Is(err, io.ErrUnexpectedEOF) {
			return format.Malformed.Errorf("%s is not a whole tar archive, and is not named %s, %s or %s", name, NodesFile, MergedFile, NamesFile).Because(err)
		}
		if err != nil {
			return err
		}
	}
}

func (d *Dump) readerOf(name string) func(ctx context.Context, name string, file io.Reader, workers int) error {
	switch Member(name) {
	case NodesFile:
		return d.readNodes
	case MergedFile:
		return d.readMerged
	case NamesFile:
		return d.readNames
	default:
		return nil
	}
}

// record is the start of a line: an id, then a parent and rank or a replacement.
type record struct {
	line      int
	id, other uint64
	rank      []byte
}

// readRecords parses blocks in parallel, and passes their records to add in order.
func readRecords(ctx context.Context, name string, file io.Reader, workers int, add func(record) error) error {
	lines, err := blocks.Open(name, text.NewStream(file))
	if err != nil {
		return err
	}
	parsed := make([][]record, workers)
	total := 0
	return lines.Each(ctx, workers, blocks.AtLines, func(worker int, b blocks.Block) error {
		records := parsed[worker][:0]
		for number, line := range b.Lines() {
			id, rest, ok := cutID(line)
			other, rest, ok2 := cutID(rest)
			if ok && ok2 {
				records = append(records, record{number, id, other, firstField(rest)})
			} else if !isBlank(line) {
				return format.Malformed.At(name, number, "expected two taxids, each followed by |")
			}
		}
		parsed[worker] = records
		b.AwaitTurn()
		total += len(records)
		if total > MaxEntries {
			return tooMany(name)
		}
		for _, r := range records {
			if err := add(r); err != nil {
				return format.Locate(name, r.line, err)
			}
		}
		return nil
	})
}

func tooMany(name string) error {
	return format.TooLarge.Errorf("%s has more than %d entries", name, MaxEntries)
}

func (d *Dump) readNodes(ctx context.Context, name string, file io.Reader, workers int) error {
	return readRecords(ctx, name, file, workers, func(r record) error {
		if len(r.rank) == 0 {
			return errors.New("the node has no rank")
		}
		return d.Tree.Add(r.id, r.other, r.rank)
	})
}

func (d *Dump) readMerged(ctx context.Context, name string, file io.Reader, workers int) error {
	return readRecords(ctx, name, file, workers, func(r record) error {
		d.Tree.Merge(r.id, r.other)
		return nil
	})
}

func isBlank(line []byte) bool { return len(bytes.TrimSpace(line)) == 0 }

func isSpace(c byte) bool { return c == '\t' || c == ' ' }

// firstField returns a line's first field, trimmed. NCBI puts a tab on each side of
// the bar; some editors and taxonomy builders do not.
func firstField(line []byte) []byte {
	field, _, _ := bytes.Cut(line, []byte{'|'})
	for len(field) > 0 && isSpace(field[0]) {
		field = field[1:]
	}
	for len(field) > 0 && isSpace(field[len(field)-1]) {
		field = field[:len(field)-1]
	}
	return field
}

// cutID returns a line's first field as a number, and the rest.
func cutID(line []byte) (id uint64, rest []byte, ok bool) {
	const maxDigits = 19 // any more could overflow
	p := 0
	for p < len(line) && isSpace(line[p]) {
		p++
	}
	start := p
	for ; p < len(line) && line[p]-'0' <= 9; p++ {
		id = id*10 + uint64(line[p]-'0')
	}
	ok = p > start && p-start <= maxDigits
	for p < len(line) && isSpace(line[p]) {
		p++
	}
	if p == len(line) {
		return id, nil, ok
	}
	return id, line[p+1:], ok && line[p] == '|'
}
