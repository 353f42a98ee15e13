package client

import (
	"context"
	"errors"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// streamingMethod is a method expression such as pb.ScoringServiceClient.ScoreVCF.
type streamingMethod[Request, Event any] func(
	pb.ScoringServiceClient, context.Context, Request, ...grpc.CallOption,
) (grpc.ServerStreamingClient[Event], error)

// message is a pointer to a generated message.
type message[T any] interface {
	*T
	proto.Message
}

// stream calls method with req's local files made available, and passes each
// event to handle. However often the call is repeated, handle sees one stream: no
// event twice, and each result whole from one attempt.
func stream[Request proto.Message, Event any, EventPointer message[Event]](
	ctx context.Context, c *Client, method streamingMethod[Request, Event], req Request,
	kindOf func(EventPointer) eventKind, handle func(EventPointer) error,
) error {
	req = proto.CloneOf(req)
	files, err := c.attach(ctx, req)
	defer files.close()
	if err != nil {
		return err
	}
	batch := newBatch(req)
	relay := relay[EventPointer]{kindOf: kindOf, handle: handle, once: c.inProcess}

	// request makes one RPC, for as much of the batch as is to be sent at once.
	request := func(ctx context.Context, server pb.ScoringServiceClient, policy *retryPolicy) error {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		skipped := batch.resumeAt(relay.results)
		if err := files.send(ctx, server, req); err != nil {
			return err
		}
		events, err := method(server, ctx, req)
		if err != nil {
			return err
		}
		return relay.attempt(skipped, func() (EventPointer, error) {
			event, err := events.Recv()
			if err == nil {
				policy.answered()
				batch.renumber(event)
			}
			return event, err
		})
	}
	return c.retryUnder(ctx, func(ctx context.Context, server pb.ScoringServiceClient, policy *retryPolicy) error {
		for {
			before := relay.results
			err := request(ctx, server, policy)
			if relay.results > before {
				policy.advanced()
			}
			_, changedHere := errors.AsType[changedError](err)
			switch {
			case Reason(err) == reasonFileChanged && relay.results > 0 && (changedHere || namesServerPath(req)):
				// The results to come would rest on another file than those delivered.
				return finalError{err}
			case errors.Is(err, errRepeat):
			case !batch.hasMoreAfter(err, relay.results > before):
				return err
			}
		}
	})
}
