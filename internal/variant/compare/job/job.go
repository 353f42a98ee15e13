// Package job runs one comparison, with hap.py's options, tables and files, in a
// confined worker. It knows nothing of Minos's scores.
//
// Both VCFs are read packed, and are then unpacked, compared, counted and written a contig
// at a time, so that memory follows the largest contig.
package job

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/truthscore/truthscore/internal/confine/worker"
	"github.com/truthscore/truthscore/internal/files/input"
	"github.com/truthscore/truthscore/internal/report/comparison"
	"github.com/truthscore/truthscore/internal/variant/compare"
)

// Request is all of a comparison that is not a file.
type Request struct {
	Options                  compare.Options
	TruthSample, QuerySample string
	// Locations are as [compare.ParseLocations] reads them.
	Locations []string
	// Strata names each of Files.Strata, and StrataPrefix adds "chr" to their contigs and
	// to those of the confident regions.
	Strata       []string
	StrataPrefix bool
	// Tables lacks what only the files can tell.
	Tables comparison.Settings
	// Outputs names each of Files.Outputs. With none, the tables are counted but not written.
	Outputs []string
	// Threads bounds the cores to use; 0 means all.
	Threads int
}

// Files are a comparison's open files.
type Files struct {
	Reference, Truth, Query *input.File
	// These may be nil. ReferenceIndex is a .fai, and ReferenceBlocks a .gzi.
	ReferenceIndex, ReferenceBlocks, Confident, Targets, Regions *input.File

	Strata []*input.File
	// Outputs are empty, and open for writing.
	Outputs []*input.File
}

// places returns where each of the files is kept, in the order in which they travel.
func (f *Files) places() []**input.File {
	places := []**input.File{&f.Reference, &f.Truth, &f.Query, &f.ReferenceIndex, &f.ReferenceBlocks, &f.Confident, &f.Targets, &f.Regions}
	for _, list := range [][]*input.File{f.Strata, f.Outputs} {
		for i := range list {
			places = append(places, &list[i])
		}
	}
	return places
}

// Progress is the length of the contigs that are done, and of all that are compared.
type Progress struct{ Done, Total int64 }

// Result is a finished comparison.
type Result struct {
	comparison.Result
	// Written lists the outputs that were written, by their index in the request.
	Written []int
	Notes   compare.Notes
	Male    bool
}

// A genome keeps about 200 MB alive, beside a contig's bases, and the usual headroom would
// double that. The floor sees an exome through without a collection.
var kind = worker.Define("compare-vcf", worker.GC{Floor: 96 << 20, Percent: 10, Headroom: 32 << 20}, work)

// Run runs a comparison in one of the pool's workers.
func Run(ctx context.Context, pool *worker.Pool, req Request, files Files, onProgress func(Progress) error) (*Result, error) {
	call := worker.Call[Request, Progress]{Request: req, OnProgress: onProgress}
	for _, place := range files.places() {
		call.Files = append(call.Files, orAbsent(*place))
	}
	result, err := kind.Run(ctx, pool, call)
	if err == nil && slices.ContainsFunc(result.Written, func(i int) bool { return i < 0 || i >= len(req.Outputs) }) {
		return nil, fmt.Errorf("the worker claims the outputs %v of %d", result.Written, len(req.Outputs))
	}
	return &result, err
}

func orAbsent(f *input.File) input.File {
	if f == nil {
		return input.File{}
	}
	return *f
}

func work(job worker.Job[Request, Progress]) (Result, error) {
	req := job.Request
	if req.Threads > 0 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(min(req.Threads, runtime.GOMAXPROCS(0))))
	}
	files := Files{Strata: make([]*input.File, len(req.Strata)), Outputs: make([]*input.File, len(req.Outputs))}
	for i, place := range files.places() {
		if job.Files[i].Handle != nil {
			*place = &job.Files[i]
		}
	}
	return compareFiles(context.Background(), req, files, job.Report)
}

func compareFiles(ctx context.Context, req Request, files Files, report func(Progress)) (result Result, err error) {
	req.Tables.Started, req.Tables.TruthName, req.Tables.QueryName = time.Now(), files.Truth.Name, files.Query.Name
	in, err := readInputs(ctx, req, files)
	if err != nil {
		return result, err
	}
	defer in.reference.Close()
	var sink comparison.Sink
	var opened outputs
	if len(req.Outputs) > 0 {
		opened = outputs{names: req.Outputs, files: files.Outputs}
		sink = opened.open
	}
	result, err = in.compare(ctx, req.Tables, sink, report)
	if damage := in.reference.Err(); damage != nil {
		return Result{}, damage
	}
	result.Written = slices.Sorted(slices.Values(opened.written))
	return result, err
}
