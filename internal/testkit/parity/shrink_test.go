package parity

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// radii are the neighbourhoods to try, in bases. The last spans a cut between blocks.
var radii = []int{150, 2500, 100_000}

// shrink returns the smallest inputs that it finds on which differ still holds,
// asking at most budget times. hap.py takes seconds to start, so it first tries the
// neighbourhood of the difference, and only then takes out each option, and ever shorter
// runs of rows.
func shrink(in inputs, at difference, budget int, differ func(inputs) bool) inputs {
	try := func(smaller inputs) bool {
		budget--
		if budget < 0 || !differ(smaller) {
			return false
		}
		in = smaller
		return true
	}
	for _, radius := range radii {
		if at.contig == "" || try(in.around(at.contig, at.pos, radius)) {
			break
		}
	}
	for i := range slices.Backward(in.options) {
		fewer := in
		fewer.options = slices.Concat(in.options[:i], in.options[i+1:])
		try(fewer)
	}
	for size := len(in.rows); size > 1 && budget > 0; {
		size = (size + 1) / 2
		for past := len(in.rows); past > 0 && budget > 0; past -= size {
			try(in.without(max(0, past-size), past))
		}
	}
	return in
}

// checkEqual fails if hap.py answers otherwise.
func checkEqual(t *testing.T, in inputs, native answer) {
	t.Helper()
	checkAnswers(t, in, askHappy(t, in), native)
}

// checkAnswers fails if two answers differ. If hap.py is at hand, it then records a small case.
func checkAnswers(t *testing.T, in inputs, happy, native answer) {
	t.Helper()
	found := differences(t, happy, native)
	if len(found) == 0 {
		return
	}
	t.Errorf("%v: %s", in.options, describe(found))
	if happyPath() == "" {
		return
	}
	// A smaller case must differ in the same way, and not by losing, say, its whole truth.
	in = shrink(in, found[0], setting(t, "TRUTHSCORE_TEST_SHRINK_RUNS", 60), func(smaller inputs) bool {
		ours := askNative(t, smaller)
		if (ours.refusal == "") != (native.refusal == "") {
			return false
		}
		theirs := askHappy(t, smaller)
		if (theirs.refusal == "") != (happy.refusal == "") || len(differences(t, theirs, ours)) == 0 {
			return false
		}
		happy = theirs
		return true
	})
	dir := filepath.Join(cmp.Or(os.Getenv("TRUTHSCORE_TEST_CASES"), os.TempDir()), strings.ReplaceAll(t.Name(), "/", "-"))
	record(t, dir, in, happy)
	t.Logf("a case of %d records is in %s", in.records(), dir)
}

func TestShrinkingKeepsOnlyTheRowsThatMatter(t *testing.T) {
	in := generate(t, 7, 2000)
	first := in.rowAt(queryFile, 300)
	a, b := in.rows[first], in.rows[first+1]
	has := func(in inputs, want row) bool {
		return slices.ContainsFunc(in.rows, func(r row) bool { return r.file == want.file && r.rest == want.rest })
	}
	asked := 0
	small := shrink(in, difference{contig: a.contig, pos: a.start}, 60, func(in inputs) bool {
		asked++
		return has(in, a) && has(in, b)
	})
	if len(small.rows) != 2 || !has(small, a) || !has(small, b) || asked > 60 {
		t.Fatalf("after %d runs, left with %v", asked, small.rows)
	}
	bases := func(in inputs, r row) string {
		return in.contigs[slices.IndexFunc(in.contigs, func(c contig) bool { return c.name == r.contig })].bases[r.start:][:20]
	}
	if got, want := bases(small, small.rows[0]), bases(in, a); got != want {
		t.Errorf("the record now lies on %s, and lay on %s", got, want)
	}
}
