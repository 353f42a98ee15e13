package vcf

import (
	"bytes"
	"context"
	"errors"

	"github.com/truthscore/truthscore/internal/format"
	"github.com/truthscore/truthscore/internal/format/bcf"
	"github.com/truthscore/truthscore/internal/format/blocks"
	"github.com/truthscore/truthscore/internal/format/text"
)

// readBCF spells each block as VCF, less the fields that the options do not ask for, and
// parses that, so that the two formats cannot be read differently. A record's line is the
// one that it would have after the header.
func (c *collector) readBCF(ctx context.Context, in *blocks.Reader, parsers []*parser) error {
	decoder := bcf.NewDecoder(c.header.dictionary, len(c.header.samples), c.options.needs(Info), c.options.needs(Format))
	spelled := make([][]byte, len(parsers))
	earlierLines := c.header.lastLine
	return in.Each(ctx, len(parsers), bcf.WholeRecords, func(worker int, b blocks.Block) error {
		var problem error
		spelled[worker], problem = decoder.AppendLines(spelled[worker][:0], recordsOf(b))
		parsed := parsers[worker].parse(blocks.Block{Data: spelled[worker], Line: 1})
		if parsed.problem == nil && problem != nil {
			parsed.problem = problem
			parsed.lastLine++
		}
		b.AwaitTurn()
		parsed.renumber(earlierLines)
		earlierLines = parsed.lastLine
		return c.add(parsed)
	})
}

// needs returns whether reading depends on a key of INFO or FORMAT.
func (o Options) needs(column Column) func(key string) bool {
	return func(key string) bool {
		switch {
		case o.Value != nil && o.Value.Key == key, o.Evidence && (key == "DP" || key == "GQ"):
			return true
		case column == Info:
			return key == "END" || key == "IMPORT_FAIL" || o.Mark != ""
		default:
			return key == "GT" || key == "FT" || key == "AD"
		}
	}
}

// recordsOf returns a block of BCF less the LF that is added to a file that lacks one.
func recordsOf(b blocks.Block) []byte {
	if b.Unended {
		return b.Data[:len(b.Data)-1]
	}
	return b.Data
}

// eachLine is [text.File.EachLine] for the file whose header h is, be it VCF or BCF.
func (h *header) eachLine(f *text.File, visit func(number int, line []byte) bool) error {
	if h.dictionary == nil {
		return f.EachLine(visit)
	}
	headerText, err := bcf.Header(f)
	if err != nil {
		return err
	}
	more := true
	err = headerText.EachLine(func(number int, line []byte) bool {
		more = visit(number, withoutIndex(line))
		return more && number < h.lastLine
	})
	if err != nil || !more {
		return err
	}
	everyKey := func(string) bool { return true }
	decoder := bcf.NewDecoder(h.dictionary, len(h.samples), everyKey, everyKey)
	number := h.lastLine
	var lines []byte
	err = blocks.New(f.Name, f.Stream()).Each(context.Background(), 1, bcf.WholeRecords, func(_ int, b blocks.Block) error {
		var problem error
		lines, problem = decoder.AppendLines(lines[:0], recordsOf(b))
		for line := range bytes.Lines(lines) {
			number++
			if !visit(number, line[:len(line)-1]) {
				return errStopped
			}
		}
		if problem != nil {
			return format.Locate(f.Name, number+1, problem)
		}
		return nil
	})
	if errors.Is(err, errStopped) {
		return nil
	}
	return err
}

var errStopped = errors.New("the visitor wants no more lines")

// withoutIndex returns a header line less the IDX field that ends it in BCF.
func withoutIndex(line []byte) []byte {
	if at := bytes.LastIndex(line, []byte(",IDX=")); at >= 0 && string(bytes.TrimLeft(line[at+len(",IDX="):], "0123456789")) == ">" {
		return append(line[:at:at], '>')
	}
	return line
}
