package client

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"

	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// cases returns one table of the cases that the Python client runs too.
// testdata/README.md describes them.
func cases[Case any](t *testing.T, table string) (found []Case) {
	t.Helper()
	content, err := os.ReadFile("testdata/cases.json")
	must(t, err)
	var tables map[string]json.RawMessage
	must(t, json.Unmarshal(content, &tables))
	must(t, json.Unmarshal(tables[table], &found))
	return found
}

func seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }

// parseFailure reads CODE or CODE/REASON.
func parseFailure(text string) error {
	name, reason, _ := strings.Cut(text, "/")
	var code codes.Code
	if err := code.UnmarshalJSON([]byte(strconv.Quote(name))); err != nil {
		return err
	}
	return failure(code, reason, "scripted")
}

func TestRetryCases(t *testing.T) {
	for _, test := range cases[struct {
		Name     string
		Replicas int
		Attempts []struct {
			At, Hint           float64
			Error              string
			Answered, Advanced bool
			Wait               *float64
		}
	}](t, "retry") {
		policy, start := retryPolicy{patience: DefaultRetryFor}, time.Now()
		for i, attempt := range test.Attempts {
			st := status.Convert(parseFailure(attempt.Error))
			if attempt.Hint > 0 {
				st, _ = st.WithDetails(&errdetails.RetryInfo{RetryDelay: durationpb.New(seconds(attempt.Hint))})
			}
			if attempt.Answered {
				policy.answered()
			}
			if attempt.Advanced {
				policy.advanced()
			}
			wait, ok := policy.next(st.Err(), test.Replicas, start.Add(seconds(attempt.At)))
			if ok != (attempt.Wait != nil) || ok && (wait < seconds(*attempt.Wait) || wait > seconds(*attempt.Wait*1.5)) {
				t.Errorf("%s, attempt %d: got %v, %v", test.Name, i+1, wait, ok)
			}
		}
	}
}

func TestCallCases(t *testing.T) {
	for _, test := range cases[struct {
		Name, Queries, Stored, Delivered, Error string
		Rank, Path                              bool
		Refusals                                []string
		Requests                                []scriptedRequest
		Uploads                                 int
	}](t, "calls") {
		t.Run(test.Name, func(t *testing.T) {
			server := &scriptedServer{t: t, requests: test.Requests, refusals: test.Refusals}
			for name := range strings.FieldsSeq(test.Stored) {
				server.stored = append(server.stored, contentOf(name))
			}
			req, dir := &pb.ScoreVCFRequest{Rank: test.Rank}, t.TempDir()
			if test.Path {
				req.Truth = &pb.File{Source: &pb.File_Path{Path: "truth.vcf"}}
			}
			for name := range strings.FieldsSeq(test.Queries) {
				if name != "absent" {
					must(t, os.WriteFile(filepath.Join(dir, name), contentOf(name), 0o600))
				}
				req.Queries = append(req.Queries, &pb.Query{Label: name, Vcf: File(filepath.Join(dir, name))})
			}
			var delivered []string
			err := dial(t, Options{}, server.listen("127.0.0.1:0")).ScoreVCF(t.Context(), req, func(event *pb.ScoreVCFResponse) error {
				if p := event.GetProgress(); p != nil && (p.GetDone() != event.GetQueryIndex() || int(p.GetTotal()) != len(req.GetQueries())) {
					return fmt.Errorf("wrong progress: %v", event)
				}
				// One "+big" stands for several events.
				if word := spell(event); event.GetOutput() == nil || !slices.Contains(delivered, word) {
					delivered = append(delivered, word)
				}
				return nil
			})
			if got := strings.Join(delivered, " "); got != test.Delivered {
				t.Errorf("got %q, want %q", got, test.Delivered)
			}
			var want error
			if test.Error != "" {
				want = parseFailure(test.Error)
			}
			if status.Code(err) != status.Code(want) || Reason(err) != Reason(want) {
				t.Errorf("got the error %v, want %v", err, want)
			}
			server.stop()
			if len(server.requests) > 0 || server.uploads != test.Uploads {
				t.Errorf("%d requests were not made, and there were %d uploads, not %d", len(server.requests), server.uploads, test.Uploads)
			}
		})
	}
}

func TestFolderCases(t *testing.T) {
	for _, test := range cases[struct{ Name, Kind, Files, Sent string }](t, "folders") {
		dir := t.TempDir()
		for name := range strings.FieldsSeq(test.Files) {
			if path := filepath.Join(dir, name); strings.HasSuffix(name, "/") {
				must(t, os.Mkdir(path, 0o700))
			} else {
				must(t, os.WriteFile(path, contentOf(name), 0o600))
			}
		}
		files, _, err := AnnotationFiles(dir)
		if test.Kind == "taxdump" {
			files, err = TaxdumpFiles(dir)
		}
		var sent []string
		for _, file := range files {
			sent = append(sent, filepath.Base(file.GetName()))
		}
		if got := strings.Join(sent, " "); got != test.Sent || (err == nil) != (got != "") {
			t.Errorf("%s: got %q, %v; want %q", test.Name, got, err, test.Sent)
		}
	}
}
