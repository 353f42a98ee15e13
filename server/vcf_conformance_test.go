package server

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/truthscore/truthscore/client"
	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/testkit/corpus"
	"github.com/truthscore/truthscore/internal/variant/ga4gh"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// answer is what a stream said about one query.
type answer struct {
	*pb.Result
	records []*pb.Record
	files   map[pb.OutputKind][]byte
}

func (s *testServer) scoreVCF(t *testing.T, req *pb.ScoreVCFRequest) ([]answer, error) {
	answers := make([]answer, len(req.GetQueries()))
	for i := range answers {
		answers[i].files = map[pb.OutputKind][]byte{}
	}
	return answers, s.client.ScoreVCF(t.Context(), req, func(event *pb.ScoreVCFResponse) error {
		a := &answers[event.GetQueryIndex()]
		a.Result, a.records = event.GetResult(), append(a.records, event.GetRecords().GetRecords()...)
		if piece := event.GetOutput(); piece != nil {
			a.files[piece.GetKind()] = append(a.files[piece.GetKind()], piece.GetData()...)
		}
		return nil
	})
}

func requestFor(c corpus.Case) *pb.ScoreVCFRequest {
	return &pb.ScoreVCFRequest{
		Reference: client.File(c.Reference), Truth: client.File(c.Truth), Mutations: client.File(c.Mutations), Confident: client.File(c.Confident),
		Region: c.Region, Queries: []*pb.Query{{Vcf: client.File(c.Query)}}, OutputFiles: true, AroundTargets: true,
	}
}

func checkFiles(t *testing.T, c corpus.Case, a answer) {
	t.Helper()
	got, want := corpus.Lines(t, a.files[pb.OutputKind_OUTPUT_KIND_ANNOTATED_VCF]), corpus.Lines(t, corpus.Read(t, c.AnnotatedVCF))
	if differences := ga4gh.Diff(got, want); len(differences) > 0 {
		t.Errorf("%d lines differ from hap.py's (InFirst is ours): %+v", len(differences), differences[:min(len(differences), 6)])
	}
	if diff := cmp.Diff(string(corpus.Read(t, c.Summary)), string(a.files[pb.OutputKind_OUTPUT_KIND_SUMMARY_CSV])); diff != "" {
		t.Errorf("summary (-hap.py +ours):\n%s", diff)
	}
}

func TestEdgeCases(t *testing.T) {
	s := start(t, Config{})
	for _, c := range corpus.Edges(t) {
		t.Run(c.Name, func(t *testing.T) {
			req := requestFor(c)
			req.PlainComparison = true
			answers, err := s.scoreVCF(t, req)
			reason := client.Reason(err) + answers[0].GetNoScore().GetReason()
			switch {
			case c.AnnotatedVCF != "" && reason == "":
				checkFiles(t, c, answers[0])
			case c.AnnotatedVCF != "" || reason == "" || fault.Reason(reason).Retryable():
				t.Errorf("got %v, %v", err, answers[0].GetNoScore())
			}
		})
	}
}

func TestGeneratedRounds(t *testing.T) { checkRounds(t, corpus.Path(t, "testdata/vcf/generated")) }
func TestRealRounds(t *testing.T)      { checkRounds(t, corpus.Public(t, "vcf/rounds")) }

// scores is a round's expected JSON.
type scores struct {
	Score    *float64
	V1       float64
	V1Strict float64             `json:"v1_strict"`
	V2       map[string]*float64 `json:"v2_by_fp_zygosity"`
	Classes  map[string]struct{ TP, FN, FP uint32 }
	Metrics  map[string]float64
}

func checkRounds(t *testing.T, folder string) {
	start(t, Config{}).checkCases(t, corpus.Rounds(t, folder))
}

func (s *testServer) checkCases(t *testing.T, cases []corpus.Case) {
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			var want scores
			corpus.ReadJSON(t, c.Scores, &want)
			req := requestFor(c)
			req.ScoringVersion = pb.ScoringVersion_SCORING_VERSION_V2
			a := must(s.scoreVCF(t, req))[0]
			checkFiles(t, c, a)

			got := scores{V1: a.GetV1().GetScore(), V1Strict: a.GetV1().GetScore(), Metrics: a.GetMetrics()}
			got.V2, got.Classes = map[string]*float64{"call": nil, "het": nil}, map[string]struct{ TP, FN, FP uint32 }{}
			if a.GetNoScore() == nil {
				got.Score, got.V2["call"], got.V2["het"] = new(a.GetScore()), &a.V2.ScoreCall, &a.V2.ScoreHet
			} else if !strings.Contains(a.GetNoScore().GetMessage(), "v2") {
				t.Errorf("no score: %v", a.GetNoScore())
			}
			for _, class := range a.GetClasses() {
				got.Classes[class.GetName()] = struct{ TP, FN, FP uint32 }{class.GetTp(), class.GetFn(), class.GetFp()}
			}
			if want.V1Strict != want.V1 {
				req.ScoringVersion, req.OvercallStrict = pb.ScoringVersion_SCORING_VERSION_V1, new(true)
				got.V1Strict = must(s.scoreVCF(t, req))[0].GetScore()
			}
			if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-12)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}
