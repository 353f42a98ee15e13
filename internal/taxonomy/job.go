package taxonomy

import (
	"context"
	"runtime"
	"slices"
	"strings"

	"github.com/truthscore/truthscore/internal/confine/worker"
	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/input"
	"github.com/truthscore/truthscore/internal/format/taxdump"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
)

// maxWorkers is about as many goroutines as one reader can feed.
const maxWorkers = 8

// Request is one scoring job.
type Request struct {
	Inputs []input.File
	// Taxdump is an archive, or the loose files of a dump. It may be empty under
	// taxon.NoRank.
	Taxdump []input.File
	Rank    taxon.Rank
	// ScoresOnly leaves out the confusion counts and the names.
	ScoresOnly bool
}

// order is a Request as it travels. The first Inputs files are the inputs, and the
// rest the taxdump.
type order struct {
	Inputs     int
	Rank       taxon.Rank
	ScoresOnly bool
	TaxdumpID  string
}

// Little of the heap holds pointers, so collecting often costs next to nothing.
var job = worker.Define("annotations", worker.GC{Floor: 16 << 20, Percent: 25}, new(state).run)

// Run scores a request in one of the pool's workers, which keeps the taxonomy for
// the next.
func Run(ctx context.Context, pool *worker.Pool, r Request, onProgress func(Progress) error) (*Result, error) {
	if r.Rank != taxon.NoRank && len(r.Taxdump) == 0 {
		return nil, fault.New(fault.NoTaxonomy, "scoring at rank %q needs a taxonomy: download https://ftp.ncbi.nlm.nih.gov/pub/taxonomy/%s "+
			"and pass it with --taxdump, or score taxids as they are with --rank none", r.Rank, taxdump.ArchiveFile)
	}
	var id strings.Builder
	for _, f := range r.Taxdump {
		id.WriteString(f.Name + "\x00" + f.ID + "\x00")
	}
	return job.Run(ctx, pool, worker.Call[order, Progress]{
		Request:    order{len(r.Inputs), r.Rank, r.ScoresOnly, id.String()},
		Files:      slices.Concat(r.Inputs, r.Taxdump),
		Affinity:   id.String(),
		OnProgress: onProgress,
	})
}

// state is what a worker keeps between jobs.
type state struct {
	dump   *taxdump.Dump
	dumpID string
}

func (s *state) run(j worker.Job[order, Progress]) (*Result, error) {
	ctx := context.Background() // an unwanted job is killed
	sources, err := Sources(j.Files)
	if err != nil {
		return nil, err
	}
	settings := Settings{Rank: j.Request.Rank, ScoresOnly: j.Request.ScoresOnly, Workers: Workers(), Report: j.Report}
	if dumpFiles := sources[j.Request.Inputs:]; len(dumpFiles) > 0 {
		if err := s.load(ctx, j.Request, dumpFiles); err != nil {
			return nil, err
		}
		settings.Dump = s.dump
	}
	return Score(ctx, sources[:j.Request.Inputs], settings)
}

// load reads a dump unless the worker has it. Names are half of the work and most
// of the memory, so they are read only once a job wants them.
func (s *state) load(ctx context.Context, o order, files []Source) error {
	if s.dump != nil && s.dumpID == o.TaxdumpID && (o.ScoresOnly || s.dump.Names != nil) {
		return nil
	}
	s.dump = nil // its memory is free for the next
	dump := new(taxdump.Dump)
	if !o.ScoresOnly {
		dump.Names = new(taxdump.Names)
	}
	for _, file := range files {
		content, err := file.open()
		if err != nil {
			return err
		}
		if err := dump.Read(ctx, file.Name, content.Reader(), Workers()); err != nil {
			return err
		}
	}
	if dump.Taxonomy.Nodes() == 0 {
		return fault.New(fault.MalformedFile, "the taxdump has no %s, or an empty one", taxdump.NodesFile)
	}
	s.dump, s.dumpID = dump, o.TaxdumpID
	return nil
}

// Workers returns how many goroutines a job should read with here.
func Workers() int { return min(runtime.GOMAXPROCS(0), maxWorkers) }

// Sources returns opened files as sources.
func Sources(files []input.File) ([]Source, error) {
	sources := make([]Source, len(files))
	for i, f := range files {
		info, err := f.Handle.Stat()
		if err != nil {
			return nil, err
		}
		sources[i] = Source{f.Name, f.Handle, info.Size()}
	}
	return sources, nil
}
