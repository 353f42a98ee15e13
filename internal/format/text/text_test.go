package text_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/klauspost/compress/snappy"
	"golang.org/x/text/encoding/unicode"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/bgzf"
	"github.com/truthscore/truthscore/internal/format/text"
)

func packed(content []byte, newWriter func(io.Writer) io.WriteCloser) []byte {
	var out bytes.Buffer
	w := newWriter(&out)
	_, _ = w.Write(content)
	_ = w.Close()
	return out.Bytes()
}

func gzipped(content []byte) []byte {
	return packed(content, func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) })
}

func bgzipped(content []byte) []byte {
	return packed(content, func(w io.Writer) io.WriteCloser { return bgzf.NewWriter(w) })
}

func snappyFramed(content []byte) []byte {
	return packed(content, func(w io.Writer) io.WriteCloser { return snappy.NewBufferedWriter(w) })
}

// streamed passes a file's text to visit as its Stream deals it.
func streamed(content []byte, visit func([]byte)) error {
	f, err := text.FromBytes("in.txt", content)
	if err != nil {
		return err
	}
	var p text.Buffer
	for stream, last := f.Stream(), false; !last && err == nil; p.Text = p.Text[:0] {
		if last, err = stream.Take(&p); err == nil {
			err = stream.Unpack(&p)
		}
		visit(p.Text)
	}
	return err
}

func scanned(content []byte) (string, error) {
	var all []byte
	err := streamed(content, func(piece []byte) { all = append(all, piece...) })
	return string(all), err
}

func sample() []byte {
	rng := rand.New(rand.NewPCG(1, 1))
	var lines []byte
	for i := range 30_000 {
		lines = fmt.Appendf(lines, "%d %s\n", rng.Int(), strings.Repeat("x", rng.IntN(40)))
		if i == 9000 {
			lines = append(lines, strings.Repeat("longer than a piece ", 20_000)...)
		}
	}
	return append(lines, "no line end"...)
}

func TestEveryPackingGivesTheSameText(t *testing.T) {
	plain := sample()
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(plain)
	for name, content := range map[string][]byte{
		"plain": plain, "gzip": gzipped(plain), "BGZF": bgzipped(plain), "UTF-16": utf16, "Snappy": snappyFramed(plain),
		"joined Snappy": append(snappyFramed(plain[:777]), snappyFramed(plain[777:])...),
		"gzip members":  append(gzipped(plain[:777]), gzipped(plain[777:])...),
		"joined BGZF":   append(bgzipped(plain[:777]), bgzipped(plain[777:])...),
		"BOM, and BGZF": bgzipped(append([]byte("\xef\xbb\xbf"), plain...)),
	} {
		if got, err := scanned(content); err != nil || got != string(plain) {
			t.Errorf("%s: %d bytes, want %d; %v", name, len(got), len(plain), err)
		}
	}
}

func TestDamageAndExcessAreRefused(t *testing.T) {
	blocks, stream, chunks := bgzipped(sample()), gzipped(sample()), snappyFramed(sample())
	flipped := bytes.Clone(blocks)
	flipped[len(flipped)/2] ^= 1
	newlines := bytes.Repeat([]byte{'\n'}, 1<<20)
	for _, c := range []struct {
		name    string
		content []byte
		reason  fault.Reason
		says    string
	}{
		{"cut in a block", blocks[:len(blocks)/2], fault.MalformedFile, "truncated"},
		{"cut between blocks", blocks[:bgzf.BlockSize(blocks)], fault.MalformedFile, "truncated"},
		{"cut gzip", stream[:len(stream)-4], fault.MalformedFile, "truncated"},
		{"flipped bit", flipped, fault.MalformedFile, "damaged"},
		{"cut Snappy", chunks[:len(chunks)/2], fault.MalformedFile, "truncated"},
		{"flipped bit in Snappy", append(chunks[:len(chunks)-1:len(chunks)-1], ^chunks[len(chunks)-1]), fault.MalformedFile, "damaged"},
		{"zstd", []byte("\x28\xb5\x2f\xfd...."), fault.MalformedFile, "zstd"},
		{"gzip bomb", bytes.Repeat(gzipped(newlines), 1000), fault.LimitExceeded, "unpacks"},
	} {
		err := streamed(c.content, func([]byte) {})
		if err == nil || fault.ReasonOf(err) != c.reason || !strings.Contains(err.Error(), c.says) || !strings.Contains(err.Error(), "in.txt") {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
}

// FuzzStream checks that unpacking by frames agrees with the plain reader.
func FuzzStream(f *testing.F) {
	for _, content := range [][]byte{[]byte("a\r\nb"), gzipped([]byte("a\nb\n")), bgzipped([]byte("a\nb\n")), snappyFramed([]byte("a\nb\n")), []byte("\xff\xfea\x00\n\x00")} {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		got, err := scanned(content)
		if err != nil {
			if fault.ReasonOf(err) == fault.Internal {
				t.Fatal(err)
			}
			return
		}
		file, _ := text.FromBytes("in.txt", content)
		if want, err := io.ReadAll(file.Reader()); err == nil && got != string(want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
