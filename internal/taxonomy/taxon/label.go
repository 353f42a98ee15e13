// Package taxon scores taxonomic annotators against the true taxon of each
// read, by the method of SamovaR (https://github.com/ctlab/samovar).
//
// Cells become labels, labels are remapped to a rank and coded by a [Codebook],
// a [Tally] takes the consensus vote and counts pairs of truth and call, and
// [Counts.Score] turns the counts into metrics. Labels are strings and sort by
// bytes, so "1280" comes before "562". The package does no I/O.
package taxon

import (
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

// Normalize returns the label that a cell spells: Unclassified for a missing
// value, the plain integer for a whole number, and otherwise the trimmed text.
func Normalize(cell string) string {
	cell = strings.TrimSpace(cell)
	switch cell {
	// What pandas, which SamovaR reads with, takes for a missing value.
	case "", "N/A", "n/a", "NULL", "null", "<NA>", "#N/A", "#NA", "#N/A N/A",
		"-NaN", "-nan", "1.#IND", "-1.#IND", "1.#QNAN", "-1.#QNAN":
		return Unclassified
	}
	if integer, ok := wholeNumber(strings.Map(narrowDigit, cell)); ok {
		return integer
	}
	switch strings.ToLower(cell) {
	case "na", "nan", "none":
		return Unclassified
	case Other:
		return Other
	}
	return cell
}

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
	if text != "" && (text[0] == '.' || text[0] == ',') {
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

// taxidOf returns the number after "taxid" in a label, or else its first run of
// digits. The first matters for names such as "K-12 (taxid 83333)".
func taxidOf(label string) (string, bool) {
	first := strings.IndexAny(label, decimalDigits)
	if first < 0 {
		return "", false
	}
	digits, _ := cutDigits(label[first:])
	for rest, found := strings.ToLower(label), true; found; {
		_, rest, found = strings.Cut(rest, "taxid")
		if tagged, _ := cutDigits(strings.TrimLeft(rest, " :=|_")); tagged != "" {
			digits = tagged
			break
		}
	}
	return wholeNumber(digits)
}
