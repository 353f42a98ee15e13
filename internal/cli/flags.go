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
	"github.com/truthscore/truthscore/internal/confine/worker"
	"github.com/truthscore/truthscore/internal/variant/happy"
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

// defaults gives flags the defaults that other packages define. Kong's variables
// could too, but it expands each of them anew for every flag, which slows the start.
func defaults() kong.Option {
	byFlag := map[string]string{
		"queue":         strconv.Itoa(server.DefaultQueue),
		"max-streams":   strconv.Itoa(server.DefaultStreams),
		"stall-timeout": server.DefaultStall.String(),
		"max-upload":    humanize.IBytes(server.DefaultUploadBytes),
		"store-quota":   humanize.IBytes(server.DefaultStoreBytes),
		"job-timeout":   worker.DefaultTimeout.String(),
		"job-memory":    humanize.IBytes(worker.DefaultMemory),
		"happy-memory":  humanize.IBytes(happy.DefaultMemory),
		"happy-cache":   humanize.IBytes(happy.DefaultCacheSize),
		"timeout":       client.DefaultTimeout.String(),
		"retry-for":     client.DefaultRetryFor.String(),
	}
	return kong.PostBuild(func(parser *kong.Kong) error {
		for _, command := range parser.Model.Children {
			for _, flag := range command.Flags {
				if value, ok := byFlag[flag.Name]; ok {
					flag.Default, flag.HasDefault = value, true
				}
			}
		}
		return nil
	})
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
