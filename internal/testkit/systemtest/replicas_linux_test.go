package systemtest

import (
	"context"
	"fmt"
	"net"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/truthscore/truthscore/client"
)

// replicas are servers behind one name, each at a loopback address of its own. They
// share no state, which is the worst that a network volume can do.
type replicas struct {
	t     *testing.T
	port  string
	flags []string

	mu      sync.Mutex
	servers []*service
}

func serveReplicas(t *testing.T, machines []*machine, flags ...string) *replicas {
	t.Helper()
	r := &replicas{t: t, port: "0", flags: flags}
	for i, m := range machines {
		r.servers = append(r.servers, r.start(m, i+2)) // Nobody else picks ports beyond 127.0.0.1.
		_, r.port, _ = net.SplitHostPort(r.servers[0].address)
	}
	return r
}

func (r *replicas) start(m *machine, host int) *service {
	return m.serve(append([]string{fmt.Sprintf("--listen=127.0.0.%d:%s", host, r.port)}, r.flags...)...)
}

func (r *replicas) all() []*service {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.servers)
}

// replace starts a server at 127.0.0.host, and has the name lead there instead of to server i.
func (r *replicas) replace(i, host int) {
	s := r.start(r.all()[i].machine, host)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.servers[i] = s
}

// connect returns a client that knows the servers by their name, and has its default patience.
func (r *replicas) connect() *client.Client {
	lookUp := func(context.Context, string) (hosts []string, _ error) {
		for _, s := range r.all() {
			host, _, _ := net.SplitHostPort(s.address)
			hosts = append(hosts, host)
		}
		return hosts, nil
	}
	c := must(client.New([]string{"replicas.test:" + r.port}, client.Options{Plaintext: true, LookupHost: lookUp}))
	r.t.Cleanup(func() { _ = c.Close() })
	return c
}

func TestReplicasWithSeparateStoresShareASequentialClient(t *testing.T) {
	round, r := newTinyRound(t), serveReplicas(t, []*machine{newMachine(t), newMachine(t), newMachine(t)})
	c := r.connect()
	for i := range 21 {
		round.check(t, c, i, round.write("query", round.callset(i, "")))
	}
	for i, s := range r.all() {
		if scores, lost := s.metric("truthscore_outcomes_total", "OK"), s.metric("truthscore_outcomes_total", "FILE_NOT_STORED"); scores != 7 || lost > 0 {
			t.Errorf("server %d gave %v scores, and lacked %v uploads", i, scores, lost)
		}
	}
}

func TestReplicasThatComeBackAtNewAddressesAreFound(t *testing.T) {
	round, r := newTinyRound(t), serveReplicas(t, []*machine{newMachine(t), newMachine(t), newMachine(t)})
	c, query := r.connect(), round.write("query", round.callset(0, ""))
	round.check(t, c, 0, query)
	for _, s := range r.all() {
		s.kill()
	}
	scored := make(chan error, 1)
	go func() { scored <- round.score(t.Context(), c, 0, query) }()
	time.Sleep(300 * time.Millisecond) // The client finds all of them gone.
	r.replace(1, 5)
	if err := <-scored; err != nil {
		t.Error(err)
	}
}
