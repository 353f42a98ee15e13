package normalize

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/truthscore/truthscore/internal/testkit/corpus"
)

func TestTiesEndUpWhereLibstdcxxLeavesThem(t *testing.T) {
	var input []call
	for line := range strings.Lines(string(corpus.Read(t, "testdata/libstdcxx.txt"))) {
		fields := strings.Fields(line)
		calls := slices.Clone(input)
		switch fields[0] {
		case "keys":
			input = nil
			for i, field := range fields[1:] {
				key, err := strconv.Atoi(field)
				if err != nil {
					t.Fatal(err)
				}
				input = append(input, call{pos: int32(key), seniority: int32(i)})
			}
			continue
		case "sort":
			stdSort(calls, func(a, b *call) bool { return a.pos < b.pos })
		case "queue":
			stdQueueSort(calls, func(a, b *call) bool { return a.pos >= b.pos })
		default:
			continue
		}
		var order []string
		for _, c := range calls {
			order = append(order, strconv.Itoa(int(c.seniority)))
		}
		if !slices.Equal(order, fields[1:]) {
			t.Errorf("%s of %d keys:\n got %v\nwant %v", fields[0], len(input), order, fields[1:])
		}
	}
}
