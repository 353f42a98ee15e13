package table

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

var errHeading = errors.New("a second header, with other columns than the first")

// groupedDigits matches "9,606" and "1.234.567", which could be one taxid, a list of
// them or a fraction.
var groupedDigits = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[1-9][0-9]{0,2}([,. '\x{a0}\x{202f}\x{2019}][0-9]{3})+([.,][0-9]{1,2})?$`)
})

// CheckLabel refuses a cell that would pass for a taxon but is a slip in the file.
func CheckLabel(cell string) error {
	if isHeading(cell) {
		return errHeading
	}
	text := strings.TrimSpace(cell)
	// "562.000" is a whole number, as a program that prints floats writes it.
	if strings.ContainsAny(text, ",. '\u00a0\u202f\u2019") && strings.TrimLeft(text, digits) != ".000" && groupedDigits().MatchString(text) {
		return fmt.Errorf("%q looks like a taxid with thousands separators; save the column as plain numbers", text)
	}
	return nil
}

// trimHeading also removes the byte-order mark of a table that was appended to another.
func trimHeading(cell string) string { return strings.TrimSpace(strings.TrimPrefix(cell, "\ufeff")) }

// isHeading reports whether a cell can only be a heading. "taxid_562_a" and "tax_A" can be labels.
func isHeading(cell string) bool {
	text := trimHeading(cell)
	annotator := annotatorIn(text)
	number, _, _ := strings.Cut(annotator, "_")
	return strings.EqualFold(text, TruthHeading) || hasPrefixFold(text, AnnotatorPrefix) && strings.TrimLeft(number, digits) != ""
}
