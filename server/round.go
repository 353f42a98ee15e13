package server

import (
	"context"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/variant/minos"
	"github.com/truthscore/truthscore/internal/variant/round"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// ResolveRound tells which scoring version a round uses.
func (s *Server) ResolveRound(ctx context.Context, req *pb.ResolveRoundRequest) (*pb.ResolveRoundResponse, error) {
	passed, err := decodeVersion(req.GetScoringVersion())
	if err != nil {
		return nil, err
	}
	ctx, end := s.cfg.Telemetry.Stage(ctx, "round")
	resolution, err := s.cfg.Rounds.Resolve(ctx, req.GetRoundId(), passed)
	end(err)
	if err != nil {
		return nil, err
	}
	return &pb.ResolveRoundResponse{Round: encodeRound(resolution)}, nil
}

// ForgetRound drops a round's version, so that it is settled anew when next seen.
func (s *Server) ForgetRound(ctx context.Context, req *pb.ForgetRoundRequest) (*pb.ForgetRoundResponse, error) {
	had, err := s.cfg.Rounds.Forget(ctx, req.GetRoundId())
	switch {
	case err != nil:
		return nil, err
	case had.Version == "":
		return &pb.ForgetRoundResponse{}, nil
	default:
		return &pb.ForgetRoundResponse{Round: encodeRound(had)}, nil
	}
}

// decodeVersion returns the version that a request passes, or "" for none.
func decodeVersion(version pb.ScoringVersion) (minos.Version, error) {
	switch version {
	case pb.ScoringVersion_SCORING_VERSION_UNSPECIFIED:
		return "", nil
	case pb.ScoringVersion_SCORING_VERSION_V1:
		return minos.V1, nil
	case pb.ScoringVersion_SCORING_VERSION_V2:
		return minos.V2, nil
	}
	return "", fault.New(fault.InvalidRequest, "this server knows scoring versions v1 and v2, but not number %d", version)
}

func encodeRound(resolution round.Resolution) *pb.RoundVersion {
	return &pb.RoundVersion{
		RoundId: resolution.ID,
		Version: map[minos.Version]pb.ScoringVersion{
			minos.V1: pb.ScoringVersion_SCORING_VERSION_V1,
			minos.V2: pb.ScoringVersion_SCORING_VERSION_V2,
		}[resolution.Version],
		Source: map[round.Source]pb.VersionSource{
			round.FromRequest: pb.VersionSource_VERSION_SOURCE_REQUEST,
			round.FromNetwork: pb.VersionSource_VERSION_SOURCE_NETWORK,
			round.FromSaved:   pb.VersionSource_VERSION_SOURCE_SAVED,
			round.FromDefault: pb.VersionSource_VERSION_SOURCE_DEFAULT,
		}[resolution.Source],
	}
}
