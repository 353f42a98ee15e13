package client

import (
	"errors"
	"io"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/wrapperspb"
)

var errBroken = errors.New("broken")

// replay runs attempts through a relay. An attempt is a list of events, each led
// by its kind: h, p, c, or anything else for a part. "!" breaks it.
func replay(attempts ...string) (delivered string, err error) {
	var events []string
	r := relay[*wrapperspb.StringValue]{
		kindOf: func(event *wrapperspb.StringValue) eventKind {
			return map[byte]eventKind{'h': headerEvent, 'p': progressEvent, 'c': closingEvent}[event.GetValue()[0]]
		},
		handle: func(event *wrapperspb.StringValue) error {
			events = append(events, event.GetValue()[:2])
			return nil
		},
	}
	for _, attempt := range attempts {
		script := strings.Fields(attempt)
		err = r.attempt(func() (*wrapperspb.StringValue, error) {
			if len(script) == 0 {
				return nil, io.EOF
			}
			event := script[0]
			if script = script[1:]; event == "!" {
				return nil, errBroken
			}
			return wrapperspb.String(event), nil
		})
		if _, final := errors.AsType[finalError](err); final {
			break
		}
	}
	return strings.Join(events, " "), err
}

func TestAttemptsJoinIntoOneStream(t *testing.T) {
	huge := "a1" + strings.Repeat("x", maxHeldBytes)
	for name, test := range map[string]struct {
		attempts []string
		want     string
		fails    bool
	}{
		"unbroken":          {attempts: []string{"h1 p1 a1 c1 p2 a2 c2"}, want: "h1 p1 a1 c1 p2 a2 c2"},
		"in a result":       {attempts: []string{"h1 p1 a1 c1 p2 a2 !", "h1 p1 b1 c1 p2 b2 c2"}, want: "h1 p1 a1 c1 p2 b2 c2"},
		"earlier each time": {attempts: []string{"p1 a1 c1 p2 !", "p1 b1 !", "p1 d1 c1 p2 d2 c2"}, want: "p1 a1 c1 p2 d2 c2"},
		"closed by the end": {attempts: []string{"p1 a1 !", "p1 p2 b1 b2"}, want: "p1 p2 b1 b2"},
		"never whole":       {attempts: []string{"p1 a1 !"}, want: "p1", fails: true},
		"another header":    {attempts: []string{"h1 a1 c1 !", "h2 b1 c1 b2 c2"}, want: "h1 a1 c1", fails: true},
		"too large to hold": {attempts: []string{huge + " a2 !", "b1 b2 c1"}, want: "a1 a2", fails: true},
		"after a large one": {attempts: []string{huge + " c1 a2 !", "b1 c1 b2 c2"}, want: "a1 c1 b2 c2"},
	} {
		if got, err := replay(test.attempts...); got != test.want || (err != nil) != test.fails {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, test.want)
		}
	}
}
