package classifier

import "bytes"

// bundledGenomes are SamovaR's test genomes, whose reads name no taxid. The first
// that matches counts.
var bundledGenomes = []struct{ name, taxid []byte }{
	{[]byte("Scer.fna"), []byte("4932")},
	{[]byte("Ecoli.fna"), []byte("562")},
	{[]byte("Hsap.fna"), []byte("9606")},
	{[]byte("Phix.fna"), []byte("2886930")},
}

// Truth returns the taxid in an InSilicoSeq read id such as
// "Hsap.fna|taxid:9606|-NC_000001.11_0_0", or nothing. Letter case is ignored.
// The result must not be changed.
func Truth(read []byte) []byte {
	const tag = "taxid:"
	for p := 0; ; {
		colon := bytes.IndexByte(read[p:], ':')
		if colon < 0 {
			break
		}
		p += colon + 1
		if p >= len(tag) && hasPrefixFold(read[p-len(tag):], []byte(tag)) {
			if taxid := leadingDigits(read[p:]); len(taxid) > 0 {
				return taxid
			}
		}
	}
	for _, genome := range bundledGenomes {
		for part := range bytes.SplitSeq(read, []byte{'|'}) {
			if hasPrefixFold(part, genome.name) {
				return genome.taxid
			}
		}
	}
	return nil
}

func hasPrefixFold(text, prefix []byte) bool {
	return len(text) >= len(prefix) && bytes.EqualFold(text[:len(prefix)], prefix)
}
