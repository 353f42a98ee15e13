package cli

import (
	"context"

	"github.com/truthscore/truthscore/server"
)

// engineFlags choose what compares callsets.
type engineFlags struct {
	Engine string `group:"local" enum:"native,happy,shadow" default:"native" help:"native, happy (real hap.py) or shadow (hap.py's result, and how the native engine's differs)."`

	Happy         string   `group:"local" placeholder:"PATH" help:"Run this hap.py, under bubblewrap."`
	HappyImage    string   `group:"local" placeholder:"REF" help:"Run hap.py from this Docker image instead."`
	HappyReadOnly []string `group:"local" sep:":" placeholder:"PATH" help:"Also show a local hap.py this file or folder. May be repeated."`
	HappyMemory   byteSize `group:"local" help:"How much memory one run of hap.py may use."`
	HappyCache    byteSize `group:"local" help:"Space for references prepared for hap.py."`
}

// chooseEngine is the part that sets the engine.
func (f *engineFlags) chooseEngine(_ context.Context, _ *app, cfg *server.Config) error {
	switch {
	case f.Engine != "native":
		cfg.Happy = &server.Happy{
			Executable: f.Happy, Image: f.HappyImage, ReadOnly: f.HappyReadOnly, Shadow: f.Engine == "shadow",
			MemoryBytes: int64(f.HappyMemory), CacheBytes: int64(f.HappyCache),
		}
	case f.Happy != "" || f.HappyImage != "":
		cfg.Log.Warn("hap.py is not run without --engine happy or --engine shadow")
	}
	return nil
}
