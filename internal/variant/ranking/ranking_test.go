package ranking

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// config takes a score for each round, with a negative one for none.
func config(values ...float64) (c Config) {
	for _, value := range values {
		if value < 0 {
			c = append(c, nil)
		} else {
			c = append(c, &Score{value, []float64{value}, 0})
		}
	}
	return c
}

func TestRank(t *testing.T) {
	for name, test := range map[string]struct {
		configs []Config
		want    []string
	}{
		"by mean, not by wins": {
			[]Config{config(90, 80, 70), config(89, 79, 75)},
			[]string{"1 mean 81 sd 7.21 wins 1", "0 mean 80 sd 10.00 wins 2 behind 1 on 3"},
		},
		"missing a hard round gains nothing": {
			[]Config{config(94, -1), config(95, 61)},
			[]string{"1 mean 78 sd 24.04 wins 2", "0 mean 94 sd NaN wins 0 behind 1 on 1"},
		},
		"missing a round is not a 0": {
			[]Config{config(94, 60), config(95, -1)},
			[]string{"1 mean 95 sd NaN wins 1", "0 mean 77 sd 24.04 wins 1 behind 1 on 1"},
		},
		"no score is below a 0": {
			[]Config{config(-1), config(0), config(5)},
			[]string{"2 mean 5 sd NaN wins 1", "1 mean 0 sd NaN wins 0 behind 5 on 1", "0 mean NaN sd NaN wins 0"},
		},
		"a tie keeps the order given": {
			[]Config{config(90), config(90 + 5e-10)},
			[]string{"0 mean 90 sd NaN wins 1", "1 mean 90 sd NaN wins 1 behind -0 on 1"},
		},
		"no round in common": {
			[]Config{config(80, -1), config(-1, 90)},
			[]string{"0 mean 80 sd NaN wins 1", "1 mean 90 sd NaN wins 1"},
		},
	} {
		var got []string
		for _, s := range Rank(test.configs) {
			line := fmt.Sprintf("%d mean %.0f sd %.2f wins %d", s.Config, s.Mean, s.SD, s.Wins)
			if s.Gap != nil {
				line += fmt.Sprintf(" behind %.0f on %d", s.Gap.Points, s.Gap.Rounds)
			}
			got = append(got, line)
		}
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestBestIsTheFirstOfThoseThatTie(t *testing.T) {
	nan := math.NaN()
	if got := []int{Best([]float64{nan, 1, 3, 3 + 1e-12, 2}), Best([]float64{nan}), Best(nil)}; !slices.Equal(got, []int{2, -1, -1}) {
		t.Errorf("got %v", got)
	}
}

func TestAConfigWithFewRivalsStillLeadsThoseThatItBeats(t *testing.T) {
	base := Config{{Value: 90}, {Value: 80}}
	configs := []Config{base, {{Value: 85}, nil}, {{Value: 84}, nil}, {{Value: 83}, nil}, {nil, {Value: 95}}}
	if got, want := Order(configs), []int{4, 0, 1, 2, 3}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
