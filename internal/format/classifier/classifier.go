// Package classifier reads the per-read output of taxonomic classifiers, in
// files named as SamovaR names them: "<sample>_<anything>.<tool>.out".
//
// A line is tab-separated. Kraken, Kraken 2, KrakenUniq and Kaiju write C or U, a
// read id and a taxid; any other tool writes a read id and a taxid. Nothing there
// says where a read came from, so the truth is taken from its id.
package classifier

import (
	"bytes"
	"errors"
	"strings"
)

// Output is what a file's name says about it.
type Output struct {
	Sample, Tool string
	layout       layout
}

type layout int

const (
	custom layout = iota
	metaphlan
	kaiju
	kraken
	kraken2
)

// ParseName reports whether a file's base name is that of a classifier's output,
// perhaps gzipped. The sample is the name's first field between underscores.
func ParseName(name string) (Output, bool) {
	rest, ok := strings.CutSuffix(strings.TrimSuffix(name, ".gz"), ".out")
	dot := strings.LastIndexByte(rest, '.')
	if !ok || dot < 0 {
		return Output{}, false
	}
	sample, _, _ := strings.Cut(rest[:dot], "_")
	o := Output{Sample: sample, Tool: strings.TrimPrefix(rest[dot+1:], "custom_")}
	switch strings.ToLower(rest[dot+1:]) {
	case "kraken", "kraken1":
		o.layout = kraken
	case "krakenuniq", "krakenu", "krakenunique":
		o.Tool, o.layout = "krakenuniq", kraken
	case "kraken2":
		o.Tool, o.layout = "kraken2", kraken2
	case "kaiju":
		o.Tool, o.layout = "kaiju", kaiju
	case "metaphlan", "metaphlan4", "mpa", "mp4":
		o.Tool, o.layout = "metaphlan", metaphlan
	}
	return o, o.Tool != ""
}

// Call is one line. Its fields point into the line.
type Call struct {
	Read, Taxid []byte
	// Rest is what follows the taxid.
	Rest []byte
}

// ErrTooFewFields marks a line that holds no call. SamovaR skips such lines.
var ErrTooFewFields = errors.New("too few tab-separated fields")

var (
	errNoStatus = errors.New("the first field is neither C nor U; is this the per-read output, and not a report?")
	errMarker   = errors.New("this is MetaPhlAn's own map of reads to markers; convert it to read ids and taxids first")
	errStatus   = errors.New("the read id is C or U, as in Kraken's output; end the file's name in .kraken2.out, .kraken.out, .krakenuniq.out or .kaiju.out")
)

// Parse reads a line without its line end.
func (o Output) Parse(line []byte) (Call, error) {
	var status []byte
	if o.layout >= kaiju {
		status, line, _ = cutField(line)
	}
	read, line, ok := cutField(line)
	if !ok || len(read) == 0 {
		return Call{}, ErrTooFewFields
	}
	taxid, rest, _ := cutField(line)
	switch {
	case o.layout >= kaiju && !isStatus(status):
		return Call{}, errNoStatus
	case o.layout < kaiju && isStatus(read) && len(rest) > 0:
		return Call{}, errStatus
	case o.layout == metaphlan && bytes.IndexByte(taxid, '|') >= 0:
		return Call{}, errMarker
	case o.layout == kraken2:
		taxid = namedTaxid(taxid)
	}
	return Call{Read: read, Taxid: taxid, Rest: rest}, nil
}

// Length returns the read's length, or its first mate's, if the tool writes one.
func (o Output) Length(c Call) []byte {
	if o.layout == kaiju {
		return nil // its fourth field is a score
	}
	length, _, _ := cutField(c.Rest)
	return leadingDigits(length)
}

// cutField is bytes.Cut for a tab, without its dispatch on the separator's length.
func cutField(line []byte) (field, rest []byte, found bool) {
	if tab := bytes.IndexByte(line, '\t'); tab >= 0 { //nolint:modernize // runs several times a read
		return line[:tab], line[tab+1:], true
	}
	return line, nil, false
}

func isStatus(field []byte) bool { return len(field) == 1 && (field[0] == 'C' || field[0] == 'U') }

// namedTaxid returns the number in Kraken 2's "Escherichia coli (taxid 562)".
// Without --use-names the field is the number itself.
func namedTaxid(field []byte) []byte {
	if open := bytes.LastIndexByte(field, '('); open >= 0 {
		if number, ok := bytes.CutPrefix(field[open:], []byte("(taxid")); ok {
			return leadingDigits(bytes.TrimSpace(number))
		}
	}
	return field
}

func leadingDigits(text []byte) []byte {
	n := 0
	for n < len(text) && '0' <= text[n] && text[n] <= '9' {
		n++
	}
	return text[:n]
}
