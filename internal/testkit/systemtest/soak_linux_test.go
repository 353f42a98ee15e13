package systemtest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/truthscore/truthscore/client"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

const (
	soakClients = 32
	soakWorkers = 2
	// killEvery is how many jobs end between two kills of a worker.
	killEvery = 20
	soakTable = "true,taxID_a,taxID_b\n562,562,562\n562,0,561\n9606,9606,0\n9606,562,9606\n"
)

// soak is a stream of mixed jobs, and what an idle server made of the good ones.
type soak struct {
	*machine
	server   *service
	callsets [][]byte
	want     []*pb.Result
	table    []*pb.ScoreAnnotationsResponse

	started, scored, refused, cancelled, died atomic.Int64
}

// TestSoak is short unless TRUTHSCORE_TEST_SOAK_JOBS says otherwise.
func TestSoak(t *testing.T) {
	jobs := must(strconv.ParseInt(cmp.Or(os.Getenv("TRUTHSCORE_TEST_SOAK_JOBS"), "320"), 10, 64))
	s := &soak{machine: newMachine(t), callsets: thinnedCallsets(4)}
	// The queue and the store are small enough to overflow all the time.
	s.server = s.serve(fmt.Sprint("--jobs=", soakWorkers), "--queue=16", "--store-quota=16MiB")
	s.learnAnswers()
	goroutines, descriptors := s.settle()

	var memory []int
	start := time.Now()
	for part := range int64(5) {
		s.runUntil(jobs * (part + 1) / 5)
		memory = append(memory, s.server.mebibytes("VmRSS"))
	}
	for s.died.Load() == 0 && !t.Failed() { // by chance, every kill met an idle worker
		jobs += 2 * soakClients
		s.runUntil(jobs)
	}
	t.Logf("%d jobs in %v: %d exact results, %d bad files refused, %d cancels, %d retries after a killed worker, %.0f full queues",
		jobs, time.Since(start).Round(time.Second), s.scored.Load(), s.refused.Load(), s.cancelled.Load(), s.died.Load(),
		s.server.metric("truthscore_outcomes_total", "QUEUE_FULL"))

	eventually(t, "the server's goroutines and descriptors are as few as before", func() bool {
		g, d := s.settle()
		return g <= goroutines && d <= descriptors
	})
	t.Logf("idle: %d goroutines and %d descriptors; resident MiB after each fifth: %v", goroutines, descriptors, memory)
	if jobs >= 5000 && memory[4] > memory[0]*5/4 {
		t.Errorf("memory grew: %v MiB", memory)
	}
	if internal := s.server.metric("truthscore_outcomes_total", "INTERNAL"); internal > 0 {
		t.Errorf("%v internal errors", internal)
	}
	if left := slices.Concat(must(os.ReadDir(s.temp)), s.stored("partial")); len(left) > 0 {
		t.Errorf("temporary files are left: %v", left)
	}
	workers := s.server.workers()
	s.server.stop()
	if len(workers) > soakWorkers || slices.ContainsFunc(workers, alive) {
		t.Errorf("processes are left: %v", workers)
	}
}

// settle waits until the server is idle, and counts what it holds.
func (s *soak) settle() (goroutines, descriptors int) {
	eventually(s.t, "the server is idle", func() bool {
		before := [2]int{goroutines, descriptors}
		time.Sleep(50 * time.Millisecond)
		descriptors = s.server.descriptors()
		goroutines = int(s.server.metric("go_goroutine_count", ""))
		return before == [2]int{goroutines, descriptors} && s.server.metric("truthscore_jobs_running", "") == 0
	})
	return goroutines, descriptors
}

func (s *soak) learnAnswers() {
	c := connect(s.t, s.server.address)
	defer c.Close()
	var paths []string
	for i, callset := range s.callsets {
		paths = append(paths, s.write(fmt.Sprint("callset", i), callset))
	}
	s.want = must(c.Results(s.t.Context(), soakRequest(paths...)))
	s.table = must(scoreTable(s.t.Context(), c))
	for i, result := range s.want {
		if result.GetScore() == 0 || i > 0 && result.GetScore() == s.want[i-1].GetScore() {
			s.t.Fatalf("the callsets need scores of their own, but one has %v", result)
		}
	}
}

func soakRequest(paths ...string) *pb.ScoreVCFRequest {
	req := demoRequest(paths...)
	req.RoundId, req.ScoringVersion = "soak", pb.ScoringVersion_SCORING_VERSION_V2
	for _, query := range req.GetQueries() {
		query.Label = ""
	}
	return req
}

func scoreTable(ctx context.Context, c *client.Client) (events []*pb.ScoreAnnotationsResponse, err error) {
	err = c.ScoreAnnotations(ctx, &pb.ScoreAnnotationsRequest{Table: soakTable, Rank: "none"}, func(event *pb.ScoreAnnotationsResponse) error {
		if event.GetProgress() == nil {
			events = append(events, event)
		}
		return nil
	})
	return events, err
}

// runUntil has all the clients work until that many jobs have been done.
func (s *soak) runUntil(jobs int64) {
	var clients sync.WaitGroup
	for id := range soakClients {
		clients.Go(func() {
			c := connect(s.t, s.server.address)
			defer c.Close()
			for job := s.started.Add(1); job <= jobs && !s.t.Failed(); job = s.started.Add(1) {
				if err := s.do(c, id, job); err != nil {
					s.t.Errorf("job %d: %v", job, err)
				}
			}
		})
	}
	clients.Wait()
	s.started.Store(jobs)
}

func (s *soak) do(c *client.Client, clientID int, job int64) error {
	random := rand.New(rand.NewPCG(uint64(job), 1))
	if job%killEvery == 0 {
		defer s.killAWorker(random)
	}
	// A header line of its own makes each callset a new upload.
	which := random.IntN(len(s.callsets))
	callset := bytes.Replace(s.callsets[which], []byte("#CHROM"), fmt.Appendf(nil, "##job=%d\n#CHROM", job), 1)
	good := s.write(fmt.Sprint("good", clientID), callset)

	switch kind := random.IntN(10); kind {
	case 0:
		ctx, cancel := context.WithCancel(s.t.Context())
		defer time.AfterFunc(time.Duration(random.IntN(30_000))*time.Microsecond, cancel).Stop()
		// If the timer has not ended the call by then, its first event does.
		_ = c.ScoreVCF(ctx, soakRequest(good, good), func(*pb.ScoreVCFResponse) error { return context.Canceled })
		s.cancelled.Add(1)
		return nil
	case 1:
		return s.persist(func() error { return s.checkTable(c) })
	case 2, 3:
		bad := s.write(fmt.Sprint("bad", clientID), [][]byte{[]byte("<html>502</html>"), append(callset, "chr20\tx\n"...)}[kind-2])
		return s.persist(func() error { return s.checkBatch(c, which, bad, good) })
	default:
		return s.persist(func() error { return s.checkBatch(c, which, good) })
	}
}

func (s *soak) killAWorker(random *rand.Rand) {
	if workers := s.server.workers(); len(workers) > 0 {
		_ = syscall.Kill(workers[random.IntN(len(workers))], syscall.SIGKILL)
	}
}

var errWorkerDied = errors.New("a worker died")

// persist repeats a job that lost its worker, as a validator would.
func (s *soak) persist(job func() error) error {
	for {
		if err := job(); client.Reason(err) != "WORKER_DIED" && !errors.Is(err, errWorkerDied) {
			return err
		}
		s.died.Add(1)
	}
}

// checkBatch scores some bad files followed by a good one.
func (s *soak) checkBatch(c *client.Client, which int, paths ...string) error {
	results, err := c.Results(s.t.Context(), soakRequest(paths...))
	if err != nil {
		return err
	}
	if slices.ContainsFunc(results, func(r *pb.Result) bool { return r.GetNoScore().GetReason() == "WORKER_DIED" }) {
		return errWorkerDied
	}
	last := len(paths) - 1
	if len(results) != len(paths) || !proto.Equal(results[last], s.want[which]) ||
		last > 0 && results[0].GetNoScore().GetReason() != "MALFORMED_FILE" {
		return fmt.Errorf("got %v", results)
	}
	s.scored.Add(1)
	s.refused.Add(int64(last))
	return nil
}

func (s *soak) checkTable(c *client.Client) error {
	events, err := scoreTable(s.t.Context(), c)
	if err != nil {
		return err
	}
	if !slices.EqualFunc(events, s.table, func(a, b *pb.ScoreAnnotationsResponse) bool { return proto.Equal(a, b) }) {
		return fmt.Errorf("got %v", events)
	}
	s.scored.Add(1)
	return nil
}
