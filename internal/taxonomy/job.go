package taxonomy

import (
	"context"
	"errors"
	"io"
	"runtime"
	"strings"
	"syscall"

	"github.com/truthscore/truthscore/internal/confine/worker"
	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/input"
	"github.com/truthscore/truthscore/internal/format/taxdump"
)

// maxWorkers is about as many goroutines as one reader can feed.
const maxWorkers = 8

// Little of the heap holds pointers, so collecting often costs next to nothing.
var job = worker.Define("annotations", worker.GC{Floor: 16 << 20, Percent: 25}, new(state).run)

// Run scores a request in one of the pool's workers, which keeps the taxonomy for the next.
func Run(ctx context.Context, pool *worker.Pool, r Request, files []input.File, onProgress func(Progress) error) (*Result, error) {
	if r.Ranks.NeedTaxonomy() && len(r.Taxdump) == 0 {
		return nil, fault.New(fault.NoTaxonomy, "scoring at rank %q needs a taxonomy: download https://ftp.ncbi.nlm.nih.gov/pub/taxonomy/%s "+
			"and pass it with --taxdump, or score taxids as they are with --rank none", r.Ranks, taxdump.ArchiveFile)
	}
	return job.Run(ctx, pool, worker.Call[Request, Progress]{Request: r, Files: files, Affinity: taxdumpID(r, files), OnProgress: onProgress})
}

// taxdumpID tells a request's taxonomy from any other.
func taxdumpID(r Request, files []input.File) string {
	var id strings.Builder
	for _, file := range r.Taxdump {
		id.WriteString(files[file-1].Name + "\x00" + files[file-1].ID + "\x00")
	}
	return id.String()
}

// state is what a worker keeps between jobs.
type state struct {
	dump   *Dump
	dumpID string
}

func (s *state) run(j worker.Job[Request, Progress]) (*Result, error) {
	ctx := context.Background() // A job that is no longer wanted is killed.
	r, sources := j.Request, make(Sources, len(j.Files))
	for i, f := range j.Files {
		info, err := f.Handle.Stat()
		if err != nil {
			return nil, err
		}
		sources[i] = Source{f.Name, f.Handle, info.Size()}
	}
	settings := Settings{Workers: min(runtime.GOMAXPROCS(0), maxWorkers), Report: j.Report}
	if r.Combined != 0 {
		settings.Combined = io.NewOffsetWriter(j.Files[r.Combined-1].Handle, 0)
	}
	if len(r.Taxdump) > 0 {
		settings.LoadDump = func() (dump *Dump, err error) {
			// Names are half of the work and most of the memory, so they are read only once a job wants them.
			if id := taxdumpID(r, j.Files); s.dump == nil || s.dumpID != id || !r.ScoresOnly && s.dump.Names == nil {
				s.dump, s.dumpID = nil, id // Its memory is free for the next.
				s.dump, err = readDump(ctx, sources, r.Taxdump, !r.ScoresOnly, settings.Workers)
			}
			return s.dump, err
		}
	}
	result, err := Score(ctx, r, sources, settings)
	if errors.Is(err, syscall.ENOSPC) {
		return nil, fault.New(fault.StoreFull, "the server's temporary folder has no room for the combined table; free some, or point TMPDIR elsewhere")
	}
	return result, err
}
