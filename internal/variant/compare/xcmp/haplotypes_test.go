package xcmp

import (
	"context"
	"errors"
	"maps"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/variant/compare/edit"
)

// queued lists haplotypes the plain way, as hap.py does: with a queue of forks, and
// every sequence spelled out. It returns the het edits of each.
func queued(g *graph, w *window, maxPaths int) (found []uint64) {
	type partial struct {
		successors []int32
		edits      []*node
		seen       map[string]bool
		phase      phase
		hets       uint64
		homs       int
	}
	queue := []partial{{successors: g.nodes[0].next, seen: map[string]bool{string(w.bases): true}, phase: eitherHaplotype}}
	for ; len(queue) > 0 && len(found) < maxPaths; queue = queue[1:] {
		for _, next := range queue[0].successors {
			p := queue[0]
			for n := &g.nodes[next]; p.phase&n.phase != 0; n = &g.nodes[n.next[0]] {
				p.phase, p.hets = p.phase&n.phase, p.hets|n.het
				if n.isEdit {
					p.edits = append(slices.Clone(p.edits), n)
				}
				if n.isEdit && n.het == 0 {
					p.homs++
				}
				if bases := string(w.spell(nil, p.edits)); n.isEdit && p.hets != 0 {
					if p.seen[bases] {
						break
					}
					p.seen = maps.Clone(p.seen)
					p.seen[bases] = true
				}
				if len(n.next) == 0 {
					if p.homs == g.homs {
						found = append(found, p.hets)
					}
					break
				}
				p.successors = n.next[1:]
				queue = append(queue, p)
			}
		}
	}
	return found
}

// crowdedCalls returns calls in two letters that often overlap and cancel out.
func crowdedCalls(random *rand.Rand, reference string) (calls []call) {
	for pos := 0; pos < len(reference)-3 && len(calls) < 9; pos += random.IntN(3) {
		c := call{hom: random.IntN(6) == 0, phased: random.IntN(4) == 0}
		c.isAlt = [][2]bool{{false, true}, {true, false}, {true, true}}[random.IntN(3)]
		for i := range c.edits {
			alt := []string{"", "A", "C", "AA", "AC", "ACA"}[random.IntN(6)]
			c.edits[i] = edit.Edit{Pos: int32(pos), Ref: reference[pos : pos+1+random.IntN(2)], Alt: alt}
		}
		calls = append(calls, c)
	}
	return calls
}

func TestTheWalkFindsWhatAQueueWould(t *testing.T) {
	const reference = "AAACAAACACAAAC"
	w := walk{graph: &graph{}, window: &window{}}
	w.load(fasta.NewSequence([]byte(reference)), 0, int32(len(reference)))
	cutShort := 0
	for seed := range uint64(1500) {
		random := rand.New(rand.NewPCG(seed, 0))
		if !w.build(crowdedCalls(random, reference), PathLimit) {
			t.Fatalf("seed %d is beyond the limits", seed)
		}
		w.maxPaths = 1 + random.IntN(40)
		if err := w.list(t.Context()); err != nil {
			t.Fatal(err)
		}
		var got []uint64
		for _, h := range w.found {
			got = append(got, h.hets)
			var plain window
			bases := w.sequenceOf(h.hets)
			plain.load(fasta.NewSequence(bases), 0, int32(len(bases)))
			if plain.reference().hash != h.hash {
				t.Fatalf("seed %d: the hash of %s is not that of its bases", seed, bases)
			}
		}
		want := queued(w.graph, w.window, w.maxPaths)
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Fatalf("seed %d: got the paths %b, want %b", seed, got, want)
		}
		if len(want) >= w.maxPaths {
			cutShort++
		}
	}
	if cutShort < 100 {
		t.Errorf("only %d walks reached the limit, where order matters", cutShort)
	}
}

// A Thue-Morse sequence and its complement have the same hash, whatever the base.
func TestEqualHashesAreNoMatch(t *testing.T) {
	var alts [2][]byte
	for i := range uint(1024) {
		parity := bits.OnesCount(i) % 2
		alts[0], alts[1] = append(alts[0], "AC"[parity]), append(alts[1], "CA"[parity])
	}
	s := &superlocus{start: 2, end: 3}
	for side, alt := range alts {
		s.calls[side] = []call{{hom: true, edits: [2]edit.Edit{{Pos: 2, Ref: "G", Alt: string(alt)}}}}
	}
	var m haplotypeMatcher
	got, err := m.compare(t.Context(), &Contig{Options: Defaults(), Reference: fasta.NewSequence([]byte("TTGTT"))}, s)
	if m.walks[truthSide].found[0].hash != m.walks[querySide].found[0].hash {
		t.Fatal("the hashes differ, so this tests nothing")
	}
	if got != mismatched || err != nil {
		t.Errorf("got outcome %d and %v, want a mismatch", got, err)
	}
}

// These calls make 2 to the power of 40 paths, and all are dropped at the last two.
func TestAnEndlessWalkIsCancelledAndKeepsOnePath(t *testing.T) {
	const hets = 40
	var calls []call
	for pos := range int32(hets) {
		calls = append(calls, call{isAlt: [2]bool{false, true}, edits: [2]edit.Edit{1: {Pos: pos, Ref: "A", Alt: "C"}}})
	}
	for _, alt := range []string{"G", "T"} {
		calls = append(calls, call{hom: true, edits: [2]edit.Edit{{Pos: hets, Ref: "A", Alt: alt}}})
	}
	w := walk{graph: &graph{}, window: &window{}, maxPaths: Defaults().MaxPaths}
	w.load(fasta.NewSequence([]byte(strings.Repeat("A", hets+1))), 0, hets+1)
	if !w.build(calls, 1<<hets) {
		t.Fatal("the calls are beyond the limits")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := w.list(ctx); !errors.Is(err, context.Canceled) || len(w.found) > 0 || len(w.edits) > len(calls) {
		t.Errorf("got %v, with %d paths found and %d edits held", err, len(w.found), len(w.edits))
	}
}
