package client

import (
	"context"
	"errors"
	"io"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// eventKind tells how an event fares when a stream breaks and is asked for again.
type eventKind int

const (
	// partEvent belongs to a result, and is held back until that is whole.
	partEvent eventKind = iota
	// closingEvent completes a result, as does the end of the stream.
	closingEvent
	// progressEvent is delivered at once.
	progressEvent
	// headerEvent governs all that follows, so every attempt must send the same.
	headerEvent
)

// maxHeldBytes bounds the events held back. A result that outgrows it is
// delivered as it comes, and cannot be asked for again if it then breaks off.
const maxHeldBytes = 16 << 20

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
	relay := relay[EventPointer]{kindOf: kindOf, handle: handle}
	return c.retry(ctx, func(ctx context.Context, server pb.ScoringServiceClient) error {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		if err := files.send(ctx, server); err != nil {
			return err
		}
		events, err := method(server, ctx, req)
		if err != nil {
			return err
		}
		return relay.attempt(func() (EventPointer, error) { return events.Recv() })
	})
}

// relay joins the attempts at one stream.
type relay[Event proto.Message] struct {
	kindOf func(Event) eventKind
	handle func(Event) error

	// What has been delivered, over all attempts.
	header   proto.Message
	progress int
	results  int
}

// attempt delivers what is new in one attempt's events.
func (r *relay[Event]) attempt(receive func() (Event, error)) error {
	var (
		held                         []Event
		heldBytes, progress, results int
	)
	for {
		event, err := receive()
		switch {
		case errors.Is(err, io.EOF):
			return r.deliver(held...)
		case err != nil && heldBytes > maxHeldBytes:
			return finalError{err}
		case err != nil:
			return err
		}

		switch kind := r.kindOf(event); {
		case kind == headerEvent:
			err = r.begin(event)
		case kind == progressEvent:
			if progress++; progress > r.progress {
				r.progress++
				err = r.deliver(event)
			}
		case results < r.results:
			if kind == closingEvent {
				results++
			}
		case kind == closingEvent:
			results++
			r.results++
			err = r.deliver(append(held, event)...)
			held, heldBytes = nil, 0
		default:
			held = append(held, event)
			if heldBytes += proto.Size(event); heldBytes > maxHeldBytes {
				err = r.deliver(held...)
				held = nil
			}
		}
		if err != nil {
			return err
		}
	}
}

func (r *relay[Event]) begin(header Event) error {
	if r.header == nil {
		r.header = header
		return r.deliver(header)
	}
	if !proto.Equal(r.header, header) {
		return finalError{status.Error(codes.Aborted, "the stream broke, and the round's version changed before it resumed")}
	}
	return nil
}

func (r *relay[Event]) deliver(events ...Event) error {
	for _, event := range events {
		if err := r.handle(event); err != nil {
			return finalError{err}
		}
	}
	return nil
}
