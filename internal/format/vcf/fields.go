package vcf

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"unicode"
)

func isSpace(c byte) bool { return c == '\r' || c == ' ' || c == '\t' }

// cut returns the text before the next separator and the text after it. The
// plain loop beats bytes.IndexByte on fields of a few bytes.
func cut(line []byte, separator byte) (field, rest []byte) {
	for i, c := range line {
		if c == separator {
			return line[:i], line[i+1:]
		}
	}
	return line, nil
}

// cutLong is cut for a field that is usually long.
func cutLong(line []byte, separator byte) (field, rest []byte) {
	if i := bytes.IndexByte(line, separator); i >= 0 {
		return line[:i], line[i+1:]
	}
	return line, nil
}

// countAlts checks REF and ALT and returns the number of ALT alleles.
func countAlts(ref, alt []byte) (int, error) {
	if len(ref) == 1 && len(alt) == 1 && ref[0]-'A' < 26 && alt[0]-'A' < 26 {
		return 1, nil
	}
	if !isToken(ref) || slices.Contains(ref, ',') {
		return 0, fmt.Errorf("REF %.40q is not an allele", ref)
	}
	if string(alt) == "." {
		return 0, nil
	}
	count := 0
	for rest := alt; rest != nil; count++ {
		var allele []byte
		allele, rest = cut(rest, ',')
		if !isToken(allele) && !isSymbolic(allele) {
			return 0, fmt.Errorf("ALT %.40q is not a list of alleles", alt)
		}
	}
	return count, nil
}

// isToken reports whether field is printable ASCII with no space or quote. A
// spreadsheet's quotes would otherwise pass for a symbolic allele.
func isToken(field []byte) bool {
	for _, c := range field {
		if c <= ' ' || c > '~' || c == '"' {
			return false
		}
	}
	return len(field) > 0
}

// isSymbolic reports whether an allele is an ID in angle brackets, which may hold any
// character but white space.
func isSymbolic(allele []byte) bool {
	return len(allele) > 2 && allele[0] == '<' && allele[len(allele)-1] == '>' && !bytes.ContainsFunc(allele, unicode.IsSpace)
}

// leadingNumber returns the number that field opens with, and its digit count.
func leadingNumber(field []byte) (number, digits int) {
	for ; digits < len(field) && field[digits]-'0' <= 9 && number <= math.MaxInt32; digits++ {
		number = number*10 + int(field[digits]-'0')
	}
	return number, digits
}

func parseQual(field []byte) float32 {
	if string(field) == "." {
		return float32(math.NaN()) // and spares making an error
	}
	qual, err := strconv.ParseFloat(string(field), 32)
	if err != nil {
		return float32(math.NaN())
	}
	return float32(qual)
}

// isInfinite reports whether a QUAL is more than a 32-bit float holds.
func isInfinite(qual []byte) bool {
	const finiteDigits = 38
	if len(qual) <= finiteDigits && !slices.ContainsFunc(qual, func(c byte) bool { return c > '9' }) {
		return false
	}
	number, _ := strconv.ParseFloat(string(qual), 32) // which is infinite if out of range
	return math.IsInf(number, 1)
}
