package systemtest

import (
	"bytes"
	"compress/gzip"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/status"

	"github.com/truthscore/truthscore/client"
	"github.com/truthscore/truthscore/internal/format/bed"
	"github.com/truthscore/truthscore/internal/format/text"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
	"github.com/truthscore/truthscore/server"
)

const (
	vcfHeader   = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tS\n"
	tableHeader = "true,taxID_a\n"
)

// bomb returns gzip that unpacks to head and then 256 MiB of the repeated line.
func bomb(head, line string) []byte {
	pack := func(content string) []byte {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		must(w.Write([]byte(content)))
		_ = w.Close()
		return packed.Bytes()
	}
	return append(pack(head), bytes.Repeat(pack(strings.Repeat(line, 1<<20/len(line))), 256)...)
}

// excess is an input past a limit.
type excess struct {
	name string
	// role is query, truth, reference, confident or table.
	role    string
	content func() []byte
	// says is in the message.
	says string
}

// refusal sends the input, and returns the reason and message that come back.
func (e excess) refusal(t *testing.T, c *client.Client, file *pb.File) (reason, message string) {
	t.Helper()
	if e.role == "table" {
		err := c.ScoreAnnotations(t.Context(), &pb.ScoreAnnotationsRequest{Inputs: []*pb.File{file}, Rank: "none"},
			func(*pb.ScoreAnnotationsResponse) error { return nil })
		return client.Reason(err), status.Convert(err).Message()
	}
	req := demoRequest(demoPath("careful.vcf.gz"))
	if e.role == "confident" { // A region or planted targets would override it.
		req.PlainComparison, req.Region, req.Mutations = true, "", nil
	}
	*map[string]**pb.File{"query": &req.Queries[0].Vcf, "truth": &req.Truth, "reference": &req.Reference, "confident": &req.Confident}[e.role] = file
	results, err := c.Results(t.Context(), req)
	if err != nil {
		return client.Reason(err), status.Convert(err).Message()
	}
	return results[0].GetNoScore().GetReason(), results[0].GetNoScore().GetMessage()
}

// refuseAll checks that one server refuses each excess, and then still scores.
func refuseAll(t *testing.T, want string, excesses []excess, flags ...string) {
	t.Helper()
	m := newMachine(t)
	s := m.serve(flags...)
	c := connect(t, s.address)
	for _, e := range excesses {
		file, start := client.File(m.write("input", e.content())), time.Now()
		reason, message := e.refusal(t, c, file)
		t.Logf("%s, after %v: %s", e.name, time.Since(start).Round(time.Millisecond), strings.ReplaceAll(message, m.home, ""))
		if reason != want || !strings.Contains(message, e.says) {
			t.Errorf("%s: got %s, want %s with %q", e.name, reason, want, e.says)
		}
	}
	if results, err := c.Results(t.Context(), demoRequest(demoPath("careful.vcf.gz"))); err != nil || results[0].GetScore() == 0 {
		t.Errorf("afterwards, got %v, %v", results, err)
	}
	t.Logf("the server's peak was %d MiB", s.mebibytes("VmHWM"))
}

func TestLimitsHoldUnderAMemoryCap(t *testing.T) {
	longLine := func(head string) func() []byte {
		return func() []byte { return []byte(head + strings.Repeat("A", text.MaxLine+1<<20) + "\n") }
	}
	refuseAll(t, "LIMIT_EXCEEDED", []excess{
		{"upload size", "truth", func() []byte { return make([]byte, 48<<20+1) }, "48 MiB"},
		{"a bomb of header lines", "query", func() []byte { return bomb("##fileformat=VCFv4.2\n", "##a=b\n") }, "unpacks"},
		{"a bomb of bases", "reference", func() []byte { return bomb(">chr20\n", strings.Repeat("A", 63)+"\n") }, "unpacks"},
		{"a bomb of reads", "table", func() []byte { return bomb(tableHeader, "562,562\n") }, "unpacks"},
		{"a VCF's line", "query", longLine(vcfHeader), "32 MiB"},
		{"a table's line", "table", longLine(tableHeader), "32 MiB"},
		{"labels", "table", func() []byte { return append([]byte(tableHeader), lines(taxon.MaxLabels+1, "1,%d\n")...) }, "distinct"},
		{"annotators", "table", func() []byte {
			return slices.Concat([]byte("true"), lines(taxon.MaxAnnotators+1, ",taxID_a%dx"), []byte("\n1"), lines(taxon.MaxAnnotators+1, ",%d"))
		}, "annotator"},
	}, "--job-memory=512MiB", "--max-upload=48MiB")
}

func manyRecords(count int) func() []byte {
	return func() []byte {
		return append([]byte(vcfHeader), lines(count, "chr20\t%d\t.\tA\tC\t.\t.\t.\tGT\t0/1\n")...)
	}
}

func TestAJobPastItsMemoryIsRefused(t *testing.T) {
	refuseAll(t, "OUT_OF_MEMORY", []excess{
		{"many records", "query", manyRecords(2_000_000), "128 MiB"},
		{"a bomb of records", "query", func() []byte { return bomb(vcfHeader, "chr20\t1\t.\tA\tC\t.\t.\t.\tGT\t0/1\n") }, "128 MiB"},
	}, "--job-memory=128MiB")
}

// TestLimitsOnCounts needs a gigabyte of input, so it runs only with the long soak.
func TestLimitsOnCounts(t *testing.T) {
	if os.Getenv("TRUTHSCORE_TEST_SOAK_JOBS") == "" {
		t.Skip("run it with `make soak`")
	}
	refuseAll(t, "LIMIT_EXCEEDED", []excess{
		{"records", "query", manyRecords(vcf.MaxRecords + 1), "records"},
		{"contigs", "query", func() []byte {
			return append([]byte(vcfHeader), lines(vcf.MaxContigs+1, "c%d\t1\t.\tA\tC\t.\t.\t.\tGT\t0/1\n")...)
		}, "contigs"},
		{"pairs", "table", func() []byte {
			table := []byte(tableHeader)
			for truth := range taxon.MaxPairs/4000 + 1 {
				table = append(table, lines(4000, strconv.Itoa(truth+1)+",%d\n")...)
			}
			return table
		}, "pairs"},
		{"intervals", "confident", func() []byte { return lines(bed.MaxIntervals+1, "chr20\t%d0\t%[1]d5\n") }, "intervals"},
	})
}

func TestBatchSizeLimit(t *testing.T) {
	req := demoRequest(slices.Repeat([]string{demoPath("careful.vcf.gz")}, server.MaxQueries+1)...)
	if _, err := connect(t, newMachine(t).serve().address).Results(t.Context(), req); client.Reason(err) != "LIMIT_EXCEEDED" {
		t.Errorf("got %v", err)
	}
}
