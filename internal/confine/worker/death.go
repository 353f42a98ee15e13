package worker

import (
	"fmt"
	"strings"

	"github.com/truthscore/truthscore/internal/confine/sandbox"
	"github.com/truthscore/truthscore/internal/fault"
)

// signsOfNoMemory are the last words of a worker that the kernel refused memory.
var signsOfNoMemory = []string{
	"out of memory", "cannot allocate memory",
	"sigcode=1 addr=",       // The collector does not check one allocation, and faults.
	"pthread_create failed", // Under cgo.
	"failed to allocate",    // Under the race detector.
}

func (p *process) causeOfDeath(lost error) error {
	<-p.exited
	output := p.output.String()
	ending := fmt.Sprintf("exit status %d", p.status.ExitStatus())
	if p.status.Signaled() {
		ending = "signal: " + p.status.Signal().String()
	}
	cause := fmt.Errorf("worker %d: %w: %s\n%s", p.pid, lost, ending, output)
	for _, sign := range signsOfNoMemory {
		if strings.Contains(output, sign) {
			return sandbox.OutOfMemory(p.config.Memory).Because(cause)
		}
	}
	if strings.Contains(output, "panic: ") {
		return crashed(cause)
	}
	return fault.New(fault.WorkerDied, "the worker process died during the job").Because(cause)
}
