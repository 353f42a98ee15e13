package xcmp

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/truthscore/truthscore/internal/variant/compare/normalize"
)

// hap.py compares each contig in blocks, one for each of its 4 threads. The cuts change no
// decision, but the number of blocks decides the order of the contigs in its file, and that
// shows in the ties of curves.
const blocksPerContig = 4

// span is the bases of a pair that counts towards the size of blocks.
type span struct{ pos, end int32 }

func appendSpan(spans []span, records pair) []span {
	var s span
	for _, r := range records {
		if r != nil && normalize.CutterCounts(r) {
			s = span{r.Pos, max(s.end, r.SpanEnd())}
		}
	}
	if s.end == 0 {
		return spans
	}
	return append(spans, s)
}

func countBlocks(spans []span, window int32) int {
	cutter, blocks := normalize.NewCutter(2*window, blocksPerContig, len(spans)), min(len(spans), 1)
	for _, s := range spans {
		if _, cuts := cutter.Next(s.pos, s.end); cuts {
			blocks++
		}
	}
	return blocks
}

// FileOrder returns the contigs in the order of hap.py's annotated VCF. blocks has the contig
// of each block, in the order of hap.py's sorted locations, and is reordered.
//
// hap.py halves the list until it has fewer than ten blocks (concatenateParts in
// bcftools.py). Those come out in the order of xcmp's header, and of two halves the first
// half's contigs come first.
func FileOrder(blocks []string) []string {
	sortHalves(blocks)
	seen := map[string]bool{}
	return slices.DeleteFunc(blocks, func(contig string) bool {
		repeated := seen[contig]
		seen[contig] = true
		return repeated
	})
}

func sortHalves(blocks []string) {
	const joinedAtOnce = 9
	if len(blocks) > joinedAtOnce {
		sortHalves(blocks[:len(blocks)/2])
		sortHalves(blocks[len(blocks)/2:])
		return
	}
	slices.SortFunc(blocks, func(a, b string) int { return cmp.Or(cmp.Compare(headerRank(a), headerRank(b)), cmp.Compare(a, b)) })
}

// headerRank puts chr1 to chr22 and chrX, which xcmp's header always lists, before all others.
func headerRank(contig string) int {
	const x, other = 23, 24
	name, prefixed := strings.CutPrefix(contig, "chr")
	switch number, _ := strconv.Atoi(name); {
	case prefixed && name == "X":
		return x
	case prefixed && 0 < number && number < x && name == strconv.Itoa(number):
		return number
	default:
		return other
	}
}
