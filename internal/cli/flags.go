package cli

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/dustin/go-humanize"

	"github.com/truthscore/truthscore/client"
	"github.com/truthscore/truthscore/internal/happy"
	"github.com/truthscore/truthscore/internal/worker"
	"github.com/truthscore/truthscore/server"
)

// localGroup holds the flags that set up the service. A client of another
// process's server cannot honour them.
const localGroup = "local"

func flagGroups() []kong.Group {
	return []kong.Group{
		{Key: localGroup, Title: "Running the service:"},
		{Key: "remote", Title: "Using a server:"},
		{Key: "access", Title: "Access:"},
		{Key: "limits", Title: "Limits:"},
		{Key: "telemetry", Title: "Logs and metrics:"},
	}
}

// defaults lets struct tags name the defaults that other packages define.
func defaults() kong.Vars {
	return kong.Vars{
		"queue":        strconv.Itoa(server.DefaultQueue),
		"streams":      strconv.Itoa(server.DefaultStreams),
		"stall":        server.DefaultStall.String(),
		"upload":       humanize.IBytes(server.DefaultUploadBytes),
		"job_timeout":  worker.DefaultTimeout.String(),
		"job_memory":   humanize.IBytes(worker.DefaultMemory),
		"happy_memory": humanize.IBytes(happy.DefaultMemory),
		"happy_cache":  humanize.IBytes(happy.DefaultCacheSize),
		"timeout":      client.DefaultTimeout.String(),
		"retry_for":    client.DefaultRetryFor.String(),
	}
}

// byteSize is a flag such as "512MiB" or "2 GB".
type byteSize int64

func (b *byteSize) UnmarshalText(text []byte) error {
	size, err := humanize.ParseBytes(string(text))
	if err != nil || size == 0 || size > math.MaxInt64 {
		return fmt.Errorf("%q is not a size such as 512MiB", text)
	}
	*b = byteSize(size)
	return nil
}

// minosSwitch is a boolean flag whose environment variable is read as Minos reads
// its own: what is not a way to say yes means no.
type minosSwitch bool

func (s *minosSwitch) Decode(ctx *kong.DecodeContext) error {
	*s = true
	if ctx.Scan.Peek().Type == kong.FlagValueToken {
		word := strings.ToLower(strings.TrimSpace(ctx.Scan.Pop().String()))
		*s = minosSwitch(slices.Contains([]string{"1", "true", "yes", "on"}, word))
	}
	return nil
}

func (*minosSwitch) IsBool() bool { return true }
