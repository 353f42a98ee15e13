package client

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/truthscore/truthscore/internal/fault"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

const (
	firstDelay   = 50 * time.Millisecond
	longestDelay = 2 * time.Second
	// maxUploads ends a call whose files evict one another from a small store.
	maxUploads = 4
)

// Reason returns the stable reason of a failed call, such as "MALFORMED_FILE",
// or "" if the error did not come from the service.
func Reason(err error) string { return detail[*errdetails.ErrorInfo](err).GetReason() }

func detail[T any](err error) (found T) {
	for _, d := range status.Convert(err).Details() {
		if found, ok := d.(T); ok {
			return found
		}
	}
	return found
}

// finalError marks an error after which a call must not be repeated.
type finalError struct{ error }

// retry runs attempt until it succeeds or fails for good. Each attempt gets the
// next server, and keeps to it, so that its uploads are where its request goes.
func (c *Client) retry(ctx context.Context, attempt func(context.Context, pb.ScoringServiceClient) error) error {
	if _, ok := ctx.Deadline(); !ok && !c.inProcess {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.options.Timeout)
		defer cancel()
	}
	policy := retryPolicy{servers: len(c.conns), patience: c.options.RetryFor, delay: firstDelay}
	for turn := c.turn.Add(1); ; turn++ {
		err := attempt(ctx, pb.NewScoringServiceClient(c.conns[turn%uint32(len(c.conns))]))
		if final, ok := errors.AsType[finalError](err); ok {
			return final.error
		}
		if err == nil || c.inProcess {
			return err
		}
		wait, ok := policy.next(err, time.Now())
		if !ok {
			return err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return err
		}
	}
}

// retryPolicy decides whether and when one call is tried again.
type retryPolicy struct {
	servers  int
	patience time.Duration

	delay       time.Duration
	failures    int
	uploads     int
	outageSince time.Time
}

func (p *retryPolicy) next(err error, now time.Time) (wait time.Duration, ok bool) {
	hint := detail[*errdetails.RetryInfo](err)
	switch {
	case Reason(err) == string(fault.FileNotStored):
		p.uploads++
		return 0, p.uploads < maxUploads
	case hint != nil:
		// A busy server is making progress, so only the deadline ends the wait.
		p.outageSince = time.Time{}
	case status.Code(err) != codes.Unavailable:
		return 0, false
	case p.outageSince.IsZero():
		p.outageSince = now
	case now.Sub(p.outageSince) >= p.patience && p.failures >= p.servers:
		return 0, false
	}
	if p.failures++; p.failures%p.servers != 0 {
		return 0, true // another server has yet to be tried
	}
	wait = max(p.delay, hint.GetRetryDelay().AsDuration())
	p.delay = min(2*p.delay, longestDelay)
	// Jitter keeps the clients that failed together from returning together.
	return wait + rand.N(wait/2), true
}
