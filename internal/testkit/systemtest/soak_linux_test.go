package systemtest

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/truthscore/truthscore/client"
	"github.com/truthscore/truthscore/internal/files/digest"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

const (
	soakClients = 16
	soakWorkers = 2
	// A long batch has batchQueries, which name batchFiles in turn.
	batchQueries, batchFiles = 300, 10 * tinyKinds
	soakTable                = "true,taxID_a,taxID_b\n562,562,562\n562,0,561\n9606,9606,0\n9606,562,9606\n"
)

// These tell how many calls lie between two events of a kind.
const (
	batchEvery      = 100
	damageEvery     = 25
	workerKillEvery = 100
	serverKillEvery = 1000
)

// soak is a stream of mixed calls to three servers that are being harmed meanwhile.
// A job is one callset or table.
type soak struct {
	*tinyRound
	replicas    *replicas
	tablePath   string
	wantOfTable []*pb.ScoreAnnotationsResponse

	calls                                         atomic.Int64
	callsets, tables, batches, refused, cancelled atomic.Int64
	damaged, workerKills, serverKills             int
}

// TestSoak is short unless TRUTHSCORE_TEST_SOAK_JOBS says otherwise.
func TestSoak(t *testing.T) {
	jobs := must(strconv.ParseInt(cmp.Or(os.Getenv("TRUTHSCORE_TEST_SOAK_JOBS"), "1000"), 10, 64))
	s := &soak{tinyRound: newTinyRound(t)}
	// The queues and the disks are small enough to overflow all the time.
	s.replicas = serveReplicas(t, []*machine{newMachine(t).withDisk("2m"), newMachine(t).withDisk("2m"), newMachine(t).withDisk("2m")},
		fmt.Sprint("--jobs=", soakWorkers), "--queue=4")
	survivor := s.replicas.all()[0] // It is never killed, so that growth would show.
	c := connect(t, survivor.address)
	s.tablePath = s.write("table.csv", []byte(soakTable))
	s.wantOfTable = must(s.scoreTable(c))
	_ = c.Close()
	goroutines, descriptors := survivor.holdings()

	var memory []int
	start := time.Now()
	for part := range int64(5) {
		s.runUntil(jobs * (part + 1) / 5)
		memory = append(memory, survivor.mebibytes("RssAnon"))
	}
	t.Logf("in %v: exact results for %d callsets and %d tables, with %d long batches; %d bad files refused; %d cancels",
		time.Since(start).Round(time.Second), s.callsets.Load(), s.tables.Load(), s.batches.Load(), s.refused.Load(), s.cancelled.Load())
	t.Logf("%d workers and %d servers killed; %d stored files damaged", s.workerKills, s.serverKills, s.damaged)
	for _, reason := range []string{"WORKER_DIED", "QUEUE_FULL", "STORE_FULL", "FILE_NOT_STORED"} {
		t.Logf("the surviving server answered %s %.0f times", reason, survivor.metric("truthscore_outcomes_total", reason))
	}
	t.Logf("it idles with %d goroutines and %d descriptors; its private MiB after each fifth: %v", goroutines, descriptors, memory)
	if jobs >= 20_000 && memory[4] > slices.Max(memory[:2])*5/4 {
		t.Errorf("memory grew: %v MiB", memory)
	}
	eventually(t, "the server's goroutines and descriptors are as few as before", func() bool {
		g, d := survivor.holdings()
		return g <= goroutines && d <= descriptors
	})
	for _, server := range s.replicas.all() {
		server.checkNothingIsLeft()
	}
}

// holdings waits until the server is idle, and counts what it holds apart from its
// workers, of which each takes a goroutine and two descriptors.
func (s *service) holdings() (goroutines, descriptors int) {
	eventually(s.t, "the server is idle", func() bool {
		before := [2]int{goroutines, descriptors}
		time.Sleep(50 * time.Millisecond)
		workers := len(s.workers())
		descriptors, goroutines = s.descriptors()-2*workers, int(s.metric("go_goroutine_count", ""))-workers
		return before == [2]int{goroutines, descriptors} && s.metric("truthscore_jobs_running", "") == 0
	})
	return goroutines, descriptors
}

func (s *service) checkNothingIsLeft() {
	s.holdings()
	if internal := s.metric("truthscore_outcomes_total", "INTERNAL"); internal > 0 {
		s.t.Errorf("%v internal errors", internal)
	}
	if left := slices.Concat(must(os.ReadDir(s.machine.temp)), must(os.ReadDir(s.storePath("partial")))); len(left) > 0 {
		s.t.Errorf("temporary files are left: %v", left)
	}
	files, sketches := must(os.ReadDir(s.storePath("sha256"))), must(os.ReadDir(s.storePath("sketches")))
	if len(sketches) > len(files)+len(files)/4+5 {
		s.t.Errorf("%d files have %d sketches", len(files), len(sketches))
	}
	workers := s.workers()
	s.stop()
	if len(workers) > soakWorkers+1 || slices.ContainsFunc(workers, alive) {
		s.t.Errorf("processes are left: %v", workers)
	}
}

func (s *soak) scoreTable(c *client.Client) (events []*pb.ScoreAnnotationsResponse, err error) {
	req := &pb.ScoreAnnotationsRequest{Inputs: []*pb.File{client.File(s.tablePath)}, Rank: "none"}
	err = c.ScoreAnnotations(s.t.Context(), req, func(event *pb.ScoreAnnotationsResponse) error {
		if event.GetProgress() == nil {
			events = append(events, event)
		}
		return nil
	})
	return events, err
}

// runUntil has all the clients work until that many jobs have had their result. They
// repeat nothing, so only the client's own retries can save a job.
func (s *soak) runUntil(jobs int64) {
	begun := make(chan int, soakClients)
	var clients sync.WaitGroup
	for id := range soakClients {
		clients.Go(func() {
			c := s.replicas.connect()
			defer c.Close()
			for s.callsets.Load()+s.tables.Load() < jobs && !s.t.Failed() {
				call := int(s.calls.Add(1))
				begun <- call
				if err := s.call(c, id, call); err != nil {
					s.t.Errorf("call %d: %v", call, err)
				}
			}
		})
	}
	go func() {
		clients.Wait()
		close(begun)
	}()
	for call := range begun {
		s.harm(call)
	}
}

// call makes one call, whose callsets no server has seen.
func (s *soak) call(c *client.Client, clientID, call int) error {
	ctx, random := s.t.Context(), rand.New(rand.NewPCG(uint64(call), 1))
	write := func(number int) string {
		return s.write(fmt.Sprint("client", clientID, "-", number-call), s.callset(number, fmt.Sprint("in call ", call)))
	}
	if call%batchEvery == 20 {
		var paths []string
		for i := range batchFiles {
			paths = append(paths, write(call+i))
		}
		s.batches.Add(1)
		defer s.callsets.Add(batchQueries)
		return s.score(ctx, c, call, slices.Repeat(paths, batchQueries/batchFiles)...)
	}
	switch kind := random.IntN(100); {
	case kind == 0:
		ctx, cancel := context.WithTimeout(ctx, time.Duration(random.IntN(30_000))*time.Microsecond)
		defer cancel()
		// If its deadline has not ended the call by then, its first event does.
		_ = c.ScoreVCF(ctx, s.request(write(call), write(call+1)), func(*pb.ScoreVCFResponse) error { return context.Canceled })
		s.cancelled.Add(1)
		return nil
	case kind <= 5:
		bad := s.write(fmt.Sprint("bad", clientID), [][]byte{[]byte("<html>502</html>"), append(s.callset(call, ""), "chr20\tx\n"...)}[kind%2])
		return s.checkBadBesideGood(c, call, bad, write(call))
	case kind <= 45:
		return s.checkTable(c)
	default:
		defer s.callsets.Add(1)
		return s.score(ctx, c, call, write(call))
	}
}

func (s *soak) checkBadBesideGood(c *client.Client, number int, bad, good string) error {
	results, err := c.Results(s.t.Context(), s.request(bad, good))
	if err != nil {
		return err
	}
	if len(results) != 2 || results[0].GetNoScore().GetReason() != "MALFORMED_FILE" || !proto.Equal(results[1], s.want[number%tinyKinds]) {
		return fmt.Errorf("got %v", results)
	}
	s.refused.Add(1)
	s.callsets.Add(1)
	return nil
}

func (s *soak) checkTable(c *client.Client) error {
	events, err := s.scoreTable(c)
	if err != nil {
		return err
	}
	if !slices.EqualFunc(events, s.wantOfTable, func(a, b *pb.ScoreAnnotationsResponse) bool { return proto.Equal(a, b) }) {
		return fmt.Errorf("got %v", events)
	}
	s.tables.Add(1)
	return nil
}

// harm does what is due when the call of the given number begins.
func (s *soak) harm(call int) {
	random := rand.New(rand.NewPCG(uint64(call), 2))
	server := s.replicas.all()[random.IntN(3)]
	switch {
	case call%serverKillEvery == 110:
		victim := 1 + s.serverKills%2
		s.serverKills++
		s.replicas.all()[victim].kill()
		s.replicas.replace(victim, 5+s.serverKills%100)
	case call%workerKillEvery == 30:
		if workers := server.workers(); len(workers) > 0 {
			_ = syscall.Kill(workers[random.IntN(len(workers))], syscall.SIGKILL)
			s.workerKills++
		}
	case call%damageEvery == 15:
		s.damage(server, random)
	}
}

// damage changes a stored file so that it still reads well, but would score wrongly:
// the truth, the reference, the table or any other.
func (s *soak) damage(server *service, random *rand.Rand) {
	pattern := "*"
	if original := []string{s.truth, s.reference, s.tablePath, "", ""}[random.IntN(5)]; original != "" {
		pattern = digest.OfBytes(must(os.ReadFile(original)))
	}
	paths := must(filepath.Glob(server.storePath("sha256/" + pattern)))
	if len(paths) == 0 {
		return
	}
	file, err := os.OpenFile(paths[random.IntN(len(paths))], os.O_RDWR, 0)
	if err != nil { // It has just been evicted.
		return
	}
	defer file.Close()
	content := must(io.ReadAll(file))
	if random.IntN(2) == 0 {
		_ = file.Truncate(int64(bytes.LastIndexByte(bytes.TrimSpace(content), '\n') + 1))
	} else {
		_, _ = file.WriteAt([]byte(strings.NewReplacer("1/1", "0/1", "ACG", "TTT", "562,0", "562,1").Replace(string(content))), 0)
	}
	s.damaged++
}
