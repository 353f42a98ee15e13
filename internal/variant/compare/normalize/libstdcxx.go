package normalize

import (
	"math/bits"
	"slices"
)

// Duplicate calls tie in hap.py's orderings yet may differ in genotype or filters,
// and which comes first decides what merges. Neither of the C++ algorithms that it
// sorts with is stable, so this file leaves ties where GCC's versions leave them.

// relation compares two calls.
type relation func(a, b *call) bool

// stdSort has the effect of std::sort: quicksort on a median of three down to runs
// of 16, heapsort if it recurses too deep, and a closing insertion sort.
func stdSort(calls []call, less relation) {
	for i := 1; i < len(calls); i++ {
		if !less(&calls[i-1], &calls[i]) {
			roughSort(calls, 2*(bits.Len(uint(len(calls)))-1), less)
			insertionSort(calls, less)
			return
		}
	}
}

func roughSort(calls []call, depth int, less relation) {
	const shortRun = 16
	for ; len(calls) > shortRun; depth-- {
		if depth == 0 {
			heapSort(calls, less)
			return
		}
		split := partition(calls, less)
		roughSort(calls[split:], depth-1, less)
		calls = calls[:split]
	}
}

func partition(calls []call, less relation) int {
	median := medianOf(calls, 1, len(calls)/2, len(calls)-1, less)
	calls[0], calls[median] = calls[median], calls[0]
	for low, high := 1, len(calls)-1; ; low, high = low+1, high-1 {
		for less(&calls[low], &calls[0]) {
			low++
		}
		for less(&calls[0], &calls[high]) {
			high--
		}
		if low >= high {
			return low
		}
		calls[low], calls[high] = calls[high], calls[low]
	}
}

func medianOf(calls []call, a, b, c int, less relation) int {
	if !less(&calls[a], &calls[b]) {
		a, b = b, a
	}
	switch {
	case less(&calls[b], &calls[c]):
		return b
	case less(&calls[a], &calls[c]):
		return c
	default:
		return a
	}
}

func insertionSort(calls []call, less relation) {
	for i := 1; i < len(calls); i++ {
		for j := i; j > 0 && less(&calls[j], &calls[j-1]); j-- {
			calls[j], calls[j-1] = calls[j-1], calls[j]
		}
	}
}

func heapSort(calls []call, less relation) {
	for top := len(calls)/2 - 1; top >= 0; top-- {
		sink(calls, top, less)
	}
	drainHeap(calls, less)
}

// stdQueueSort has the effect of pushing every call into a std::priority_queue
// and popping them all. later is the queue's "lower priority".
func stdQueueSort(calls []call, later relation) {
	for i := 1; i < len(calls); i++ {
		if later(&calls[i-1], &calls[i]) {
			for pushed := range calls {
				rise(calls, pushed, 0, later)
			}
			drainHeap(calls, later)
			slices.Reverse(calls)
			return
		}
	}
}

// drainHeap pops a heap into its own tail, so that the first popped ends up last.
func drainHeap(heap []call, below relation) {
	for last := len(heap) - 1; last > 0; last-- {
		heap[0], heap[last] = heap[last], heap[0]
		sink(heap[:last], 0, below)
	}
}

// sink takes the call at top all the way down to a leaf and lets it rise from there.
func sink(heap []call, top int, below relation) {
	at := top
	for child := 2*at + 2; child <= len(heap); child = 2*at + 2 {
		if child == len(heap) || below(&heap[child], &heap[child-1]) {
			child--
		}
		heap[at], heap[child], at = heap[child], heap[at], child
	}
	rise(heap, at, top, below)
}

func rise(heap []call, at, top int, below relation) {
	for parent := (at - 1) / 2; at > top && below(&heap[parent], &heap[at]); parent = (at - 1) / 2 {
		heap[at], heap[parent], at = heap[parent], heap[at], parent
	}
}
