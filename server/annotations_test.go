package server

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/truthscore/truthscore/demo"
	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/testkit/corpus"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// annotate reads a whole stream as a stock client would.
func (s *testServer) annotate(t *testing.T, req *pb.ScoreAnnotationsRequest) (events []*annotationEvent, err error) {
	t.Helper()
	stream := must(s.rpc.ScoreAnnotations(t.Context(), req))
	for {
		event, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return events, nil
		}
		if err != nil {
			return events, err
		}
		events = append(events, event)
	}
}

func annotationKinds(events []*annotationEvent) string {
	var kinds []string
	for _, event := range events {
		message := event.ProtoReflect()
		kinds = append(kinds, string(message.WhichOneof(message.Descriptor().Oneofs().Get(0)).Name()))
	}
	return strings.Join(kinds, " ")
}

func TestAnnotationStream(t *testing.T) {
	s := start(t, Config{Version: "1.2.3", Taxdump: corpus.Path(t, "demo/taxdump")})
	req := &pb.ScoreAnnotationsRequest{
		RoundId: "r", ScoringVersion: pb.ScoringVersion_SCORING_VERSION_V2,
		Table: "true,taxID_a\n562,662101\n83333,543\n9606,77\n9606,0\n,562\n",
	}

	// The worker first has the taxonomy without its names, and must then read them.
	req.ScoresOnly = true
	if got := annotationKinds(must(s.annotate(t, req))); got != "round progress summary notes section purity classification scores" {
		t.Errorf("scores only: got %s", got)
	}
	req.ScoresOnly = false
	events := must(s.annotate(t, req))
	if got := annotationKinds(events); got != "round progress summary notes section taxa called_taxa confusion uncollapsed_confusion false_taxa purity classification scores" {
		t.Fatalf("got %s", got)
	}
	want := []proto.Message{
		&pb.AnnotationSummary{
			Rank: "genus", FilesScored: 1, RowsRead: 5, RowsWithTruth: 4, EqualAbundances: true, ProductVersion: "1.2.3",
			Taxonomy:     &pb.TaxonomyInfo{Source: "server", Files: []string{"nodes.dmp", "merged.dmp", "names.dmp"}, Nodes: 19, MergedIds: 1},
			UnknownIds:   &pb.TaxidCount{Count: 1, Examples: []string{"77"}},
			MergedIds:    &pb.TaxidCount{Count: 1, Examples: []string{"662101"}},
			AboveRankIds: &pb.TaxidCount{Count: 1, Examples: []string{"543"}},
		},
		&pb.Taxa{Taxa: []*pb.Taxon{{Label: "561", Name: "Escherichia", Rank: "genus"}, {Label: "9605", Name: "Homo", Rank: "genus"}}},
		&pb.Confusion{Annotator: "a", Cells: []*pb.ConfusionCell{
			{Truth: "561", Call: "561", Reads: 1}, {Truth: "561", Call: "other", Reads: 1},
			{Truth: "9605", Call: "0", Reads: 1}, {Truth: "9605", Call: "other", Reads: 1},
		}},
	}
	got := []proto.Message{events[2].GetSummary(), events[5].GetTaxa(), events[7].GetConfusion()}
	if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" {
		t.Error(diff)
	}
}

func TestWorkerKeepsNoStaleTaxonomy(t *testing.T) {
	folder := t.TempDir()
	s := start(t, Config{Taxdump: folder})
	nodes := func(genus int) []byte { return fmt.Appendf(nil, "%d|1|genus\n5|%[1]d|species\n", genus) }
	wantGenus := func(want string, taxdump ...*pb.File) {
		t.Helper()
		events := must(s.annotate(t, &pb.ScoreAnnotationsRequest{Table: "true,taxID_a\n5,5", Taxdump: taxdump}))
		if got := events[4].GetTaxa().GetTaxa()[0].GetLabel(); got != want {
			t.Errorf("5 is in genus %s, want %s", got, want)
		}
	}
	for _, genus := range []int{2, 3} {
		if err := os.WriteFile(filepath.Join(folder, "nodes.dmp"), nodes(genus), 0o644); err != nil {
			t.Fatal(err)
		}
		wantGenus(fmt.Sprint(genus))
	}
	for _, genus := range []int{7, 7, 8} {
		wantGenus(fmt.Sprint(genus), &pb.File{Name: "nodes.dmp", Source: &pb.File_Content{Content: nodes(genus)}})
	}
}

func TestManyTaxaComeInSmallMessages(t *testing.T) {
	const taxa = 6000
	table := []byte("true,taxID_a\n")
	for i := range taxa {
		table = fmt.Appendf(table, "\xff%0900d,\xff%0900[1]d\n", i) // not UTF-8, and 5 MB of labels
	}
	path := filepath.Join(t.TempDir(), "t.csv")
	if err := os.WriteFile(path, table, 0o644); err != nil {
		t.Fatal(err)
	}
	s := start(t, Config{DataRoots: []string{filepath.Dir(path)}})
	var counts [3]int
	for _, event := range must(s.annotate(t, &pb.ScoreAnnotationsRequest{Rank: "none", Inputs: []*pb.File{{Source: &pb.File_Path{Path: "t.csv"}}}})) {
		if size := proto.Size(event); size > 2*annotationRunBytes {
			t.Fatalf("an event has %d bytes", size)
		}
		counts[0] += len(event.GetTaxa().GetTaxa())
		counts[1] += len(event.GetConfusion().GetCells())
		counts[2] += len(event.GetPurity().GetTaxa())
	}
	if counts != [3]int{taxa, taxa, taxa} {
		t.Errorf("got %v taxa, cells and purity rows, want %d of each", counts, taxa)
	}
}

func TestAnnotationRefusals(t *testing.T) {
	const table = "true,taxID_a\n1,1\n"
	s, sound := start(t, Config{}), demo.Annotations()
	for _, c := range []struct {
		req    *pb.ScoreAnnotationsRequest
		reason fault.Reason
		want   string
	}{
		{&pb.ScoreAnnotationsRequest{}, fault.InvalidRequest, "one of inputs, table and outputs"},
		{&pb.ScoreAnnotationsRequest{Table: table, Inputs: sound.GetInputs()}, fault.InvalidRequest, "one of inputs, table and outputs"},
		{&pb.ScoreAnnotationsRequest{Table: table, Rank: "g,genus"}, fault.InvalidRequest, "genus is given twice"},
		{&pb.ScoreAnnotationsRequest{Table: table, Rank: "none", Truth: sound.GetInputs()[0]}, fault.InvalidRequest, "is a table"},
		{&pb.ScoreAnnotationsRequest{Table: table}, fault.NoTaxonomy, "--rank none"},
		{&pb.ScoreAnnotationsRequest{Table: table, Rank: "genuss", Taxdump: sound.GetTaxdump()}, fault.InvalidRequest, `"genuss" is not a rank`},
		{&pb.ScoreAnnotationsRequest{Table: table, Taxdump: sound.GetTaxdump()[1:]}, fault.MalformedFile, "no nodes.dmp"},
		{&pb.ScoreAnnotationsRequest{Table: table + "1\n", Rank: "none"}, fault.MalformedFile, "table line 3"},
	} {
		events, err := s.annotate(t, c.req)
		wantReason(t, err, c.reason)
		isResult := func(event *annotationEvent) bool { return event.GetProgress() == nil }
		if err == nil || !strings.Contains(err.Error(), c.want) || slices.ContainsFunc(events, isResult) {
			t.Errorf("got %v after [%s], want %q and no result", err, annotationKinds(events), c.want)
		}
	}

	gone := filepath.Join(t.TempDir(), "gone")
	_, err := start(t, Config{Taxdump: gone}).annotate(t, &pb.ScoreAnnotationsRequest{Table: table})
	if wantReason(t, err, fault.NoTaxonomy); strings.Contains(fmt.Sprint(err), gone) {
		t.Errorf("%v shows a host path", err)
	}
}
