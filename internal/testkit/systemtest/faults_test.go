package systemtest

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/protobuf/proto"

	"github.com/truthscore/truthscore/client"
	"github.com/truthscore/truthscore/demo"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

func sameResults(a, b []*pb.Result) bool {
	return slices.EqualFunc(a, b, func(a, b *pb.Result) bool { return proto.Equal(a, b) })
}

func TestTwoServersAgreeWhileOneIsKilledAndRestarted(t *testing.T) {
	// The platform changes its mind after the first fetch.
	var fetches atomic.Int32
	platform := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"scoring_version": "v%d"}`, max(3-fetches.Add(1), 1))
	}))
	defer platform.Close()
	m := newMachine(t, "PLATFORM_URL="+platform.URL)
	servers := []*service{m.serve(), m.serve()}
	c := connect(t, servers[0].address, servers[1].address)
	req := demoRequest()
	for i, callset := range thinnedCallsets(6) {
		req.Queries = append(req.Queries, &pb.Query{Vcf: client.File(m.write(fmt.Sprint(i), callset))})
	}
	req.RoundId = "shared"
	want := must(c.Results(t.Context(), req))
	if want[0].GetRound().GetVersion() != pb.ScoringVersion_SCORING_VERSION_V2 || want[0].GetScore() == 0 {
		t.Fatalf("got %v", want[0])
	}

	var (
		clients sync.WaitGroup
		done    atomic.Bool
	)
	defer clients.Wait()
	defer done.Store(true)
	for range 4 {
		clients.Go(func() {
			for !done.Load() {
				if got, err := c.Results(t.Context(), req); err != nil || !sameResults(got, want) {
					t.Errorf("got %d results and %v", len(got), err)
					return
				}
			}
		})
	}
	for turn := range 5 {
		victim := servers[turn%2]
		eventually(t, "a server is in mid-batch", func() bool {
			return t.Failed() || victim.metric("truthscore_outcomes_total", "OK") > 0 && victim.metric("truthscore_jobs_running", "") > 0
		})
		victim.kill()
		servers[turn%2] = m.serve("--listen=" + victim.address)
	}
	if fetches.Load() != 1 {
		t.Errorf("the round's version was fetched %d times", fetches.Load())
	}
}

func TestAKilledUploadIsClearedAndNeverRead(t *testing.T) {
	m := newMachine(t)
	s := m.serve()
	rpc, _ := s.stock()
	if err := must(rpc.Upload(t.Context())).Send(&pb.UploadRequest{Data: make([]byte, 1<<20)}); err != nil {
		t.Fatal(err)
	}
	eventually(t, "part of the upload is on disk", func() bool {
		partial := m.stored("partial")
		return len(partial) == 1 && must(partial[0].Info()).Size() > 0
	})
	s.kill()
	m.serve()
	if left := slices.Concat(m.stored("partial"), m.stored("sha256"), m.stored("sketches")); len(left) > 0 {
		t.Errorf("left in the store: %v", left)
	}
}

// verboseRound is a request whose answer is far more than a connection holds unread.
func verboseRound() *pb.ScoreVCFRequest {
	req := demo.Round()
	req.Queries, req.Records = slices.Repeat(req.GetQueries(), 8), pb.RecordSelection_RECORD_SELECTION_ALL
	return req
}

func TestSIGTERMDrains(t *testing.T) {
	s := newMachine(t).serve()
	rpc, conn := s.stock()
	stream := must(rpc.ScoreVCF(t.Context(), verboseRound()))
	must(stream.Recv())
	_ = s.cmd.Process.Signal(syscall.SIGTERM)
	eventually(t, "health is NOT_SERVING", func() bool {
		health := must(healthpb.NewHealthClient(conn).Check(t.Context(), &healthpb.HealthCheckRequest{}))
		return health.GetStatus() == healthpb.HealthCheckResponse_NOT_SERVING
	})
	scores := 0
	for event, err := stream.Recv(); err == nil; event, err = stream.Recv() {
		if event.GetResult().GetScore() > 0 {
			scores++
		}
	}
	if err := s.cmd.Wait(); err != nil || scores != len(verboseRound().GetQueries()) {
		t.Errorf("the server sent %d scores and ended with %v", scores, err)
	}
}

func TestClientsThatStopReadingHoldNoWorker(t *testing.T) {
	s := newMachine(t).serve("--jobs=1", "--stall-timeout=1h")
	for range 3 {
		rpc, _ := s.stock()
		must(must(rpc.ScoreVCF(t.Context(), verboseRound())).Recv())
	}
	if results, err := connect(t, s.address).Results(t.Context(), demo.Round()); err != nil || results[0].GetScore() == 0 {
		t.Errorf("the next client got %v, %v", results, err)
	}
}

func TestAClientThatStopsReadingIsEndedAsStalled(t *testing.T) {
	s := newMachine(t).serve("--stall-timeout=200ms")
	rpc, _ := s.stock()
	must(must(rpc.ScoreVCF(t.Context(), verboseRound())).Recv())
	eventually(t, "the call's line in the log has the reason", func() bool {
		return regexp.MustCompile(`finished call.*reason=STALLED`).MatchString(s.log())
	})
	if s.metric("truthscore_outcomes_total", "STALLED") != 1 {
		t.Error("the stall was not counted")
	}
}

func TestASingleCallGetsPastLongBatches(t *testing.T) {
	s := newMachine(t).serve("--jobs=2")
	c, query := connect(t, s.address), demoPath("careful.vcf.gz")
	must(c.Results(t.Context(), demoRequest(query)))
	ctx, cancel := context.WithCancel(t.Context())
	var batches sync.WaitGroup
	defer batches.Wait()
	defer cancel()
	for range 2 {
		batches.Go(func() { _, _ = c.Results(ctx, demoRequest(slices.Repeat([]string{query}, 2000)...)) })
	}
	eventually(t, "both batches run", func() bool { return s.metric("truthscore_queue_depth", "") > 1 })
	must(c.Results(t.Context(), demoRequest(query)))
	if scored := s.metric("truthscore_outcomes_total", "OK"); scored >= 2000 {
		t.Errorf("the single call came after %v callsets", scored)
	}
}

func TestAFullQueueIsRefusedAndThenWaitedOut(t *testing.T) {
	s := newMachine(t).serve("--jobs=1", "--queue=1")
	rpc, conn := s.stock()
	for range 2 {
		must(must(rpc.ScoreVCF(t.Context(), verboseRound())).Recv())
	}

	ended := make(chan error, 1)
	go func() {
		_, err := connect(t, s.address).Results(t.Context(), demo.Round())
		ended <- err
	}()
	eventually(t, "a job is refused", func() bool { return s.metric("truthscore_outcomes_total", "QUEUE_FULL") > 0 })
	_ = conn.Close()
	if err := <-ended; err != nil {
		t.Errorf("our client gave up: %v", err)
	}
}

func TestAStateFolderThatCannotBeWrittenDoesNotStopScoring(t *testing.T) {
	m := newMachine(t)
	state := "--state-dir=" + m.write("not a folder", nil)
	m.serve(state).kill()
	s := m.serve(state)
	m.serve(state).stop() // It clears up after the dead server, but not the live one.
	req := demoRequest(demoPath("careful.vcf.gz"))
	req.RoundId, req.ScoringVersion = "round", pb.ScoringVersion_SCORING_VERSION_V2
	if results, err := connect(t, s.address).Results(t.Context(), req); err != nil || results[0].GetScore() == 0 {
		t.Errorf("got %v, %v", results, err)
	}
	s.stop()
	if left := must(os.ReadDir(m.temp)); len(left) > 0 || !strings.Contains(s.log(), "level=WARN") {
		t.Errorf("no warning, or files are left: %v", left)
	}
}
