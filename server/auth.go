package server

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/auth"

	"github.com/truthscore/truthscore/internal/fault"
)

// authenticate checks the caller's bearer token. Client certificates are checked
// earlier, by the TLS handshake.
func (s *Server) authenticate(ctx context.Context) (context.Context, error) {
	if len(s.cfg.Tokens) == 0 {
		return ctx, nil
	}
	presented, err := auth.AuthFromMD(ctx, "bearer")
	if err != nil {
		return nil, fault.New(fault.Unauthenticated, "this server needs a bearer token; clients read it from TRUTHSCORE_TOKEN")
	}
	// Comparing hashes keeps a token's length from showing in the time taken.
	got := sha256.Sum256([]byte(presented))
	for _, token := range s.cfg.Tokens {
		if want := sha256.Sum256([]byte(token)); subtle.ConstantTimeCompare(got[:], want[:]) == 1 {
			return ctx, nil
		}
	}
	return nil, fault.New(fault.Unauthenticated, "the bearer token is not one of this server's")
}
