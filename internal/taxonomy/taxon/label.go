// Package taxon scores taxonomic annotators against the true taxon of each
// read, by the methods of SamovaR (https://github.com/ctlab/samovar), of the Kraken 2
// paper (Wood, Lu and Langmead 2019) and of OPAL (https://github.com/CAMI-challenge/OPAL).
//
// Cells become labels, labels are remapped to ranks and coded by a [Codebook],
// a [Tally] takes the consensus vote and counts pairs of truth and call, and
// [Counts.Score] turns the counts into metrics. Labels are strings and sort by
// bytes, so "1280" comes before "562". The package does no I/O.
package taxon

import (
	"fmt"
	"strconv"
	"strings"
)

// The labels that are not taxa, apart from the word "unclassified".
const (
	// Unclassified is the label of a read with no call, or no truth.
	Unclassified = "0"
	// Other stands for every call that is neither Unclassified nor a true taxon.
	Other = "other"
)

const decimalDigits = "0123456789"

// ParseLabel returns the label that a table's cell spells: Unclassified for a missing
// value, the plain integer for a whole number, a lineage or text with a tagged taxid,
// and otherwise the trimmed text.
func ParseLabel(cell string) (string, error) {
	cell = strings.TrimSpace(cell)
	if label, ok := plainLabel(cell); ok {
		return label, nil
	}
	if strings.ContainsAny(cell, ";,") && strings.ContainsAny(cell, decimalDigits) && strings.Trim(cell, decimalDigits+";, ") == "" {
		return "", fmt.Errorf("%.80q could be a lineage, alternatives or one number; give one taxid, or a lineage joined by |", cell)
	}
	if taxid, ok := taggedTaxid(cell); ok {
		return taxid, nil
	}
	return cell, nil
}

// ParseTaxid is ParseLabel for the taxid field of a classifier's output. Text is refused
// there, since it means that the file is not in the format that it was taken for.
func ParseTaxid(field string) (string, error) {
	text := strings.TrimSpace(field)
	if start := strings.LastIndex(text, "(taxid "); start >= 0 && strings.HasSuffix(text, ")") {
		// Kraken 2 writes "Escherichia coli (taxid 562)" with --use-names.
		if number := text[start+len("(taxid ") : len(text)-1]; IsTaxid(number) {
			text = number
		}
	}
	if label, ok := plainLabel(text); ok && label[0] != '-' {
		return label, nil
	}
	return "", fmt.Errorf("%.80q is not a taxid; check the file's format, and convert accessions, names or markers to taxids", field)
}

// plainLabel reads a missing value, a special label, a whole number or a lineage.
func plainLabel(cell string) (string, bool) {
	switch cell {
	// These are what pandas, which SamovaR reads with, takes for a missing value.
	case "", "N/A", "n/a", "NULL", "null", "<NA>", "#N/A", "#NA", "#N/A N/A",
		"-NaN", "-nan", "1.#IND", "-1.#IND", "1.#QNAN", "-1.#QNAN":
		return Unclassified, true
	}
	if integer, ok := wholeNumber(strings.Map(narrowDigit, cell)); ok {
		return integer, true
	}
	switch strings.ToLower(cell) {
	case "na", "nan", "none":
		return Unclassified, true
	case Other:
		return Other, true
	case "unclassified":
		return cell, true
	}
	if strings.Trim(cell, decimalDigits+"|") == "" {
		lineage := strings.TrimRight(cell, "|")
		return wholeNumber(lineage[strings.LastIndexByte(lineage, '|')+1:])
	}
	return "", false
}

// IsTaxid reports whether a label is digits alone.
func IsTaxid(label string) bool { return label != "" && strings.Trim(label, decimalDigits) == "" }

// IsTaxon reports whether a label names a taxon. Only a taxon can be a truth,
// win a purity majority, or outvote another.
func IsTaxon(label string) bool {
	return label != Unclassified && label != Other && !strings.EqualFold(label, "unclassified")
}

// wholeNumber respells "562.0", "562,0" or "1e+05" as a plain integer. It works
// on the digits, because a float64 would round long ids into each other.
func wholeNumber(text string) (string, bool) {
	sign := ""
	if rest, negative := strings.CutPrefix(text, "-"); negative {
		sign, text = "-", rest
	} else {
		text = strings.TrimPrefix(text, "+")
	}
	whole, text := cutDigits(text)
	fraction := ""
	// A comma is a decimal point only before an exponent: "29,000" could be thousands.
	if strings.HasPrefix(text, ".") || strings.HasPrefix(text, ",") && strings.ContainsAny(text, "eE") {
		fraction, text = cutDigits(text[1:])
	}
	shift := -len(fraction)
	if text != "" {
		const largestExponent = 99
		exponent, err := strconv.Atoi(text[1:])
		if text[0] != 'e' && text[0] != 'E' || err != nil || exponent > largestExponent || exponent < -largestExponent {
			return "", false
		}
		shift += exponent
	}
	digits := strings.TrimLeft(whole+fraction, "0")
	switch {
	case whole == "":
		return "", false
	case digits == "":
		return "0", true
	case shift >= 0:
		return sign + digits + strings.Repeat("0", shift), true
	case len(digits)-len(strings.TrimRight(digits, "0")) < -shift:
		return "", false
	default:
		return sign + digits[:len(digits)+shift], true
	}
}

// narrowDigit maps the full-width digits of East Asian keyboards to ASCII.
func narrowDigit(r rune) rune {
	if '０' <= r && r <= '９' {
		return r - '０' + '0'
	}
	return r
}

// cutDigits splits text after its leading digits.
func cutDigits(text string) (digits, rest string) {
	rest = strings.TrimLeft(text, decimalDigits)
	return text[:len(text)-len(rest)], rest
}

// taggedTaxid returns the first number that follows "taxid" or "txid", as in
// "K-12 (taxid 83333)". Other digits in a name mean nothing.
func taggedTaxid(cell string) (string, bool) {
	lower := strings.ToLower(cell)
	for i := range len(lower) {
		for _, tag := range [...]string{"taxid", "txid"} {
			if rest, tagged := strings.CutPrefix(lower[i:], tag); tagged {
				if digits, _ := cutDigits(strings.TrimLeft(rest, " :=|_")); digits != "" {
					return wholeNumber(digits)
				}
			}
		}
	}
	return "", false
}
