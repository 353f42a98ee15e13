package engine

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/truthscore/truthscore/internal/confine/worker"
	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/input"
	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/variant/load"
)

var (
	stageJob          = worker.Define("stage for hap.py", worker.GC{}, stage)
	stageReferenceJob = worker.Define("stage a reference for hap.py", worker.GC{}, stageReference)
)

// The places of the files that stage writes. Each VCF is followed by its index.
const (
	stagedTruth     = queryFile + 1
	stagedQuery     = stagedTruth + 2
	stagedConfident = stagedQuery + 2
)

type stageReply struct {
	// Confident tells whether confident intervals apply, even if there are none.
	Confident  bool
	RoundFault *fault.Error
}

// stage writes hap.py's inputs. The truth is cut, and the confident intervals are
// chosen, by the code that does so for the native engine.
func stage(job worker.Job[Setup, worker.None]) (stageReply, error) {
	confident, err := stageRound(job.Files, job.Request)
	if err != nil {
		failed, err := roundReply(err)
		return stageReply{RoundFault: failed.RoundFault}, err
	}
	err = repack(job.Files[queryFile], job.Request.QuerySample, everyLine, job.Files[stagedQuery].Handle, job.Files[stagedQuery+1].Handle)
	return stageReply{Confident: confident}, err
}

func stageRound(files []input.File, setup Setup) (confident bool, err error) {
	// The truth is cut by line numbers, which seeking does not give.
	files = slices.Clone(files)
	files[truthIndexFile] = input.File{}
	b, err := loadBenchmark(context.Background(), files, setup)
	if err != nil {
		return false, err
	}
	defer b.close()
	keep := everyLine
	if b.window != nil {
		inRegion := map[int]bool{}
		for _, contig := range b.Truth.Contigs {
			for i := range contig.Records {
				inRegion[int(contig.Records[i].Line)] = true
			}
		}
		keep = func(line int) bool { return inRegion[line] }
	}
	if err := repack(files[truthFile], setup.TruthSample, keep, files[stagedTruth].Handle, files[stagedTruth+1].Handle); err != nil {
		return false, err
	}
	return b.Confident != nil, writeBED(files[stagedConfident].Handle, b.Confident)
}

func everyLine(int) bool { return true }

func repack(f input.File, sample string, keep func(line int) bool, out, index io.Writer) error {
	t, err := load.Text(f)
	if err != nil {
		return err
	}
	return vcf.Repack(t, sample, keep, out, index)
}

// writeBED keeps the order of a contig's intervals, on which hap.py's union depends.
func writeBED(out io.Writer, intervals map[string][]bed.Interval) error {
	w := bufio.NewWriter(out)
	for _, contig := range slices.Sorted(maps.Keys(intervals)) {
		for _, interval := range intervals[contig] {
			fmt.Fprintf(w, "%s\t%d\t%d\n", contig, interval.Start, interval.End)
		}
	}
	return w.Flush()
}

// stageReference takes the reference, and the FASTA and index to write.
func stageReference(job worker.Job[worker.None, worker.None]) (worker.None, error) {
	t, err := load.Text(job.Files[0])
	if err != nil {
		return worker.None{}, err
	}
	return worker.None{}, fasta.Rewrite(t, job.Files[1].Handle, job.Files[2].Handle)
}
