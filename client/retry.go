package client

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

const (
	firstDelay   = 50 * time.Millisecond
	longestDelay = 2 * time.Second
	// maxBreaks ends a call whose stream keeps breaking before its next result, as it
	// would if that job brought down every server that took it.
	maxBreaks = 10
)

// attemptsAfter bounds the attempts at one result, for the faults that usually pass
// at once but that an input could bring about every time.
var attemptsAfter = map[string]int{reasonFileNotStored: 4, reasonFileChanged: 3, reasonWorkerDied: 3}

// retry runs attempt until it succeeds or fails for good.
func (c *Client) retry(ctx context.Context, attempt func(context.Context, pb.ScoringServiceClient) error) error {
	return c.retryUnder(ctx, func(ctx context.Context, server pb.ScoringServiceClient, _ *retryPolicy) error {
		return attempt(ctx, server)
	})
}

// retryUnder is retry for an attempt that tells the policy how far it came. Each attempt
// gets the next replica, and keeps to it, so that its uploads are where its request goes.
func (c *Client) retryUnder(ctx context.Context, attempt func(context.Context, pb.ScoringServiceClient, *retryPolicy) error) error {
	if _, ok := ctx.Deadline(); !ok && !c.inProcess {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.options.Timeout)
		defer cancel()
	}
	policy := &retryPolicy{patience: c.options.RetryFor}
	replicas := c.replicas(ctx, lookupLifetime)
	for turn := c.turn.Add(1); ; turn++ {
		err := replicas[turn%uint32(len(replicas))].use(func(server pb.ScoringServiceClient) error {
			return attempt(ctx, server, policy)
		})
		if final, ok := errors.AsType[finalError](err); ok {
			return final.error
		}
		if err == nil || c.inProcess {
			return err
		}
		wait, ok := policy.next(err, len(replicas), time.Now())
		if !ok {
			return err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return err
		}
		if wait > 0 {
			// Every replica has failed, so the servers may have moved.
			replicas = c.replicas(ctx, wait)
		}
	}
}

// retryPolicy decides whether and when one call is tried again.
type retryPolicy struct {
	patience time.Duration

	// All of these start anew with each result.
	delay       time.Duration
	failures    int // since the last wait
	byReason    map[string]int
	breaks      int
	wasAnswered bool // the present attempt had an event
	outageSince time.Time
}

// answered records that a server took up the present attempt.
func (p *retryPolicy) answered() { p.wasAnswered = true }

// advanced records that the present attempt delivered a result.
func (p *retryPolicy) advanced() { *p = retryPolicy{patience: p.patience} }

// next returns how long to wait after an attempt that failed with err, or false to give up.
func (p *retryPolicy) next(err error, replicas int, now time.Time) (wait time.Duration, ok bool) {
	if p.wasAnswered && p.breaks < maxBreaks {
		p.breaks++
		p.outageSince = time.Time{}
	}
	p.wasAnswered = false
	p.failures++
	triedAll := p.failures >= replicas

	reason, hint := Reason(err), detail[*errdetails.RetryInfo](err)
	switch {
	case attemptsAfter[reason] > 0:
		if p.byReason == nil {
			p.byReason = map[string]int{}
		}
		p.byReason[reason]++
		if p.byReason[reason] >= attemptsAfter[reason] {
			return 0, false
		}
	case hint != nil:
		// A busy server is making progress, so only the deadline ends the wait.
		p.outageSince = time.Time{}
	case status.Code(err) != codes.Unavailable && reason != reasonStoreFull:
		return 0, false
	case p.outageSince.IsZero():
		p.outageSince = now
	case now.Sub(p.outageSince) >= p.patience && triedAll:
		return 0, false
	}
	if !triedAll {
		return 0, true
	}
	p.failures, p.delay = 0, min(max(2*p.delay, firstDelay), longestDelay)
	wait = max(p.delay, hint.GetRetryDelay().AsDuration())
	// Jitter keeps the clients that failed together from returning together.
	return wait + rand.N(wait/2), true
}
