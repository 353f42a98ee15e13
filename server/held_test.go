package server

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/truthscore/truthscore/demo"
	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/input"
	"github.com/truthscore/truthscore/internal/variant/engine"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// meddlingEngine calls meddle once, before it compares the query of the given name.
type meddlingEngine struct {
	engine.Engine
	before string
	meddle func()
	done   *atomic.Bool
}

func (e meddlingEngine) Compare(ctx context.Context, r engine.Round, query *input.File, wants engine.Wants) (*engine.Outcome, error) {
	if query.Name == e.before && !e.done.Swap(true) {
		e.meddle()
	}
	return e.Engine.Compare(ctx, r, query, wants)
}

// meddledBatch is ten copies of a callset, called "0" to "9", on a server that calls
// meddle when it comes to "5".
type meddledBatch struct {
	*testServer
	req  *pb.ScoreVCFRequest
	want float64
}

func newMeddledBatch(t *testing.T, cfg Config, meddle func()) meddledBatch {
	t.Helper()
	cfg.Limits.Jobs = 1
	b := meddledBatch{testServer: start(t, cfg), req: demo.Round()}
	b.req.ScoringVersion = pb.ScoringVersion_SCORING_VERSION_V2
	b.want = must(b.client.Results(t.Context(), b.req))[0].GetScore()
	callset := b.req.GetQueries()[0].GetVcf().GetSource()
	b.req.Queries = nil
	for name := range strings.SplitSeq("0123456789", "") {
		b.req.Queries = append(b.req.Queries, &pb.Query{Vcf: &pb.File{Name: name, Source: callset}})
	}
	b.cfg.Engine = meddlingEngine{b.cfg.Engine, "5", meddle, new(atomic.Bool)}
	return b
}

// send makes the call as a stock client does, checks every score, and returns how
// many there were and why the others were withheld.
func (b meddledBatch) send(t *testing.T) (scores int, withheld []string, _ error) {
	t.Helper()
	stream := must(b.rpc.ScoreVCF(t.Context(), b.req))
	for {
		event, err := stream.Recv()
		switch result := event.GetResult(); {
		case errors.Is(err, io.EOF):
			return scores, withheld, nil
		case err != nil:
			return scores, withheld, err
		case result == nil:
		case result.GetNoScore() != nil:
			withheld = append(withheld, result.GetNoScore().GetReason())
		case result.GetScore() != b.want:
			t.Errorf("query %d scored %v, not %v", event.GetQueryIndex(), result.GetScore(), b.want)
		default:
			scores++
		}
	}
}

func writeFile(path string, content []byte) {
	if err := os.WriteFile(path, content, 0o600); err != nil {
		panic(err)
	}
}

func TestOneCallUsesOneTruthOrFails(t *testing.T) {
	root := t.TempDir()
	path, other := filepath.Join(root, "truth"), demo.Round().GetQueries()[1].GetVcf().GetContent()
	for name, test := range map[string]struct {
		meddle func()
		want   fault.Reason
	}{
		"overwritten": {func() { writeFile(path, other) }, fault.FileChanged},
		"cut short":   {func() { _ = os.Truncate(path, 100) }, fault.FileChanged},
		"replaced":    {func() { writeFile(path+".new", other); _ = os.Rename(path+".new", path) }, ""},
		"deleted":     {func() { _ = os.Remove(path) }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			b := newMeddledBatch(t, Config{DataRoots: []string{root}}, test.meddle)
			writeFile(path, b.req.GetTruth().GetContent())
			b.req.Truth = byPath("truth")
			scores, withheld, err := b.send(t)
			wantReason(t, err, test.want)
			if len(withheld) > 0 || (scores == 10) != (test.want == "") {
				t.Errorf("got %d scores, and %v", scores, withheld)
			}
		})
	}
}

func TestAQueryThatChangesCostsOnlyItsOwnScore(t *testing.T) {
	root := t.TempDir()
	path := filepath.Join(root, "5")
	b := newMeddledBatch(t, Config{DataRoots: []string{root}}, func() { writeFile(path, demo.Round().GetQueries()[1].GetVcf().GetContent()) })
	writeFile(path, b.req.GetQueries()[5].GetVcf().GetContent())
	b.req.Queries[5].Vcf = byPath("5")
	if scores, withheld, err := b.send(t); err != nil || scores != 9 || withheld[0] != string(fault.FileChanged) {
		t.Errorf("got %d scores, %v and %v", scores, withheld, err)
	}
}

func TestAnUploadDamagedDuringACallIsAskedForAgain(t *testing.T) {
	for _, role := range []string{"truth", "query"} {
		t.Run(role, func(t *testing.T) {
			state, sum := t.TempDir(), ""
			b := newMeddledBatch(t, Config{StateDir: state}, func() {
				writeFile(filepath.Join(state, "files/v1/sha256", sum), demo.Round().GetQueries()[1].GetVcf().GetContent())
			})
			file := map[string]*pb.File{"truth": b.req.GetTruth(), "query": b.req.GetQueries()[5].GetVcf()}[role]
			content := string(file.GetContent())
			sum = must(b.upload(t.Context(), content))
			file.Source = &pb.File_Sha256{Sha256: sum}
			_, _, err := b.send(t)
			wantReason(t, err, fault.FileNotStored)
			must(b.upload(t.Context(), content))
			if scores, _, err := b.send(t); scores != 10 {
				t.Errorf("after a new upload, got %d scores and %v", scores, err)
			}
		})
	}
}

func TestAWriteThroughAMappingIsSeen(t *testing.T) {
	root := t.TempDir()
	writeFile(filepath.Join(root, "truth"), []byte("before"))
	file := must(os.OpenFile(filepath.Join(root, "truth"), os.O_RDWR, 0))
	defer file.Close()
	mapped := must(syscall.Mmap(int(file.Fd()), 0, 6, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED))
	defer func() { _ = syscall.Munmap(mapped) }()
	mapped[0] = 'B' // Only the first write to a page moves the file's times.

	in := must(start(t, Config{DataRoots: []string{root}}).admit(t.Context()))
	defer in.release()
	first := must(in.open(t.Context(), "truth", byPath("truth")))
	wantReason(t, in.run(t.Context(), func(context.Context) error { mapped[1] = 'E'; return nil }), fault.FileChanged)
	if second := must(in.open(t.Context(), "truth", byPath("truth"))); second.ID == first.ID {
		t.Error("a worker would take the new content for the old")
	}
}

func TestScratchFilesComeBackInChunks(t *testing.T) {
	in := start(t, Config{}).newInputs()
	defer in.release()
	for size, want := range map[int]int{0: 1, chunkBytes: 1, chunkBytes + 1: 2} {
		file, content := must(in.scratch("output")), bytes.Repeat([]byte("ACGTN"), size)[:size]
		must(file.Handle.Write(content))
		var chunks [][]byte
		err := sendChunks(file, func(chunk []byte) error { chunks = append(chunks, chunk); return nil })
		if err != nil || len(chunks) != want || !bytes.Equal(bytes.Join(chunks, nil), content) {
			t.Errorf("%d bytes came in %d chunks, or changed (%v)", size, len(chunks), err)
		}
	}
}

func TestACallWaitsForOthersToCloseTheirFiles(t *testing.T) {
	s := start(t, Config{})
	s.files.limit = 5 // The demo's round has three files, and its queries are two more.
	other := s.newInputs()
	must(other.scratch("held"))
	b := meddledBatch{testServer: s, req: demo.Round()}
	_, _, err := b.send(t)
	wantReason(t, err, fault.QueueFull)
	other.release()
	s.files.limit = 1
	if results, err := s.client.Results(t.Context(), b.req); err != nil || results[1].GetScore() == 0 {
		t.Errorf("alone, the call got %v and %v", results, err)
	}
}
