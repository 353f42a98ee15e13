package server

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/testkit/corpus"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

const happyCases = "testdata/commands/happy/"

// comparisonRequest is the command line of the recorded case default-outputs.
func comparisonRequest(t *testing.T) *pb.CompareVCFRequest {
	t.Helper()
	file := func(name string) *pb.File {
		return &pb.File{Name: name, Source: &pb.File_Content{Content: corpus.Read(t, corpus.Path(t, happyCases+"inputs/"+name))}}
	}
	return &pb.CompareVCFRequest{
		Reference: file("ref.fa.gz"), Truth: file("truth.vcf.gz"), Query: file("query.vcf.gz"), Confident: file("confident.bed"),
		Engine: pb.MatchEngine_MATCH_ENGINE_VCFEVAL,
	}
}

// compared is a whole stream of CompareVCF.
type compared struct {
	// order lists the kinds of event, less repeats.
	order    []string
	progress *pb.CompareProgress
	rows     []*pb.CompareRow
	files    map[string]string
	result   *pb.CompareResult
}

func (s *testServer) compareVCF(t *testing.T, req *pb.CompareVCFRequest) (compared, error) {
	t.Helper()
	c := compared{files: map[string]string{}}
	stream := must(s.rpc.CompareVCF(t.Context(), req))
	for {
		event, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return c, nil
		} else if err != nil {
			return c, err
		}
		var kind string
		switch event := event.GetEvent().(type) {
		case *pb.CompareVCFResponse_Progress:
			kind, c.progress = "progress", event.Progress
		case *pb.CompareVCFResponse_Rows:
			kind, c.rows = "rows", append(c.rows, event.Rows.GetRows()...)
		case *pb.CompareVCFResponse_Output:
			kind = "output"
			c.files[event.Output.GetName()] += string(event.Output.GetData())
		case *pb.CompareVCFResponse_Result:
			kind, c.result = "result", event.Result
		}
		c.order = slices.Compact(append(c.order, kind))
	}
}

func TestCompareVCFStreamsTheRowsOfHappysTable(t *testing.T) {
	recorded := corpus.Read(t, corpus.Path(t, happyCases+"default-outputs/expected/out.extended.csv"))
	table := must(csv.NewReader(strings.NewReader(string(recorded))).ReadAll())
	var want []string
	for _, row := range table[1:] {
		var cells []string
		for name := range strings.FieldsSeq("Type Subtype Subset Filter TRUTH.TP TRUTH.FN QUERY.TOTAL QUERY.TP QUERY.FP QUERY.UNK FP.gt FP.al") {
			cells = append(cells, row[slices.Index(table[0], name)])
		}
		want = append(want, fmt.Sprintln(strings.Join(cells, " "), row[slices.Index(table[0], "METRIC.F1_Score")] != ""))
	}

	s := start(t, Config{})
	for _, files := range []bool{false, true} {
		req := comparisonRequest(t)
		req.OutputFiles = files
		c := must(s.compareVCF(t, req))
		var got []string
		for _, r := range c.rows {
			got = append(got, fmt.Sprintln(r.GetType(), r.GetSubtype(), r.GetSubset(), r.GetFilter(), r.GetTruthTp(), r.GetTruthFn(),
				r.GetQueryTotal(), r.GetQueryTp(), r.GetQueryFp(), r.GetQueryUnk(), r.GetFpGt(), r.GetFpAl(), r.F1Score != nil))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("files %t (-hap.py +ours):\n%s", files, diff)
		}
		order := []string{"progress", "rows", "result"}
		if files {
			order = slices.Insert(order, 2, "output")
		}
		if !slices.Equal(c.order, order) || c.progress.GetBasesDone() != c.progress.GetBasesTotal() || len(c.result.GetSummary()) != 4 {
			t.Errorf("files %t: got %v, ending in %v and %v", files, c.order, c.progress, c.result)
		}
	}
}

func TestCompareVCFDefaultsAsHappyDoes(t *testing.T) {
	req := comparisonRequest(t)
	req.Engine = pb.MatchEngine_MATCH_ENGINE_UNSPECIFIED
	result := must(start(t, Config{}).compareVCF(t, req)).result
	if result.GetEngine() != pb.MatchEngine_MATCH_ENGINE_XCMP || result.GetSex() != pb.Sex_SEX_FEMALE {
		t.Errorf("got %v", result)
	}
}

func TestCompareVCFRefusesBadRequests(t *testing.T) {
	s := start(t, Config{})
	for name, spoil := range map[string]func(*pb.CompareVCFRequest){
		"no query":               func(r *pb.CompareVCFRequest) { r.Query = nil },
		"unknown engine":         func(r *pb.CompareVCFRequest) { r.Engine = 9 },
		"unknown sex":            func(r *pb.CompareVCFRequest) { r.Sex = 9 },
		"huge distance":          func(r *pb.CompareVCFRequest) { r.LooseMatchDistance = 1 << 31 },
		"percent for alpha":      func(r *pb.CompareVCFRequest) { r.CiAlpha = 5 },
		"report without files":   func(r *pb.CompareVCFRequest) { r.Report = true },
		"stratum without a BED":  func(r *pb.CompareVCFRequest) { r.Strata = []*pb.Stratum{{Name: "a"}} },
		"stratum without a name": func(r *pb.CompareVCFRequest) { r.Strata = []*pb.Stratum{{Bed: r.GetConfident()}} },
		"long location":          func(r *pb.CompareVCFRequest) { r.Locations = []string{strings.Repeat("c", 5000)} },
	} {
		t.Run(name, func(t *testing.T) {
			req := comparisonRequest(t)
			spoil(req)
			_, err := s.compareVCF(t, req)
			wantReason(t, err, fault.InvalidRequest)
		})
	}
}
