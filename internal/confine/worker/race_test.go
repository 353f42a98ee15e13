//go:build race

package worker

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
)

var racy = Define("racy", GC{}, func(Job[None, None]) (count int, _ error) {
	var counters sync.WaitGroup
	start := make(chan None)
	for range 2 {
		counters.Go(func() {
			<-start
			for range 1000 {
				count++
			}
		})
	}
	close(start)
	counters.Wait()
	return count, nil
})

func TestARaceInAWorkerFailsATestThatIgnoresItsJob(t *testing.T) {
	if os.Getenv("TRUTHSCORE_TEST_RACY") != "" {
		pool := NewPool(Config{AllowUnconfined: true})
		defer pool.Close()
		_, _ = racy.Run(t.Context(), pool, Call[None, None]{})
		return
	}
	test := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	test.Env = append(os.Environ(), "TRUTHSCORE_TEST_RACY=1")
	output, err := test.CombinedOutput()
	if err == nil || !strings.Contains(string(output), "DATA RACE") || !strings.Contains(string(output), "race_test.go") {
		t.Errorf("the test ended with %v:\n%s", err, output)
	}
}
