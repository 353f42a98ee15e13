package server

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"slices"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/auth"

	"github.com/truthscore/truthscore/internal/fault"
)

// authenticate checks the caller's bearer token. Client certificates are checked
// earlier, by the TLS handshake.
func (s *Server) authenticate(ctx context.Context) (context.Context, error) {
	switch presented, err := auth.AuthFromMD(ctx, "bearer"); {
	case s.accepts(presented):
		return ctx, nil
	case err != nil:
		return nil, fault.New(fault.Unauthenticated, "this server needs a bearer token; clients read it from TRUTHSCORE_TOKEN")
	default:
		return nil, fault.New(fault.Unauthenticated, "the bearer token is not one of this server's")
	}
}

func (s *Server) accepts(presented string) bool {
	return len(s.cfg.Tokens) == 0 || slices.ContainsFunc(s.cfg.Tokens, func(token string) bool {
		// Comparing hashes keeps a token's length from showing in the time taken.
		got, want := sha256.Sum256([]byte(presented)), sha256.Sum256([]byte(token))
		return subtle.ConstantTimeCompare(got[:], want[:]) == 1
	})
}
