// Package worker runs jobs in a pool of warm, confined child processes.
//
// A worker is this very program, started again with an empty environment. It
// confines itself before it reads a job, and from then on has only the open files
// that jobs bring. Its replies are not trusted: they are bounded and checked. A
// worker that dies or overruns a limit costs one job and is replaced.
//
// Every program that uses a [Pool], test binaries included, calls [Main] first.
package worker

import (
	"context"
	"fmt"

	"github.com/truthscore/truthscore/internal/files/input"
)

// Kind is a kind of job, with its request, progress and result types.
//
// Values travel as CBOR: exported fields arrive as they were sent, NaN and
// strings that are not UTF-8 included. Fields of interface type do not.
type Kind[Request, Progress, Result any] struct{ name string }

// None is the request, progress or result of a kind that has no use for one.
type None struct{}

// Job is one job as its worker sees it.
type Job[Request, Progress any] struct {
	Request Request
	// Files are those of the [Call], in order. They are closed when the job ends,
	// but what was mapped from them stays valid.
	Files []input.File
	// Report sends progress to the caller. Any goroutine may call it until the job ends.
	Report func(Progress)
}

// Call is one job as its caller sees it.
type Call[Request, Progress any] struct {
	Request Request
	// Files go to the worker, open for what they are open for here. One with no
	// Handle arrives so, which lets an optional file keep its place.
	Files []input.File
	// Affinity names the state that the job leaves in its worker. An idle worker
	// whose last job of this kind had the same one is preferred.
	Affinity string
	// OnProgress, if set, is called on the caller's goroutine for each report. The
	// worker waits for a slow one, and an error ends the job.
	OnProgress func(Progress) error
}

// handler is a kind with its types erased.
type handler struct {
	gc  GC
	run func(request []byte, files []input.File, report func(any)) (any, error)
}

var handlers = map[string]handler{}

// Define declares a kind of job. Call it to initialise a package-level variable,
// so that workers know the kind too.
//
// A worker runs one job at a time, so run may keep state between jobs without
// locks: pass a method of a value that holds it. It gets no context, because a
// job that is no longer wanted is killed.
func Define[Request, Progress, Result any](
	name string, gc GC, run func(Job[Request, Progress]) (Result, error),
) Kind[Request, Progress, Result] {
	if _, taken := handlers[name]; taken {
		panic("worker: two kinds are named " + name)
	}
	handlers[name] = handler{gc, func(request []byte, files []input.File, report func(any)) (any, error) {
		job := Job[Request, Progress]{Files: files, Report: func(p Progress) { report(p) }}
		if err := decode(request, &job.Request); err != nil {
			return nil, err
		}
		return run(job)
	}}
	return Kind[Request, Progress, Result]{name}
}

// Run waits for a free worker, runs the job there and returns its result.
//
// A *fault.Error from the job arrives as it was. Failures around the job are
// TimedOut, OutOfMemory, WorkerDied, LimitExceeded for too large a result,
// Internal for a panic, and the context's own error once that has ended.
func (k Kind[Request, Progress, Result]) Run(ctx context.Context, pool *Pool, call Call[Request, Progress]) (Result, error) {
	var result, none Result
	request, err := encode(call.Request)
	if err != nil {
		return none, fmt.Errorf("%s job: %w", k.name, err)
	}
	err = pool.run(ctx, task{
		kind: k.name, affinity: call.Affinity, request: request, files: call.Files,
		onProgress: func(body []byte) error {
			if call.OnProgress == nil {
				return nil
			}
			var progress Progress
			if err := decode(body, &progress); err != nil {
				return err
			}
			return call.OnProgress(progress)
		},
		onResult: func(body []byte) error { return decode(body, &result) },
	})
	if err != nil {
		return none, err
	}
	return result, nil
}
