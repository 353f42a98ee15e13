package join

import (
	"context"
	"errors"
	"hash/maphash"
	"strings"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/classifier"
	"github.com/truthscore/truthscore/internal/format/table"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
)

// maxAncestors bounds a parser's cache of common ancestors.
const maxAncestors = 1 << 16

// Read ids are compared by their hashes. The seeds are secret, so no input can be built to collide.
var hashSeed, tagSeed = maphash.MakeSeed(), maphash.MakeSeed()

// call is what a line says of a read, or what Centrifuge's rows for it do.
type call struct {
	hash  uint64 // of the id
	entry entry
	line  int
}

// batch is the calls of one block of a file, in order.
type batch struct {
	calls []call
	// ids go with calls, and point into the block.
	ids [][]byte
}

// parser is one goroutine's state.
type parser struct {
	*Joiner
	batch
	coder     *table.Coder
	ancestors map[[2]taxon.Code]taxon.Code
}

func (j *Joiner) newCoder() *table.Coder {
	return table.NewCoder(func(field string) (taxon.Code, error) {
		label, err := taxon.ParseTaxid(field)
		if err != nil {
			return 0, err
		}
		return j.Labels.Code(label)
	})
}

// someParsers returns n parsers, which keep their caches from one sample to the next.
func (j *Joiner) someParsers(n int) []*parser {
	for len(j.parsers) < n {
		j.parsers = append(j.parsers, &parser{Joiner: j, coder: j.newCoder(), ancestors: map[[2]taxon.Code]taxon.Code{}})
	}
	return j.parsers[:n]
}

// readFile parses a file's blocks on a goroutine for each parser, and passes them to take
// one at a time, in order. A batch is valid until take returns.
func readFile(ctx context.Context, file File, parsers []*parser, take func(batch) error) error {
	opened, err := file.Open()
	if err != nil {
		return err
	}
	empty := true
	err = opened.Each(ctx, len(parsers), func(worker int, lines *classifier.Lines) error {
		p := parsers[worker]
		if err := p.parse(lines); err != nil {
			return err
		}
		lines.AwaitTurn()
		if len(p.calls) == 0 {
			return nil
		}
		empty = false
		return take(p.batch)
	})
	if err == nil && empty {
		return classifier.Empty(file.Name)
	}
	return err
}

func (p *parser) parse(lines *classifier.Lines) error {
	calls, ids := p.calls[:0], p.ids[:0]
	for lines.Next() {
		code, err := p.coder.Code(lines.Taxid)
		if err == nil && lines.Continues {
			last := &calls[len(calls)-1].entry
			code, err = p.commonAncestor(last.code(), code)
			*last = newEntry(code, last.mate(), last.length)
		}
		if errors.Is(err, errNoTaxonomy) {
			return fault.New(fault.NoTaxonomy, "%s", lines.Locate(err))
		}
		if err != nil {
			return lines.Locate(err)
		}
		if lines.Continues {
			continue
		}
		var length uint32
		if p.options.Details {
			length = lines.Length()
		}
		calls = append(calls, call{maphash.Bytes(hashSeed, lines.ID), newEntry(code, lines.Mate, length), lines.Number})
		ids = append(ids, lines.ID)
	}
	p.calls, p.ids = calls, ids
	return lines.Err()
}

var errNoTaxonomy = errors.New("a read has matches with different taxids, and their common ancestor needs a taxonomy; give one with --taxdump")

// commonAncestor merges two of a read's matches, as newer versions of centrifuge-kreport do.
func (p *parser) commonAncestor(a, b taxon.Code) (taxon.Code, error) {
	switch {
	case a == b || !taxon.IsTaxonCode(b):
		return a, nil
	case !taxon.IsTaxonCode(a):
		return b, nil
	case p.options.Taxonomy == nil:
		return 0, errNoTaxonomy
	}
	if code, ok := p.ancestors[[2]taxon.Code{a, b}]; ok {
		return code, nil
	}
	code, err := p.Labels.Code(p.options.Taxonomy.CommonAncestor(p.Labels.Label(a), p.Labels.Label(b)))
	if err != nil {
		return 0, err
	}
	if len(p.ancestors) == maxAncestors {
		clear(p.ancestors)
	}
	p.ancestors[[2]taxon.Code{a, b}] = code
	return code, nil
}

// origin is what a read's id tells of it.
type origin struct{ truth, readType taxon.Code }

// idReader finds origins. It is not safe for concurrent use.
type idReader struct {
	truths, readTypes *table.Coder
}

func (j *Joiner) newIDReader() *idReader {
	r := &idReader{truths: j.newCoder()}
	if groups := j.options.ReadTypes; groups != nil {
		r.readTypes = table.NewCoder(func(word string) (taxon.Code, error) { return groups.Code(strings.ToLower(word)) })
	}
	return r
}

func (r *idReader) origin(id []byte, hasTruthFile bool) (o origin, err error) {
	if !hasTruthFile {
		o.truth, err = r.truths.Code(classifier.Truth(id))
	}
	if err == nil && r.readTypes != nil {
		o.readType, err = r.readTypes.Code(classifier.ReadType(id))
	}
	return o, err
}
