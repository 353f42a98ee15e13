package server

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/truthscore/truthscore/demo"
	"github.com/truthscore/truthscore/internal/fault"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// smallContig is the sequence of chr20 in smallRound.
var smallContig = func() string {
	rng, bases := rand.New(rand.NewPCG(20, 20)), make([]byte, 400_000)
	for i := range bases {
		bases[i] = "ACGT"[rng.IntN(4)]
	}
	return string(bases)
}()

func inlineFile(name, content string) *pb.File {
	return &pb.File{Name: name, Source: &pb.File_Content{Content: []byte(content)}}
}

// vcfOf returns a VCF of records whose columns are separated by spaces.
func vcfOf(name string, records ...string) *pb.File {
	return inlineFile(name, "##fileformat=VCFv4.2\n##FILTER=<ID=low,Description=\"\">\n##FORMAT=<ID=GT,Number=1,Type=String>\n"+
		"##INFO=<ID=END,Number=1,Type=Integer>\n##INFO=<ID=SYNTHETIC,Number=0,Type=Flag>\n"+
		strings.ReplaceAll("#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT S\n"+strings.Join(append(records, ""), "\n"), " ", "\t"))
}

// snp returns a transition at a one-based position.
func snp(pos int, gt string) string {
	ref := smallContig[pos-1 : pos]
	return fmt.Sprintf("chr20 %d . %s %s . . . GT %s", pos, ref, strings.NewReplacer("A", "G", "G", "A", "C", "T", "T", "C").Replace(ref), gt)
}

func smallTruth() []string { return []string{snp(100, "0/1"), snp(200, "1/1"), snp(390_000, "0/1")} }

func smallRound(query ...string) *pb.ScoreVCFRequest {
	return &pb.ScoreVCFRequest{
		Reference: inlineFile("ref.fa", ">chr20\n"+smallContig), Truth: vcfOf("truth.vcf", smallTruth()...),
		Queries: []*pb.Query{{Vcf: vcfOf("query.vcf", query...)}},
	}
}

func notesOf(r *pb.Result) (notes []string) {
	for _, t := range slices.Concat(r.GetUnassessed(), r.GetDepartures(), r.GetWarnings()) {
		notes = append(notes, fmt.Sprint(t.GetInput(), " ", t.GetReason(), " ", t.GetCount()))
	}
	return notes
}

func TestEventsComeInOrder(t *testing.T) {
	req := demo.Round()
	req.Queries = slices.Insert(req.Queries, 1, &pb.Query{Label: "broken", Vcf: inlineFile("broken.vcf", "<html>")})
	req.Explain, req.OutputFiles = true, true
	var events []string
	stream := must(start(t, Config{}).rpc.ScoreVCF(t.Context(), req))
	for event, err := stream.Recv(); err == nil; event, err = stream.Recv() {
		message := event.ProtoReflect()
		events = append(events, fmt.Sprint(event.GetQueryIndex(), message.WhichOneof(message.Descriptor().Oneofs().Get(0)).Name()))
	}
	whole := func(i string) string {
		return i + "progress " + strings.Repeat(i+"class_counts ", 6) + i + "records " + strings.Repeat(i+"output ", 3) + i + "result"
	}
	if diff := cmp.Diff("0round "+whole("0")+" 1progress 1result "+whole("2"), strings.Join(events, " ")); diff != "" {
		t.Error(diff)
	}
}

func TestABadQueryLeavesTheOthersAlone(t *testing.T) {
	s, req := start(t, Config{}), demo.Round()
	want := must(s.client.Results(t.Context(), req))
	req.Queries = []*pb.Query{{Vcf: &pb.File{}}, req.Queries[0], {Vcf: vcfOf("cut.vcf", "chr20 5")}, req.Queries[1]}
	got := must(s.client.Results(t.Context(), req))
	if diff := cmp.Diff(want, []*pb.Result{got[1], got[3]}, protocmp.Transform()); diff != "" {
		t.Error(diff)
	}
	if why := got[2].GetNoScore(); got[0].GetNoScore() == nil || why.GetRetryable() || !strings.HasPrefix(why.GetMessage(), "cut.vcf line 7: ") {
		t.Errorf("got %v and %v", got[0], got[2])
	}
	if line := fmt.Sprintf("score v1=%.4f miner=careful", want[0].GetScore()); !strings.Contains(s.logged.String(), line) {
		t.Errorf("the log lacks %q", line)
	}
}

func TestMetricsAloneResolveNoVersion(t *testing.T) {
	req := demo.Round()
	req.MetricsOnly, req.RoundId = true, "a round with no source for its version"
	got := must(start(t, Config{}).client.Results(t.Context(), req))[0]
	if got.GetOutcome() != nil || got.GetRound() != nil || got.GetV1() != nil || got.GetMetrics()["target_total_snp"] == 0 {
		t.Errorf("got %v", got)
	}
}

func TestExplanationAccountsForEveryPointAndError(t *testing.T) {
	req := demo.Round()
	req.Explain, req.ScoringVersion, req.FpZygosity = true, pb.ScoringVersion_SCORING_VERSION_V2, pb.FpZygosity_FP_ZYGOSITY_HET
	a := must(start(t, Config{}).scoreVCF(t, req))[1]
	total, listed, targetsMissed := a.GetScore(), map[string]uint32{}, 0.0
	for _, r := range a.records {
		listed[r.GetVariantClass()+r.GetTruth().GetDecision()]++
		listed[r.GetVariantClass()+r.GetQuery().GetDecision()]++
		if r.GetTruth().GetTarget() && r.GetTruth().GetDecision() == "FN" {
			targetsMissed++
		}
	}
	for _, loss := range a.GetLosses() {
		total += loss.GetPoints()
	}
	for _, c := range a.GetClasses() {
		if listed[c.GetName()+"FN"] != c.GetFn() || listed[c.GetName()+"FP"] != c.GetFp() {
			t.Errorf("%v, but the records have %v", c, listed)
		}
	}
	if m := a.GetMetrics(); math.Abs(total-100) > 1e-9 || a.GetScore() != a.GetV2().GetScoreHet() || targetsMissed != m["fn_snp"]+m["fn_indel"] {
		t.Errorf("score and losses make %v; %v targets were missed; %v", total, targetsMissed, a.Result)
	}
}

func TestWhatIsSkippedIsCountedAndCostsNoOtherRecord(t *testing.T) {
	inverted := []byte(smallContig[999:300_999])
	slices.Reverse(inverted)
	var blocks []string
	for pos := 1000; pos < 41_000; pos++ {
		blocks = append(blocks, fmt.Sprintf("chr20 %d . N <NON_REF> . . END=%[1]d GT 0/0", pos))
	}
	s := start(t, Config{})
	want := must(s.client.Results(t.Context(), smallRound(smallTruth()...)))[0]
	for _, c := range []struct{ records, notes []string }{
		{blocks, []string{"query not_called 40000", "query long_run_without_calls 1"}},
		{[]string{"chr20 1000 . N * . . . GT 1/1", "chr20 1100 . N <INV> . . END=301100 GT 0/1"}, []string{"query symbolic_allele 2"}},
		{
			[]string{"chr20 1000 . " + smallContig[999:300_999] + " " + string(inverted) + " . . . GT 0/1"},
			[]string{"query too_long 1", "query allele_too_long_to_align 1"},
		},
		{[]string{snp(1000, "0/0/1/1")}, []string{"query polyploid 1"}},
		{[]string{"chr21 5 . A C . . . GT 0/1"}, []string{"query contig_without_truth 1", "query unsorted 1"}},
		{[]string{"chr20 1000 . N R . . . GT 0/1"}, []string{"query ambiguous_base 1"}},
	} {
		got := must(s.client.Results(t.Context(), smallRound(slices.Insert(smallTruth(), 2, c.records...)...)))[0]
		if diff := cmp.Diff(c.notes, notesOf(got)); diff != "" || !cmp.Equal(got.GetMetrics(), want.GetMetrics()) {
			t.Errorf("%.60s: %s\n%v", c.records[0], diff, got)
		}
	}
}

// wrongRefs returns records whose REF is not the reference's.
func wrongRefs(count int) (records []string) {
	for pos := 1000; len(records) < count; pos += 10 {
		if smallContig[pos-1] == 'C' {
			records = append(records, fmt.Sprintf("chr20 %d . A T . . . GT 0/1", pos))
		}
	}
	return records
}

func TestWarningsComeWithAScore(t *testing.T) {
	req := smallRound(snp(100, "0/1"))
	req.Truth, req.Region = vcfOf("truth.vcf", slices.Insert(smallTruth(), 2, wrongRefs(19)...)...), "chr20:1-500000"
	got := must(start(t, Config{}).client.Results(t.Context(), req))[0]
	if diff := cmp.Diff([]string{"reference region_past_contig_end 1", "truth ref_mismatch 19"}, notesOf(got)); diff != "" || got.GetScore() == 0 {
		t.Errorf("%s\n%v", diff, got)
	}
}

func TestAFaultInTheRoundFailsTheCall(t *testing.T) {
	s, bare := start(t, Config{}), strings.TrimPrefix(snp(100, "0/1"), "chr")
	for _, c := range []struct {
		change *pb.ScoreVCFRequest
		reason fault.Reason
		says   string
	}{
		{&pb.ScoreVCFRequest{Region: "chr20"}, fault.InvalidRegion, "is not like"},
		{&pb.ScoreVCFRequest{Region: "20:1-500"}, fault.InvalidRegion, `ref.fa has no such contig; it has "chr20"`},
		{&pb.ScoreVCFRequest{Region: "chr20:400001-500000"}, fault.InvalidRegion, "past the end of chr20, which has 400000 bases"},
		{&pb.ScoreVCFRequest{Region: "chr20:201-300"}, fault.NothingToCount, "no record in the region"},
		{&pb.ScoreVCFRequest{Reference: inlineFile("ref.fa", ">20\n"+smallContig)}, fault.NoCommonContig, `truth.vcf has "chr20", ref.fa has "20"`},
		{&pb.ScoreVCFRequest{Confident: inlineFile("c.bed", "20\t0\t500\n")}, fault.NoCommonContig, `c.bed has "20"`},
		{&pb.ScoreVCFRequest{Confident: inlineFile("c.bed", "20\t0\t500\n"), Region: "chr20:1-500"}, fault.NoCommonContig, `c.bed has "20"`},
		{&pb.ScoreVCFRequest{Confident: inlineFile("c.bed", "")}, fault.MalformedFile, "c.bed has no intervals"},
		{&pb.ScoreVCFRequest{Mutations: vcfOf("m.vcf", "2"+bare), AroundTargets: true}, fault.NoCommonContig, `m.vcf has "chr220"`},
		{&pb.ScoreVCFRequest{Truth: vcfOf("truth.vcf", snp(100, "./."))}, fault.MalformedFile, "has no genotypes"},
		{&pb.ScoreVCFRequest{Truth: vcfOf("truth.vcf", wrongRefs(20)...)}, fault.WrongAssembly, "in 20 of the 20 records"},
		{&pb.ScoreVCFRequest{Truth: vcfOf("truth.vcf", "chr20 7 . A <INS> . . . GT 0/1")}, fault.IncomparableRecord, "truth.vcf line 7 (chr20:7): "},
		{&pb.ScoreVCFRequest{Mutations: vcfOf("m.vcf", snp(100, "0/1"))}, fault.InvalidRequest, "around_targets"},
		{&pb.ScoreVCFRequest{Mutations: vcfOf("m.vcf", snp(5000, "0/1")), Region: "chr20:1-1000"}, fault.TargetsNotInTruth, "no target of m.vcf lies in"},
		{
			&pb.ScoreVCFRequest{Mutations: vcfOf("m.vcf", snp(100, "0/1"), snp(101, "0/1"), snp(300, "0/1"), snp(390_000, "0/1")), Region: "chr20:1-1000"},
			fault.TargetsNotInTruth, "only 1 of the 3 targets",
		},
		{&pb.ScoreVCFRequest{Targets: 5}, fault.InvalidRequest, "needs a region"},
		{&pb.ScoreVCFRequest{SideBySide: true}, fault.InvalidRequest, "exactly two"},
		{&pb.ScoreVCFRequest{Rank: true, MetricsOnly: true}, fault.InvalidRequest, "need scores"},
		{&pb.ScoreVCFRequest{Sweep: &pb.SweepOptions{Field: "GQ"}}, fault.InvalidRequest, "FORMAT/key"},
		{&pb.ScoreVCFRequest{Sweep: &pb.SweepOptions{Field: "QUAL", Thresholds: []float64{math.NaN()}}}, fault.InvalidRequest, "finite"},
		{&pb.ScoreVCFRequest{Rules: 9}, fault.InvalidRequest, "rules"},
		{&pb.ScoreVCFRequest{FpZygosity: 9}, fault.InvalidRequest, "fp_zygosity"},
		{&pb.ScoreVCFRequest{PlainComparison: true, Region: "chr20:1-500"}, fault.InvalidRequest, "excludes"},
	} {
		req := smallRound(smallTruth()...)
		proto.Merge(req, c.change)
		_, err := s.client.Results(t.Context(), req)
		if wantReason(t, err, c.reason); err != nil && !strings.Contains(err.Error(), c.says) {
			t.Errorf("want %q, got %v", c.says, err)
		}
	}
}

func TestNoScoreIsNeverANumber(t *testing.T) {
	s := start(t, Config{})
	for _, c := range []struct {
		change  *pb.ScoreVCFRequest
		query   []string
		reason  fault.Reason
		stillV1 bool
	}{
		{nil, []string{"chr21 5 . A C . . . GT 0/1"}, fault.NoCommonContig, false},
		{nil, []string{"chr20 400000 . AC A . . . GT 0/1"}, fault.IncomparableRecord, false},
		{&pb.ScoreVCFRequest{Truth: vcfOf("truth.vcf", snp(100, "0/0"))}, nil, fault.NothingToCount, false},
		{&pb.ScoreVCFRequest{Mutations: vcfOf("m.vcf"), Region: "chr20:1-1000"}, smallTruth(), fault.NoTargets, false},
		{&pb.ScoreVCFRequest{Targets: 2, Region: "chr20:1-1000"}, smallTruth(), fault.NoTargets, false},
		{&pb.ScoreVCFRequest{Sweep: &pb.SweepOptions{Field: "FORMAT/GT"}}, smallTruth(), fault.InvalidRequest, false},
		{&pb.ScoreVCFRequest{ScoringVersion: pb.ScoringVersion_SCORING_VERSION_V2}, smallTruth(), fault.NoTargets, true},
	} {
		req := smallRound(c.query...)
		if c.change != nil {
			proto.Merge(req, c.change)
		}
		got := must(s.client.Results(t.Context(), req))[0]
		if got.GetNoScore().GetReason() != string(c.reason) || (got.GetV1() != nil) != c.stillV1 {
			t.Errorf("want %s, got %v", c.reason, got)
		}
	}
}

func TestTruthAndTargetsWithoutThePrefixAreRenamedTogether(t *testing.T) {
	s, req := start(t, Config{}), smallRound(smallTruth()...)
	req.Region, req.Mutations = "chr20:1-1000", vcfOf("m.vcf", snp(100, "0/1"))
	want := must(s.client.Results(t.Context(), req))[0]
	for _, file := range []*pb.File{req.GetTruth(), req.GetMutations()} {
		file.Source = inlineFile("", strings.ReplaceAll(string(file.GetContent()), "chr20", "20")).GetSource()
	}
	got := must(s.client.Results(t.Context(), req))[0]
	if got.GetScore() != want.GetScore() || !slices.Contains(notesOf(got), "truth contigs_renamed 1") {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNoMessageNearsTheDefaultLimit(t *testing.T) {
	var calls []string
	for pos := 1000; pos < 390_000; pos += 40 {
		calls = append(calls, strings.Replace(snp(pos, "0/1"), ". . . GT", ". "+strings.Repeat("\xff", 300)+" . GT", 1))
	}
	req := smallRound(calls...)
	req.Records = pb.RecordSelection_RECORD_SELECTION_ALL
	records := 0
	stream := must(start(t, Config{}).rpc.ScoreVCF(t.Context(), req))
	for event, err := stream.Recv(); err == nil; event, err = stream.Recv() {
		if records += len(event.GetRecords().GetRecords()); proto.Size(event) > 1<<20 {
			t.Errorf("a message of %d bytes", proto.Size(event))
		}
	}
	if want := len(calls) + len(smallTruth()); records != want {
		t.Errorf("got %d records, want %d", records, want)
	}
}
