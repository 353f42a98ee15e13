package vcf_test

import (
	"io"
	"os"
	"testing"

	"github.com/truthscore/truthscore/internal/format/text"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/testkit/synth"
)

// BenchmarkRead reads a round's callset as a query: bgzipped, and as text, which leaves
// only the parser's time.
func BenchmarkRead(b *testing.B) {
	o := synth.Human()
	o.Seed, o.Length, o.Density, o.BGZF = 1, 15_000_000, 1.6, true
	round, err := synth.Write(b.TempDir(), o)
	if err != nil {
		b.Fatal(err)
	}
	packed, _ := os.ReadFile(round.Queries[0])
	f, _ := text.FromBytes("query", packed)
	plain, _ := io.ReadAll(f.Reader())
	for name, content := range map[string][]byte{"BGZF": packed, "text": plain} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(plain)))
			for b.Loop() {
				f, _ := text.FromBytes("query", content)
				if _, err := vcf.Read(b.Context(), f, vcf.Options{CallsOnly: true, SampleFilters: true}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
