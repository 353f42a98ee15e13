package classifier

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/format"
	"github.com/truthscore/truthscore/internal/format/blocks"
	"github.com/truthscore/truthscore/internal/format/text"
)

// ErrFeatureTable is the cause of the error for a file whose header has no taxid
// column, as SamovaR's tables of features for its own model do.
var ErrFeatureTable = errors.New("the header has no taxid column, so this is a feature table and not a classifier's output")

var errSecondSample = errors.New("a second SampleID; split the file, and give each sample its own row of a sheet")

// idHeadings name the column of read ids.
var idHeadings = []string{"seq", "read_id", "readid", "sequenceid", "anonymous_read_id"}

// File is an opened output whose header has been read. Its lines can be read once.
type File struct {
	// Format is the one that the header gives, or else the one that was asked for.
	Format Format

	layout
	text      *blocks.Reader
	separator byte
	header    []byte // nil if there is none
	// namesSample tells that a SampleID stands above the header, and firstLine is the line below it.
	namesSample bool
	firstLine   int
	// twoFields, if set, is the error for a line with a third field.
	twoFields error
}

// Open reads the start of a classifier's output. Errors call it name.
func Open(name string, stream *text.Stream, expected Format) (*File, error) {
	f := &File{Format: expected}
	if err := f.open(name, stream, false); err != nil {
		return nil, err
	}
	switch {
	case f.header != nil:
	case expected == Bioboxes:
		return nil, format.Malformed.Errorf("%s has no header @@SEQUENCEID, which the bioboxes format needs; is its format pairs?", name)
	case expected == Centrifuge:
		f.Format, f.layout = Pairs, layouts[Pairs]
		f.twoFields = errors.New("without its header, Centrifuge's output must have just a read id and a taxid; put the header back")
	}
	return f, nil
}

// OpenTruth reads the start of a file of true taxids.
func OpenTruth(name string, stream *text.Stream) (*File, error) {
	f := &File{Format: Pairs}
	if err := f.open(name, stream, true); err != nil {
		return nil, err
	}
	if f.header == nil {
		f.twoFields = errors.New(`a truth file with no header must have just a read id and a taxid; drop the other fields, or head the two "seq" and "taxid"`)
	}
	return f, nil
}

// Empty returns the error for a file that lists no read.
func Empty(name string) error {
	return format.Malformed.Errorf("%s is empty: it lists no reads; did the program that wrote it fail?", name)
}

func (f *File) open(name string, stream *text.Stream, isTruth bool) (err error) {
	if f.text, err = blocks.Open(name, stream); err != nil {
		return err
	}
	f.layout = layouts[f.Format]
	head := f.text.Head(blocks.AtLines)
	start, samples := 0, 0
	for number, line := range (blocks.Block{Data: head, Line: 1}).Lines() {
		end := start + bytes.IndexByte(head[start:], '\n') + 1
		f.separator = ','
		if bytes.IndexByte(line, '\t') >= 0 {
			f.separator = '\t'
		}
		headings := f.headings(line)
		switch {
		case isHeader(line, headings):
			f.header, f.namesSample, f.firstLine = bytes.Clone(line), samples > 0, number+1
			f.text.Skip(end)
			if err := f.readHeader(headings, isTruth); err != nil {
				return format.Locate(name, number, err).Because(err)
			}
			return nil
		case !isRemark(line, '\t'):
			f.text.Skip(start)
			return nil
		case isSampleID(line):
			samples++
		}
		if samples > 1 {
			return format.Locate(name, number, errSecondSample)
		}
		start = end
	}
	if f.text.AllInHead() {
		return Empty(name)
	}
	// A first line this long is a read, such as a genome with all of its k-mers.
	if start == 0 {
		f.separator = '\t'
		return nil
	}
	return format.TooLarge.Errorf("%s has no read within its first %d KiB", name, blocks.HeadBytes>>10)
}

// headings returns a line's fields as they would be matched in a header.
func (f *File) headings(line []byte) []string {
	var headings []string
	for rest := bytes.ToLower(line); rest != nil || headings == nil; {
		var heading []byte
		heading, rest = cutField(rest, f.separator)
		headings = append(headings, string(heading))
	}
	headings[0] = strings.TrimLeft(strings.TrimPrefix(headings[0], "@@"), `#" `)
	for i, heading := range headings {
		headings[i] = strings.Trim(heading, `" `)
	}
	return headings
}

// isHeader takes the first line that is no remark, or a comment before it, with its headings.
func isHeader(line []byte, headings []string) bool {
	switch {
	case bytes.HasPrefix(line, []byte("@@")) || headings[0] == "is_classified":
		return true
	case bytes.HasPrefix(line, []byte("#")):
		return isIDHeading(headings[0]) && len(headings) > 1
	}
	// The id can come later, as it does after R's row names.
	namesLabels := slices.ContainsFunc(headings, isTaxidHeading) || slices.Contains(headings, "true")
	return isIDHeading(headings[0]) || namesLabels && slices.ContainsFunc(headings, isIDHeading)
}

func isIDHeading(heading string) bool { return slices.Contains(idHeadings, heading) }

func isTaxidHeading(heading string) bool {
	if strings.Contains(heading, "confidence") || strings.HasSuffix(heading, "_conf") {
		return false
	}
	return heading == "taxid" || strings.HasPrefix(heading, "taxid_") || strings.HasPrefix(heading, "tax_")
}

func (f *File) readHeader(headings []string, isTruth bool) error {
	matches := slices.Index(headings, "nummatches")
	switch {
	case headings[0] == "is_classified":
		f.Format, f.layout = Metabuli, layouts[Metabuli]
		return nil
	case matches != absent:
		f.Format = Centrifuge
	case f.header[0] == '@':
		f.Format = Bioboxes
	default:
		f.Format = Pairs
	}
	f.layout = layout{
		id: slices.IndexFunc(headings, isIDHeading), taxid: slices.IndexFunc(headings, isTaxidHeading), matches: matches,
		length:   slices.IndexFunc(headings, func(h string) bool { return h == "length" || h == "querylength" }),
		coverage: f.Format.Coverage(),
	}
	switch truth := slices.Index(headings, "true"); {
	case f.id == absent:
		return errors.New("the header has no column SEQUENCEID")
	case isTruth && truth != absent:
		f.taxid = truth
	case f.taxid == absent && isTruth:
		return errors.New(`the header has no column "true", "taxid" or "tax_id"`)
	case f.taxid == absent && f.header[0] == '@':
		return errors.New("the header has no column TAXID; a binning by genome cannot be scored")
	case f.taxid == absent:
		return ErrFeatureTable
	default:
		if rest := headings[f.taxid+1:]; slices.ContainsFunc(rest, isTaxidHeading) {
			return fmt.Errorf("both %q and %q could be the taxid column; rename one", headings[f.taxid], rest[slices.IndexFunc(rest, isTaxidHeading)])
		}
	}
	return nil
}

// isRemark reports whether a line is blank, a comment or "@Key:value". A read id can
// look like the last, as "@M001:23" does, but then another field follows it. So
// may one of CAMI's own keys.
func isRemark(line []byte, separator byte) bool {
	line = bytes.TrimRight(line, " \t,")
	if len(line) == 0 || line[0] != '@' {
		return len(line) == 0 || line[0] == '#'
	}
	isKey := func(key string) bool { return hasPrefixFold(line, key) }
	return bytes.IndexByte(line, ':') > 1 && bytes.IndexByte(line, separator) < 0 || slices.ContainsFunc(camiKeys, isKey)
}

var camiKeys = []string{"@Version:", "@SampleID:", "@Ranks:", "@TaxonomyID:"}

func isSampleID(line []byte) bool { return hasPrefixFold(line, "@SampleID:") }
