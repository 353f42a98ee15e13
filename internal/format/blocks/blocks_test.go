package blocks

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/snappy"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/bgzf"
	"github.com/truthscore/truthscore/internal/format/text"
)

func each(ctx context.Context, src io.Reader, handle func(Block) error) error {
	r, err := Open("file", text.NewStream(src))
	if err != nil {
		return err
	}
	return r.Each(ctx, 4, AtLines, func(_ int, b Block) error { return handle(b) })
}

func TestLinesComeWholeNumberedAndInTurn(t *testing.T) {
	var want []string
	for i := range 100_000 {
		want = append(want, fmt.Sprint("line ", i))
	}
	want[50_000], want[7] = strings.Repeat("long", text.BufferBytes), ""
	for _, end := range []string{"\n", "\r\n", "\r"} {
		var got []string
		err := each(t.Context(), iotest.HalfReader(strings.NewReader(strings.Join(want, end))), func(b Block) error {
			b.AwaitTurn()
			for number, line := range b.Lines() {
				if got = append(got, string(line)); number != len(got) || cap(b.Data)-len(b.Data) < Padding {
					return fmt.Errorf("line %d is numbered %d, or has no padding", len(got), number)
				}
			}
			return nil
		})
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("ends %q: got %d lines and %v, want the %d written", end, len(got), err, len(want))
		}
	}
}

// Frames are unpacked out of order, and records of every length straddle them.
func TestPackedTextIsDealtWhole(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var want []byte
	for len(want) < 4<<20 {
		want = append(fmt.Appendf(want, "%d %s", rng.Int(), strings.Repeat("x", rng.IntN(1<<rng.IntN(20)))), '\n')
	}
	for name, newWriter := range map[string]func(io.Writer) io.WriteCloser{
		"BGZF":   func(w io.Writer) io.WriteCloser { return bgzf.NewWriter(w) },
		"Snappy": func(w io.Writer) io.WriteCloser { return snappy.NewBufferedWriter(w) },
	} {
		var packed bytes.Buffer
		w := newWriter(&packed)
		_, _ = w.Write(want[:len(want)-1])
		_ = w.Close()
		f, err := text.FromBytes("file", packed.Bytes())
		if err != nil {
			t.Fatal(err)
		}
		var got []byte
		err = New("file", f.Stream()).Each(t.Context(), 4, AtLines, func(_ int, b Block) error {
			b.AwaitTurn()
			line := 1 + bytes.Count(got, []byte{'\n'})
			if got = append(got, b.Data...); b.Line != line || b.Unended != (len(got) == len(want)) {
				return fmt.Errorf("the block at line %d has Line %d and Unended %t", line, b.Line, b.Unended)
			}
			return nil
		})
		if err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s: got %d bytes and %v, want the %d written", name, len(got), err, len(want))
		}
	}
}

func TestTheEarliestErrorWins(t *testing.T) {
	secondFailed := make(chan struct{})
	err := each(t.Context(), strings.NewReader(strings.Repeat("x\n", text.BufferBytes*5/4)), func(b Block) error {
		if b.Line == 1 {
			<-secondFailed
		} else {
			close(secondFailed)
		}
		return fmt.Errorf("line %d", b.Line)
	})
	if err == nil || err.Error() != "line 1" {
		t.Errorf("got %v, want the error of line 1", err)
	}
}

func TestRefusals(t *testing.T) {
	accept := func(Block) error { return nil }
	err := each(t.Context(), strings.NewReader("a\nb\n"+strings.Repeat("x", text.MaxLine+1)), accept)
	if fault.ReasonOf(err) != fault.LimitExceeded || !strings.Contains(err.Error(), "file line 3") {
		t.Errorf("a long line: got %v", err)
	}
	if err := each(t.Context(), strings.NewReader("a\x00b\x00"), accept); fault.ReasonOf(err) != fault.MalformedFile {
		t.Errorf("NUL bytes: got %v", err)
	}
	broken := io.MultiReader(strings.NewReader(strings.Repeat("x\n", text.BufferBytes)), iotest.ErrReader(io.ErrUnexpectedEOF))
	if err := each(t.Context(), broken, accept); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("a failed read: got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := each(ctx, strings.NewReader("a\n"), accept); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancel: got %v", err)
	}
}
