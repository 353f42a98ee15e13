package libstdcxx

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/truthscore/truthscore/internal/testkit/corpus"
)

func TestTiesEndUpWhereLibstdcxxLeavesThem(t *testing.T) {
	var input []Item
	for line := range strings.Lines(string(corpus.Read(t, "testdata/libstdcxx.txt"))) {
		fields := strings.Fields(line)
		items := slices.Clone(input)
		switch fields[0] {
		case "keys":
			input = nil
			for i, field := range fields[1:] {
				key, err := strconv.Atoi(field)
				if err != nil {
					t.Fatal(err)
				}
				input = append(input, Item{Key: uint32(key), Value: uint32(i)})
			}
			continue
		case "sort":
			SortFunc(items, func(a, b *Item) int { return cmp.Compare(a.Key, b.Key) })
		case "queue":
			QueueSort(items, func(a, b *Item) bool { return a.Key >= b.Key })
		default:
			continue
		}
		var order []string
		for _, item := range items {
			order = append(order, strconv.Itoa(int(item.Value)))
		}
		if !slices.Equal(order, fields[1:]) {
			t.Errorf("%s of %d keys:\n got %v\nwant %v", fields[0], len(input), order, fields[1:])
		}
	}
}
