package taxon

// Code stands for a label within one Codebook, or for a group within one Groups. The
// zero Code is Unclassified.
//
// A label's code is its index above two bits that tell what kind of label it is.
type Code = uint32

const (
	taxonBit Code = 1 << iota
	otherBit
	kindBits = iota

	// CodeBits is how many low bits of a Code may be set.
	CodeBits = 22
)

func newCode(index int, label string) Code {
	code := Code(index) << kindBits
	switch {
	case IsTaxon(label):
		code |= taxonBit
	case label == Other:
		code |= otherBit
	}
	return code
}

// Index numbers the labels of a Codebook from 0, without gaps.
func Index(code Code) int { return int(code >> kindBits) }

// IsTaxonCode is IsTaxon for a code.
func IsTaxonCode(code Code) bool { return code&taxonBit != 0 }

// IsUnclassified reports whether a code is that of "0" or of the word "unclassified".
func IsUnclassified(code Code) bool { return code&(taxonBit|otherBit) == 0 }
