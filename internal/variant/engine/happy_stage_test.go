package engine

import (
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/truthscore/truthscore/internal/confine/worker"
	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/input"
	"github.com/truthscore/truthscore/internal/variant/load"
	"github.com/truthscore/truthscore/internal/variant/minos"
)

// staging is a stage job on texts that have spaces for tabs.
type staging map[int]string

func (s staging) run(t *testing.T, regionText string) (stageReply, staging, error) {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	region, err := minos.ParseRegion(regionText)
	check(err)
	files, dir := make([]input.File, stagedConfident+1), t.TempDir()
	for place := range files {
		if content, given := s[place]; given || place >= stagedTruth {
			handle, err := os.CreateTemp(dir, "")
			check(err)
			defer handle.Close()
			_, err = handle.WriteString(strings.ReplaceAll(content, " ", "\t"))
			check(err)
			files[place] = input.File{Name: filepath.Base(handle.Name()), Handle: handle}
		}
	}
	reply, err := stage(worker.Job[Setup, worker.None]{Request: Setup{Region: region}, Files: files})
	if err != nil || reply.RoundFault != nil {
		return reply, nil, err
	}
	written := staging{}
	for _, place := range []int{stagedTruth, stagedQuery, stagedConfident} {
		f, err := load.Text(files[place])
		check(err)
		content, err := io.ReadAll(f.Reader())
		check(err)
		written[place] = strings.ReplaceAll(string(content), "\t", " ")
	}
	return reply, written, nil
}

const (
	stagingHeader   = "##fileformat=VCFv4.2\n#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT S\n"
	endsBefore      = "chr1 98 . AAA A . . . GT 0/1\n"
	reachesIn       = "chr1 99 . AAA A . . . GT 0/1\n"
	filteredInside  = "chr1 150 id A G 9 LowQ DP=3 GT:DP 0|1:3\n"
	plantedOutside  = "chr1 201 . A G . . SYNTHETIC GT 1/1\n"
	unreadableQuery = stagingHeader + "chr1 5 . A G . odd . GT A/G\nchr2 5 . A G . . . GT 0/1\n"
)

func stagingRound() staging {
	return staging{
		referenceFile: ">chr1\n" + strings.Repeat("A", 300),
		truthFile:     stagingHeader + endsBefore + reachesIn + filteredInside + plantedOutside,
		queryFile:     unreadableQuery,
	}
}

func TestStagingCutsTheTruthAndChoosesConfidentIntervals(t *testing.T) {
	const region, cut = "chr1:101-200", stagingHeader + reachesIn + filteredInside
	for name, test := range map[string]struct {
		region     string
		extra      staging
		truth, bed string
		confident  bool
	}{
		"the whole region":  {region, staging{mutationsFile: stagingHeader + reachesIn}, cut, "chr1 100 200\n", true},
		"around planted":    {"", nil, stagingRound()[truthFile], "chr1 150 251\n", true},
		"the BED, in order": {region, staging{confidentFile: "track\nchr1 180 250\nchr1 0 50\nchr1 90 120\n"}, cut, "chr1 180 250\nchr1 90 120\n", true},
		"a BED that misses": {region, staging{confidentFile: "chr1 0 50\n"}, cut, "", true},
		"none":              {region, nil, cut, "", false},
	} {
		t.Run(name, func(t *testing.T) {
			given := stagingRound()
			maps.Copy(given, test.extra)
			reply, got, err := given.run(t, test.region)
			want := staging{stagedTruth: test.truth, stagedQuery: unreadableQuery, stagedConfident: test.bed}
			if diff := cmp.Diff(want, got); diff != "" || reply.Confident != test.confident {
				t.Errorf("%+v, %v\n%s", reply, err, diff)
			}
		})
	}
}

func TestStagingTellsTheRoundsFaultsFromTheQuerys(t *testing.T) {
	for _, place := range []int{truthFile, queryFile} {
		given := stagingRound()
		given[place] = stagingHeader + reachesIn + endsBefore
		reply, _, err := given.run(t, "")
		if (reply.RoundFault != nil) != (place == truthFile) || (fault.ReasonOf(err) == fault.MalformedFile) != (place == queryFile) {
			t.Errorf("with file %d unsorted: %+v, %v", place, reply, err)
		}
	}
}
