package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/truthscore/truthscore/client"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

type roundCommand struct {
	ID             string      `arg:"" help:"The round, such as 2026-09-25T22:41:00+00:00."`
	ScoringVersion versionFlag `placeholder:"v1|v2" help:"The version that the platform stamped on the round."`
	Forget         bool        `env:"-" help:"Drop the round's version, to undo a mistake. It is settled anew when the round is next seen."`
	JSON           bool        `help:"Print JSON."`

	connectFlags
}

func (*roundCommand) Help() string {
	return `A round's version is settled when the round is first seen: the one passed, else the platform's, else the last one
that the platform gave, else v1. Once the round has a score, only --forget can change it.

    $ truthscore round --scoring-version v2 2026-09-25T22:41:00+00:00
    round 2026-09-25T22:41:00+00:00 uses v2 (source: request)`
}

func (c *roundCommand) Run(ctx context.Context, a *app) error {
	service, err := c.connect(ctx, a)
	if err != nil {
		return err
	}
	if c.Forget {
		return c.forget(ctx, a, service)
	}
	round, err := service.ResolveRound(ctx, &pb.ResolveRoundRequest{RoundId: c.ID, ScoringVersion: pb.ScoringVersion(c.ScoringVersion)})
	if err != nil {
		return err
	}
	version, source := roundWords(round)
	if c.JSON {
		return json.NewEncoder(a.stdout).Encode(map[string]string{"round": c.ID, "version": version, "version_source": source})
	}
	_, err = fmt.Fprintf(a.stdout, "round %s uses %s (source: %s)\n", printable(c.ID), version, source)
	return err
}

func (c *roundCommand) forget(ctx context.Context, a *app, service *client.Client) error {
	had, err := service.ForgetRound(ctx, &pb.ForgetRoundRequest{RoundId: c.ID})
	if err != nil {
		return err
	}
	if had == nil {
		return fmt.Errorf("round %s is not known here, so nothing was forgotten; check the id, and --server or --state-dir", c.ID)
	}
	version, source := roundWords(had)
	if c.JSON {
		return json.NewEncoder(a.stdout).Encode(map[string]any{"round": c.ID, "version": version, "version_source": source, "forgotten": true})
	}
	_, err = fmt.Fprintf(a.stdout, "forgot round %s, which used %s (source: %s)\n", printable(c.ID), version, source)
	return err
}

// roundWords returns a version and its source as users know them: "v2", "network".
func roundWords(round *pb.RoundVersion) (version, source string) {
	return strings.ToLower(strings.TrimPrefix(round.GetVersion().String(), "SCORING_VERSION_")),
		strings.ToLower(strings.TrimPrefix(round.GetSource().String(), "VERSION_SOURCE_"))
}

// versionFlag is --scoring-version.
type versionFlag pb.ScoringVersion

func (v *versionFlag) UnmarshalText(text []byte) error {
	*v = versionFlag(pb.ScoringVersion_value["SCORING_VERSION_"+strings.ToUpper(string(text))])
	if *v == 0 && len(text) > 0 {
		return fmt.Errorf("%q is neither v1 nor v2", text)
	}
	return nil
}
