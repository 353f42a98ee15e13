package client

import (
	"errors"
	"io"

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

// errRepeat asks for the request again, because a query lost its score to a passing fault.
var errRepeat = errors.New("a query is to be scored again")

// relay joins the attempts at one stream.
type relay[Event proto.Message] struct {
	kindOf func(Event) eventKind
	handle func(Event) error
	once   bool // no query is asked for again

	// What has been delivered, over all attempts.
	header   proto.Message
	progress int
	results  int
	// losses counts the attempts in which the next result met a passing fault.
	losses int
}

// attempt delivers what is new in one attempt's events. The request may have left
// out the first queries, each of which had one progress event and one result.
func (r *relay[Event]) attempt(skipped int, receive func() (Event, error)) error {
	var (
		held              []Event
		heldBytes         int
		progress, results = skipped, skipped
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
			progress++
			if progress > r.progress {
				r.progress++
				err = r.deliver(event)
			}
		case results < r.results:
			if kind == closingEvent {
				results++
			}
		case kind == closingEvent && heldBytes <= maxHeldBytes && r.worthRepeating(event):
			r.losses++
			return errRepeat
		case kind == closingEvent:
			results++
			r.results, r.losses = results, 0
			err = r.deliver(append(held, event)...)
			held, heldBytes = nil, 0
		default:
			held = append(held, event)
			heldBytes += proto.Size(event)
			if heldBytes > maxHeldBytes {
				err = r.deliver(held...)
				held = nil
			}
		}
		if err != nil {
			return err
		}
	}
}

// worthRepeating reports whether event is a result with no score that another attempt
// may well give one.
func (r *relay[Event]) worthRepeating(event Event) bool {
	withResult, ok := any(event).(interface{ GetResult() *pb.Result })
	return ok && !r.once && r.losses+1 < attemptsAfter[withResult.GetResult().GetNoScore().GetReason()]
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
