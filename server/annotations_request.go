package server

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/input"
	"github.com/truthscore/truthscore/internal/files/localfile"
	"github.com/truthscore/truthscore/internal/taxonomy"
	"github.com/truthscore/truthscore/internal/taxonomy/layout"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

const (
	// maxOptionBytes bounds the rank and the column to group by.
	maxOptionBytes  = 256
	maxTaxdumpFiles = 3
)

// annotationJob is a request with its files open.
type annotationJob struct {
	taxonomy.Request
	files []input.File

	in *inputs
	// truths has the truth files by their message's bytes. A sheet repeats one on each
	// row of its sample, and the job takes two FileIDs for two truths.
	truths map[string]taxonomy.FileID
}

// newAnnotationJob checks a request, and takes from it all but the files.
func newAnnotationJob(req *pb.ScoreAnnotationsRequest) (*annotationJob, error) {
	given := slices.DeleteFunc([]int{len(req.GetInputs()), len(req.GetTable()), len(req.GetOutputs())}, func(n int) bool { return n == 0 })
	switch {
	case len(given) != 1:
		return nil, fault.New(fault.InvalidRequest, "give one of inputs, table and outputs")
	case max(len(req.GetRank()), len(req.GetBy())) > maxOptionBytes:
		return nil, fault.New(fault.InvalidRequest, "rank or by is longer than %d bytes", maxOptionBytes)
	case len(req.GetTaxdump()) > maxTaxdumpFiles:
		return nil, fault.New(fault.InvalidRequest, "taxdump is an archive, or nodes.dmp with perhaps merged.dmp and names.dmp; leave out other files")
	}
	ranks, err := taxon.ParseRanks(req.GetRank())
	if err != nil {
		return nil, fault.New(fault.InvalidRequest, "rank: %s", err)
	}
	job := &annotationJob{truths: map[string]taxonomy.FileID{}, Request: taxonomy.Request{
		Folder: req.GetFolder(), SampleFields: int(min(req.GetSampleFields(), maxNameBytes)),
		Ranks: ranks, By: strings.TrimSpace(req.GetBy()), ScoresOnly: req.GetScoresOnly(),
	}}
	for _, file := range req.GetSkippedFiles() {
		if len(file.GetName())+len(file.GetReason()) > maxNameBytes {
			return nil, fault.New(fault.InvalidRequest, "a skipped file's name is longer than %d bytes", maxNameBytes)
		}
		job.Skipped = append(job.Skipped, layout.Skipped{Name: file.GetName(), Reason: layout.SkipReason(file.GetReason())})
	}
	return job, nil
}

// openFiles opens the request's files through in.
func (j *annotationJob) openFiles(ctx context.Context, in *inputs, req *pb.ScoreAnnotationsRequest) (err error) {
	j.in = in
	named := req.GetInputs()
	if req.GetTable() != "" {
		named = []*pb.File{{Name: "table", Source: &pb.File_Content{Content: []byte(req.GetTable())}}}
	}
	if j.Named, err = j.openAll(ctx, "input", named); err != nil {
		return err
	}
	for i, output := range req.GetOutputs() {
		if err := j.openOutput(ctx, i, output); err != nil {
			return err
		}
	}
	if j.Truth, err = j.openTruth(ctx, req.GetTruth()); err != nil {
		return err
	}
	switch {
	case len(req.GetTaxdump()) > 0:
		j.Taxdump, err = j.openAll(ctx, "taxdump", req.GetTaxdump())
	case in.server.cfg.Taxdump != "" && j.mayUseTaxonomy():
		err = j.openOwnTaxdump(ctx)
	}
	return err
}

// mayUseTaxonomy is true for a rank, for names, and for outputs, which may be Centrifuge's.
func (j *annotationJob) mayUseTaxonomy() bool {
	isRaw := func(file input.File) bool { return layout.IsRaw(file.Name) }
	return j.Ranks.NeedTaxonomy() || !j.ScoresOnly || len(j.Listed) > 0 || slices.ContainsFunc(j.files, isRaw)
}

func (j *annotationJob) add(file *input.File) taxonomy.FileID {
	j.files = append(j.files, *file)
	return taxonomy.FileID(len(j.files))
}

func (j *annotationJob) open(ctx context.Context, role string, file *pb.File) (taxonomy.FileID, error) {
	opened, err := j.in.open(ctx, role, file)
	if err != nil {
		return 0, err
	}
	return j.add(opened), nil
}

func (j *annotationJob) openAll(ctx context.Context, role string, files []*pb.File) (ids []taxonomy.FileID, err error) {
	ids = make([]taxonomy.FileID, len(files))
	for i, file := range files {
		numbered := role
		if len(files) > 1 && file.GetName() == "" {
			numbered = fmt.Sprintf("%s %04d", role, i+1) // It is padded because inputs are read in order of name.
		}
		if ids[i], err = j.open(ctx, numbered, file); err != nil {
			return nil, err
		}
	}
	return ids, nil
}

func (j *annotationJob) openOutput(ctx context.Context, i int, output *pb.ClassifierOutput) (err error) {
	row := taxonomy.Listed{
		Sample: strings.TrimSpace(output.GetSample()), Annotator: strings.TrimSpace(output.GetAnnotator()),
		Format: strings.TrimSpace(output.GetFormat()), Columns: output.GetColumns(), Origin: output.GetOrigin(),
	}
	if max(len(row.Sample), len(row.Origin)) > maxNameBytes {
		return fault.New(fault.InvalidRequest, "output %d: its sample or origin is longer than %d bytes", i+1, maxNameBytes)
	}
	role := "output"
	if output.GetFile().GetName() == "" {
		role = fmt.Sprintf("output %d", i+1)
	}
	if row.File, err = j.open(ctx, role, output.GetFile()); err != nil {
		return err
	}
	row.Truth, err = j.openTruth(ctx, output.GetTruth())
	j.Listed = append(j.Listed, row)
	return err
}

func (j *annotationJob) openTruth(ctx context.Context, file *pb.File) (taxonomy.FileID, error) {
	if file == nil {
		return 0, nil
	}
	key, err := proto.MarshalOptions{Deterministic: true}.Marshal(file)
	if err == nil && j.truths[string(key)] == 0 {
		j.truths[string(key)], err = j.open(ctx, "truth", file)
	}
	return j.truths[string(key)], err
}

// openOwnTaxdump opens the server's taxonomy anew for each request, so that the operator
// can replace it. Workers read it again only if it has changed.
func (j *annotationJob) openOwnTaxdump(ctx context.Context) error {
	unreadable := fault.New(fault.NoTaxonomy, "the server cannot read its taxonomy; send one with the request")
	paths, err := layout.Taxdump(j.in.server.cfg.Taxdump)
	if err != nil {
		return unreadable.Because(err)
	}
	for _, path := range paths {
		handle, err := localfile.Open(ctx, path)
		if err != nil {
			return unreadable.Because(err)
		}
		j.Taxdump = append(j.Taxdump, j.add(j.in.addPath(filepath.Base(path), handle)))
	}
	return nil
}
