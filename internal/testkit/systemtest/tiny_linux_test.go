package systemtest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/truthscore/truthscore/client"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

const (
	tinySNPs = 12
	// tinyKinds is how many callsets with different scores a tiny round has.
	tinyKinds = 5
)

// tinyRound is a round that costs next to nothing to score, with the results that
// an idle server gave for its callsets.
type tinyRound struct {
	*machine
	bases            []byte
	reference, truth string
	want             []*pb.Result
}

func newTinyRound(t *testing.T) *tinyRound {
	t.Helper()
	r := &tinyRound{machine: newMachine(t)}
	random, fasta := rand.New(rand.NewPCG(1, 1)), []byte(">chr20\n")
	for i := range 100 * (tinySNPs + 1) {
		r.bases = append(r.bases, "ACG"[random.IntN(3)])
		fasta = append(fasta, r.bases[i])
		if i%100 == 99 {
			fasta = append(fasta, '\n')
		}
	}
	r.reference, r.truth = r.write("reference", fasta), r.write("truth", r.vcf(tinySNPs, ""))

	var paths []string
	for kind := range tinyKinds {
		paths = append(paths, r.write(fmt.Sprint("kind", kind), r.callset(kind, "")))
	}
	idle := r.serve()
	defer idle.stop()
	c := connect(t, idle.address)
	defer c.Close()
	r.want = must(c.Results(t.Context(), r.request(paths...)))
	for i, result := range r.want {
		if result.GetScore() == 0 || i > 0 && result.GetScore() == r.want[i-1].GetScore() {
			t.Fatalf("the callsets need scores of their own, but one has %v", result)
		}
	}
	return r
}

func (r *tinyRound) vcf(snps int, comment string) []byte {
	text := fmt.Appendf(nil, "##fileformat=VCFv4.2\n##comment=%s\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tS\n", comment)
	for i := 1; i <= snps; i++ {
		text = fmt.Appendf(text, "chr20\t%d\t.\t%c\tT\t50\tPASS\t.\tGT\t%d/1\n", 100*i, r.bases[100*i-1], i%2)
	}
	return text
}

// callset returns a file that differs for each number and comment, and whose result
// depends on the number alone.
func (r *tinyRound) callset(number int, comment string) []byte {
	return r.vcf(tinySNPs-1-number%tinyKinds, fmt.Sprint(number, comment))
}

func (r *tinyRound) request(paths ...string) *pb.ScoreVCFRequest {
	req := &pb.ScoreVCFRequest{
		Reference: client.File(r.reference), Truth: client.File(r.truth), Mutations: client.File(r.truth),
		Region: fmt.Sprint("chr20:1-", len(r.bases)), RoundId: "tiny", ScoringVersion: pb.ScoringVersion_SCORING_VERSION_V2,
	}
	for _, path := range paths {
		req.Queries = append(req.Queries, &pb.Query{Vcf: client.File(path)})
	}
	return req
}

// score fails unless the callsets at paths, numbered from first, all get their exact results.
func (r *tinyRound) score(ctx context.Context, c *client.Client, first int, paths ...string) error {
	results, err := c.Results(ctx, r.request(paths...))
	if err != nil || len(results) != len(paths) {
		return fmt.Errorf("got %d of %d results: %w", len(results), len(paths), err)
	}
	for i, result := range results {
		if !proto.Equal(result, r.want[(first+i)%tinyKinds]) {
			return fmt.Errorf("query %d got %v", i, result)
		}
	}
	return nil
}

func (r *tinyRound) check(t *testing.T, c *client.Client, first int, paths ...string) {
	t.Helper()
	if err := r.score(t.Context(), c, first, paths...); err != nil {
		t.Fatal(err)
	}
}
