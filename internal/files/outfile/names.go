package outfile

import (
	"fmt"
	"strings"
)

// MaxStemBytes leaves room in a file name for a prefix, a number and suffixes.
const MaxStemBytes = 200

// Distinguish numbers the stems that would share a file, even on a file system that
// ignores case, from the second on. mark goes before the number.
func Distinguish(stems []string, mark string) {
	taken := map[string]bool{}
	var repeats []int
	for i, stem := range stems {
		if key := strings.ToLower(stem); taken[key] {
			repeats = append(repeats, i)
		} else {
			taken[key] = true
		}
	}
	for _, i := range repeats {
		for n, stem := 2, stems[i]; taken[strings.ToLower(stems[i])]; n++ {
			stems[i] = fmt.Sprint(stem, mark, n)
		}
		taken[strings.ToLower(stems[i])] = true
	}
}
