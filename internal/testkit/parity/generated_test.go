package parity

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/truthscore/truthscore/internal/testkit/synth"
	"github.com/truthscore/truthscore/internal/variant/compare/match"
)

// generate returns a hostile round. One in four has no BED, and a few an empty one.
func generate(t *testing.T, seed, records int) inputs {
	round := must(synth.Write(t.TempDir(), synth.Hostile(uint64(seed), records)))
	if seed%4 == 0 {
		round.Confident = ""
	}
	in := readInputs(t, round.Reference, round.Truth, round.Queries[0], round.Confident)
	if seed%13 == 0 {
		in.rows = slices.DeleteFunc(in.rows, func(r row) bool { return r.file == bedFile })
	}
	return in
}

var refusedRecord = regexp.MustCompile(`(truth|query)\.vcf\.gz line (\d+) \(.*?\): (.*)`)

// withoutRefused takes out the records that the native engine refuses, since a
// round on which both engines fail shows little. It tells visit of each.
func withoutRefused(t *testing.T, in inputs, visit func(in inputs, refused row, why string)) (inputs, answer) {
	for {
		native := askNative(t, in)
		// ErrNoPath refuses a whole contig, so there is no record to take out.
		if native.refusal == "" || strings.Contains(native.refusal, match.ErrNoPath.Error()) {
			return in, native
		}
		found := refusedRecord.FindStringSubmatch(native.refusal)
		if found == nil {
			t.Fatal(native.refusal)
		}
		i := in.rowAt(slices.Index(fileNames[:], found[1]+".vcf"), must(strconv.Atoi(found[2])))
		visit(in, in.rows[i], found[3])
		in = in.without(i, i+1)
	}
}

// checkRefusal checks that hap.py fails on a refused record too.
func checkRefusal(t *testing.T, in inputs, r row, why string) {
	t.Logf("%.80s: %s", r, why)
	near := in.around(r.contig, r.start, radii[1])
	// A location would no longer mean the same bases.
	near.options = slices.DeleteFunc(slices.Clone(in.options), func(option []string) bool { return option[0] == "--location" })
	checkEqual(t, near, askNative(t, near))
}

var particulars = regexp.MustCompile(`".*?"|<.*?>|\d+`)

// TestGeneratedRounds compares rounds under random options. A round that the folder of
// answers holds is replayed from there, and any other is added to it.
func TestGeneratedRounds(t *testing.T) {
	answers := os.Getenv("TRUTHSCORE_TEST_ANSWERS")
	if answers == "" {
		needHappy(t)
		answers = t.TempDir()
	}
	first, rounds := setting(t, "TRUTHSCORE_TEST_SEED", 1), setting(t, "TRUTHSCORE_TEST_ROUNDS", 10)
	size := setting(t, "TRUTHSCORE_TEST_RECORDS", 20_000)
	var compared, records, refused, confirmed atomic.Int64
	var kinds sync.Map
	t.Cleanup(func() {
		t.Logf("compared %d rounds of %d records in all; %d records were taken out as refused, and %d of these tried on hap.py",
			compared.Load(), records.Load(), refused.Load(), confirmed.Load())
	})
	draw := func(t *testing.T, engine string, seed int) inputs {
		in, _ := withoutRefused(t, withOptions(generate(t, seed, size), engine, seed), func(in inputs, r row, why string) {
			refused.Add(1)
			kind := fmt.Sprint(engine, r.file, particulars.ReplaceAllString(why, ""))
			if _, known := kinds.LoadOrStore(kind, true); !known {
				confirmed.Add(1)
				t.Run("refusal", func(t *testing.T) { checkRefusal(t, in, r, why) })
			}
		})
		return in
	}
	for seed := first; seed < first+rounds; seed++ {
		engine := cmp.Or(os.Getenv("TRUTHSCORE_TEST_ENGINE"), drawEngine(seed))
		name := fmt.Sprintf("%s-%d", engine, seed)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join(answers, name)
			if !isRecorded(dir) {
				needHappy(t)
				in := draw(t, engine, seed)
				record(t, dir, in, askHappy(t, in))
			}
			in, happy := readRecorded(t, dir)
			native := askNative(t, in)
			if checkAnswers(t, in, happy, native); native.refusal != "" {
				t.Skip("no line was compared, since truthscore", native.refusal)
			}
			compared.Add(1)
			records.Add(int64(in.records()))
			t.Logf("%d records, %v", in.records(), in.options)
		})
	}
}
