package match

import (
	"container/heap"
	"slices"

	"github.com/truthscore/truthscore/internal/format/vcf"
)

// orderByRefLength passes the records of each position through a binary heap, as
// vcfeval does (VcfSortRefiner). It is not stable: three ties come out first,
// third, second.
func orderByRefLength(records []vcf.Record) {
	for start, end := 0, 1; start < len(records); start, end = end, end+1 {
		for end < len(records) && records[end].Pos == records[start].Pos {
			end++
		}
		if end-start > 1 {
			javaQueueSort(records[start:end])
		}
	}
}

// javaQueueSort has the effect of java.util.PriorityQueue, whose sifting is that
// of container/heap.
func javaQueueSort(records []vcf.Record) {
	queue := refLengthHeap{records: records}
	for range records {
		heap.Push(&queue, nil)
	}
	for range records {
		heap.Pop(&queue)
	}
	slices.Reverse(records)
}

// refLengthHeap is a heap in the first size records. The record to push is the
// next one, and a popped record stays just past the end.
type refLengthHeap struct {
	records []vcf.Record
	size    int
}

func (h *refLengthHeap) Len() int           { return h.size }
func (h *refLengthHeap) Less(i, j int) bool { return len(h.records[i].Ref) < len(h.records[j].Ref) }
func (h *refLengthHeap) Swap(i, j int)      { h.records[i], h.records[j] = h.records[j], h.records[i] }
func (h *refLengthHeap) Push(any)           { h.size++ }
func (h *refLengthHeap) Pop() any           { h.size--; return nil }
