package classifier

import "bytes"

// bundledGenomes are SamovaR's test genomes, whose reads name no taxid. The first
// that matches counts.
var bundledGenomes = []struct {
	name  string
	taxid []byte
}{
	{"Scer.fna", []byte("4932")},
	{"Ecoli.fna", []byte("562")},
	{"Hsap.fna", []byte("9606")},
	{"Phix.fna", []byte("2886930")},
}

// Truth returns the taxid in a simulated read's id, such as
// "Hsap.fna|taxid:9606|-NC_000001.11_0_0", or nothing. Letter case is ignored.
// The result must not be changed.
func Truth(id []byte) []byte {
	for _, tag := range [...]string{"taxid:", "kraken:taxid|"} {
		for rest := after(id, tag); rest != nil; rest = after(rest, tag) {
			if taxid := leadingDigits(rest); len(taxid) > 0 {
				return taxid
			}
		}
	}
	for _, genome := range bundledGenomes {
		for part := range bytes.SplitSeq(id, []byte{'|'}) {
			if hasPrefixFold(part, genome.name) {
				return genome.taxid
			}
		}
	}
	return nil
}

// ReadType returns the word after "read_type:" in an id, where SamovaR names the
// sequencing platform, or nothing.
func ReadType(id []byte) []byte {
	rest := after(id, "read_type:")
	for i, c := range rest {
		if isLetter := c|0x20 >= 'a' && c|0x20 <= 'z'; !isLetter && !isDigit(c) && c != '_' && c != '+' && c != '-' {
			return rest[:i]
		}
	}
	return rest
}

// after returns what follows the first tag in text, in any case, or nil. The tag must
// end in a byte that has no case, which is what is searched for.
func after(text []byte, tag string) []byte {
	for end := 0; ; {
		skip := bytes.IndexByte(text[end:], tag[len(tag)-1])
		if skip < 0 {
			return nil
		}
		end += skip + 1
		if end >= len(tag) && hasPrefixFold(text[end-len(tag):], tag) {
			return text[end:]
		}
	}
}

func hasPrefixFold(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && (string(text[:len(prefix)]) == prefix || bytes.EqualFold(text[:len(prefix)], []byte(prefix)))
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func leadingDigits(text []byte) []byte {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return text[:n]
}
