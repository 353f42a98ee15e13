package libstdcxx

import "slices"

// QueueSort has the effect of pushing every value into a std::priority_queue and
// popping them all. later is the queue's "lower priority".
func QueueSort[T any](values []T, later func(a, b *T) bool) {
	for i := 1; i < len(values); i++ {
		if later(&values[i-1], &values[i]) {
			for pushed := range values {
				rise(values, pushed, 0, later)
			}
			drainHeap(values, later)
			slices.Reverse(values)
			return
		}
	}
}

func heapSort[T any](values []T, less func(a, b *T) bool) {
	for top := len(values)/2 - 1; top >= 0; top-- {
		sink(values, top, less)
	}
	drainHeap(values, less)
}

// drainHeap pops a heap into its own tail, so that the first popped ends up last.
func drainHeap[T any](heap []T, below func(a, b *T) bool) {
	for last := len(heap) - 1; last > 0; last-- {
		heap[0], heap[last] = heap[last], heap[0]
		sink(heap[:last], 0, below)
	}
}

// sink takes the value at top all the way down to a leaf and lets it rise from there.
func sink[T any](heap []T, top int, below func(a, b *T) bool) {
	at := top
	for child := 2*at + 2; child <= len(heap); child = 2*at + 2 {
		if child == len(heap) || below(&heap[child], &heap[child-1]) {
			child--
		}
		heap[at], heap[child], at = heap[child], heap[at], child
	}
	rise(heap, at, top, below)
}

func rise[T any](heap []T, at, top int, below func(a, b *T) bool) {
	for parent := (at - 1) / 2; at > top && below(&heap[parent], &heap[at]); parent = (at - 1) / 2 {
		heap[at], heap[parent], at = heap[parent], heap[at], parent
	}
}
