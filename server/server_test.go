package server

import (
	"context"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	reflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/grpc/status"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/digest"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

func (s *testServer) services(ctx context.Context) (string, error) {
	stream := must(reflectionpb.NewServerReflectionClient(s.conn).ServerReflectionInfo(ctx))
	_ = stream.Send(&reflectionpb.ServerReflectionRequest{MessageRequest: &reflectionpb.ServerReflectionRequest_ListServices{}})
	listed, err := stream.Recv()
	return listed.GetListServicesResponse().String(), err
}

func (s *testServer) healthStatus(ctx context.Context) healthpb.HealthCheckResponse_ServingStatus {
	health, _ := healthpb.NewHealthClient(s.conn).Check(ctx, &healthpb.HealthCheckRequest{Service: "truthscore.v1.ScoringService"})
	return health.GetStatus()
}

// openUpload returns an unfinished upload that its handler has begun to read.
func (s *testServer) openUpload(ctx context.Context) grpc.ClientStreamingClient[pb.UploadRequest, pb.UploadResponse] {
	stream := must(s.rpc.Upload(ctx))
	for range 3 * windowBytes >> 20 {
		_ = stream.Send(&pb.UploadRequest{Data: make([]byte, 1<<20)})
	}
	return stream
}

func (s *testServer) get(path, token string) int {
	request, response := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
	request.Header.Set("Authorization", "Bearer "+token)
	s.Monitor(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}), true).ServeHTTP(response, request)
	return response.Code
}

func TestTokensGuardAllButProbes(t *testing.T) {
	s := start(t, Config{Tokens: []string{"old-secret", "new-secret"}})
	for token, want := range map[string]fault.Reason{"old-secret": "", "new-secret": "", "bad-secret": fault.Unauthenticated, "": fault.Unauthenticated} {
		ctx := t.Context()
		if token != "" {
			ctx = metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+token)
		}
		_, err := s.rpc.ResolveRound(ctx, &pb.ResolveRoundRequest{})
		wantReason(t, err, want)
		_, err = s.upload(ctx, "abc")
		wantReason(t, err, want)
		services, err := s.services(ctx)
		wantReason(t, err, want)
		if strings.Contains(services, "truthscore.v1.ScoringService") != (want == "") {
			t.Errorf("with %q, reflection lists %q", token, services)
		}
		if code := s.get("/metrics", token); (code == http.StatusOK) != (want == "") {
			t.Errorf("with %q, /metrics gives %d", token, code)
		}
		if s.healthStatus(ctx) != healthpb.HealthCheckResponse_SERVING || s.get("/healthz", token) != http.StatusOK {
			t.Errorf("with %q, a probe fails", token)
		}
	}
	if log := s.logged.String(); strings.Contains(log, "secret") || strings.Contains(log, digest.OfBytes([]byte("abc"))) {
		t.Errorf("the log holds a token or a digest:\n%s", log)
	}
}

func TestFindMissingFiles(t *testing.T) {
	s := start(t, Config{})
	stored, absent := must(s.upload(t.Context(), "abc")), digest.OfBytes([]byte("def"))
	sketch := digest.OfBytes([]byte("abc\x00\x00\x00\x00\x00\x00\x00\x03"))
	missing := must(s.rpc.FindMissingFiles(t.Context(),
		&pb.FindMissingFilesRequest{Sha256: []string{stored, absent}, Sketches: []string{sketch, stored}}))
	if !slices.Equal(missing.GetSha256(), []string{absent}) || !slices.Equal(missing.GetSketches(), []string{stored}) {
		t.Errorf("got %v", missing)
	}
	_, err := s.rpc.FindMissingFiles(t.Context(), &pb.FindMissingFilesRequest{Sketches: []string{".."}})
	wantReason(t, err, fault.InvalidRequest)
	_, err = s.rpc.FindMissingFiles(t.Context(), &pb.FindMissingFilesRequest{Sha256: slices.Repeat([]string{absent}, MaxFiles+1)})
	wantReason(t, err, fault.LimitExceeded)
}

func TestUploadLimit(t *testing.T) {
	s := start(t, Config{Limits: Limits{UploadBytes: 3}})
	_, err := s.upload(t.Context(), "abc")
	wantReason(t, err, "")
	_, err = s.upload(t.Context(), "abcd")
	wantReason(t, err, fault.LimitExceeded)
}

func TestStreamLimit(t *testing.T) {
	s := start(t, Config{Limits: Limits{Streams: 1}})
	first := s.openUpload(t.Context())
	_, err := s.upload(t.Context(), "abc")
	wantReason(t, err, fault.QueueFull)
	must(first.CloseAndRecv())
	_, err = s.upload(t.Context(), "abc")
	wantReason(t, err, "")
}

func TestASilentUploadIsEnded(t *testing.T) {
	s := start(t, Config{Limits: Limits{Stall: 20 * time.Millisecond}})
	err := must(s.rpc.Upload(t.Context())).RecvMsg(&pb.UploadResponse{})
	s.Stop()
	if log := s.logged.String(); status.Code(err) != codes.Canceled || !strings.Contains(log, "the client sent nothing for 20ms") || !strings.Contains(log, "reason=STALLED") {
		t.Errorf("got %v, and logged:\n%s", err, log)
	}
}

func TestShutdownDrains(t *testing.T) {
	s := start(t, Config{})
	running := s.openUpload(t.Context())
	done := make(chan struct{})
	go func() {
		s.Shutdown(t.Context())
		close(done)
	}()
	var err error
	for err == nil {
		_, err = s.rpc.ResolveRound(t.Context(), &pb.ResolveRoundRequest{})
	}
	wantReason(t, err, fault.ShuttingDown)
	if s.healthStatus(t.Context()) != healthpb.HealthCheckResponse_NOT_SERVING || s.get("/healthz", "") != http.StatusServiceUnavailable {
		t.Error("a probe does not say NOT_SERVING")
	}
	if _, err := running.CloseAndRecv(); err != nil {
		t.Errorf("the call in progress failed: %v", err)
	}
	<-done
}

func TestShutdownEndsWhatOutlastsIt(t *testing.T) {
	s := start(t, Config{})
	running := s.openUpload(t.Context())
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	s.Shutdown(ctx)
	if _, err := running.CloseAndRecv(); status.Code(err) != codes.Unavailable {
		t.Errorf("got %v, want UNAVAILABLE", err)
	}
}
