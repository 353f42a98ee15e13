package digest

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"testing"
)

func TestOfReadsToTheEnd(t *testing.T) {
	for _, size := range []int{0, cancellableBytes, cancellableBytes + 1} {
		content := make([]byte, size)
		if got, err := Of(t.Context(), bytes.NewReader(content)); err != nil || got != OfBytes(content) {
			t.Errorf("%d bytes: got %s, %v", size, got, err)
		}
	}
}

func TestOfStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Of(ctx, strings.NewReader("abc")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestValid(t *testing.T) {
	sum := OfBytes(nil)
	for text, want := range map[string]bool{
		sum: true, "": false, sum[1:]: false, strings.ToUpper(sum): false, sum[:30] + "/../" + sum[34:]: false,
	} {
		if Valid(text) != want {
			t.Errorf("Valid(%q) = %v", text, !want)
		}
	}
}
