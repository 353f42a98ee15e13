// Command bench times a truthscore binary on seeded workloads, through the command
// line, gRPC and Python, beside whichever peers it is pointed at. It prints a table.
//
//	make bench BENCH='--happy /opt/hap.py/bin/hap.py --rtg /opt/rtg/rtg --only round'
package main

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

// bench is the settings of a run, and what its workloads share.
type bench struct {
	Binary string        `default:"./truthscore" type:"existingfile" help:"The binary to time. Python finds it only under the name truthscore."`
	Dir    string        `default:".build/bench" type:"path" help:"Where inputs are generated and kept. All of them take 25 GB."`
	Seed   uint64        `default:"1" help:"The seed of the generated inputs."`
	Only   string        `placeholder:"REGEXP" help:"Run only the workloads whose names match."`
	Runs   int           `default:"3" help:"Runs to take the median of. Commands under a second get three times as many."`
	Once   time.Duration `default:"8s" help:"Run a command only once if it takes longer than this."`

	Rounds    string `default:"../shared/conformance/vcf/rounds" type:"path" help:"The public rounds, for the workloads on real data."`
	Python    string `placeholder:"PATH" help:"A Python that has grpcio and protobuf."`
	Happy     string `placeholder:"PATH" help:"hap.py. It needs --rtg."`
	RTG       string `name:"rtg" placeholder:"PATH" help:"RTG Tools' rtg."`
	TablePeer string `name:"peer-python" default:"python3" placeholder:"PATH" help:"A Python that has Polars and DuckDB, for the annotation rows' peer."`

	// peers holds what was measured of each peer on each input, for the rows that share it.
	peers map[string]*peer
}

// workload is one row of the table. It gives nil if what it needs is not there.
type workload struct {
	name string
	run  func() (*row, error)
}

type row struct {
	ours measurement
	peer *peer
}

type peer struct {
	name string
	measurement
}

func main() {
	b := &bench{peers: map[string]*peer{}}
	kong.Parse(b).FatalIfErrorf(b.run())
}

func (b *bench) run() error {
	only, err := regexp.Compile(b.Only)
	if err != nil {
		return err
	}
	fmt.Println("| Workload | Time | Memory | Peer | Its time | Its memory | Ratio |\n|---|--:|--:|---|--:|--:|--:|")
	workloads := slices.Concat(
		b.callsetWorkloads(), b.formatWorkloads(), b.tuningWorkloads(), b.sweepWorkloads(),
		b.compareWorkloads(), b.xcmpWorkloads(), b.crowdedWorkloads(), b.tableWorkloads(), b.pythonWorkloads(),
	)
	for _, w := range workloads {
		if !only.MatchString(w.name) {
			continue
		}
		switch r, err := w.run(); {
		case err != nil:
			return fmt.Errorf("%s: %w", w.name, err)
		case r == nil:
			fmt.Fprintf(os.Stderr, "skipped %s: see --help for what it needs\n", w.name)
		case r.peer == nil:
			fmt.Printf("| %s | %v | | | | |\n", w.name, r.ours)
		default:
			fmt.Printf("| %s | %v | %s | %v | %sx |\n", w.name, r.ours, r.peer.name, r.peer.measurement, rounded(float64(r.peer.wall)/float64(r.ours.wall)))
		}
	}
	return nil
}

// timePeer measures a peer's command, once in a run of the benchmark.
func (b *bench) timePeer(name string, command ...string) (*peer, error) {
	key := fmt.Sprint(command)
	if b.peers[key] == nil {
		m, err := b.timeCommand(command...)
		if err != nil {
			return nil, err
		}
		b.peers[key] = &peer{name, m}
	}
	return b.peers[key], nil
}

// generated returns a folder of inputs, which generate fills unless an earlier run did.
func (b *bench) generated(name string, generate func(dir string) error) (string, error) {
	dir := fmt.Sprintf("%s/%s-%d", b.Dir, name, b.Seed)
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	if err := errors.Join(os.RemoveAll(dir+".part"), os.MkdirAll(dir+".part", 0o777), generate(dir+".part")); err != nil {
		return "", err
	}
	syscall.Sync()
	time.Sleep(3 * time.Second) // a worker keeps nothing of a file whose timestamp is too fresh to trust
	return dir, os.Rename(dir+".part", dir)
}
