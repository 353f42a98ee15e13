// Package libstdcxx orders values as std::sort and std::priority_queue do in GCC's
// C++ library, which hap.py is built with.
//
// Neither is stable, and hap.py's results show where they leave ties: in which of
// two duplicate calls merges, and in which entry a row of a curve drops.
package libstdcxx

import (
	"math/bits"
	"slices"
)

// shortRun is the length up to which std::sort leaves a run to its closing
// insertion sort, which is stable.
const shortRun = 16

// Item is a value and the key that it is sorted by. A curve sorts millions of
// entries, and a comparison function would make that several times slower.
type Item struct{ Key, Value uint32 }

// Sort has the effect of std::sort: quicksort on a median of three, heapsort if
// that recurses too deep, and a closing insertion sort.
func Sort(items []Item) {
	roughSort(items, 2*(bits.Len(uint(len(items)))-1))
	for i, item := range items {
		for ; i > 0 && item.Key < items[i-1].Key; i-- {
			items[i] = items[i-1]
		}
		items[i] = item
	}
}

// SortFunc is [Sort] for any values, which it first replaces with their ranks.
func SortFunc[T any](values []T, compare func(a, b *T) int) {
	ascending := true
	for i := 1; ascending && i < len(values); i++ {
		ascending = compare(&values[i-1], &values[i]) < 0
	}
	if ascending {
		return
	}
	order := make([]uint32, len(values))
	for i := range order {
		order[i] = uint32(i)
	}
	slices.SortFunc(order, func(a, b uint32) int { return compare(&values[a], &values[b]) })
	items, rank := make([]Item, len(values)), uint32(0)
	for i, index := range order {
		if i > 0 && compare(&values[order[i-1]], &values[index]) != 0 {
			rank++
		}
		items[index] = Item{Key: rank, Value: index}
	}
	Sort(items)
	unsorted := slices.Clone(values)
	for i, item := range items {
		values[i] = unsorted[item.Value]
	}
}

func roughSort(items []Item, depth int) {
	for ; len(items) > shortRun; depth-- {
		if depth == 0 {
			heapSort(items, func(a, b *Item) bool { return a.Key < b.Key })
			return
		}
		split := partition(items)
		roughSort(items[split:], depth-1)
		items = items[:split]
	}
}

func partition(items []Item) int {
	median := medianOf(items, 1, len(items)/2, len(items)-1)
	items[0], items[median] = items[median], items[0]
	pivot := items[0].Key
	for low, high := 1, len(items)-1; ; low, high = low+1, high-1 {
		for items[low].Key < pivot {
			low++
		}
		for pivot < items[high].Key {
			high--
		}
		if low >= high {
			return low
		}
		items[low], items[high] = items[high], items[low]
	}
}

func medianOf(items []Item, a, b, c int) int {
	if items[a].Key >= items[b].Key {
		a, b = b, a
	}
	switch {
	case items[b].Key < items[c].Key:
		return b
	case items[a].Key < items[c].Key:
		return c
	default:
		return a
	}
}
