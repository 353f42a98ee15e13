package server

import (
	"cmp"
	"crypto/tls"
	"log/slog"
	"runtime"
	"time"

	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"
)

// Config describes a Server. Its zero value is a server with the native engine
// that keeps nothing once it has stopped, and that anyone who reaches it may call.
type Config struct {
	// Version is the product version that results name.
	Version string
	// Log defaults to none.
	Log *slog.Logger
	// TracerProvider and MeterProvider get the spans and metrics. Each defaults to none.
	TracerProvider trace.TracerProvider
	MeterProvider  metric.MeterProvider
	// Limits bounds what callers may ask for.
	Limits Limits

	// Happy, if set, has real hap.py compare callsets in place of the native engine.
	Happy *Happy
	// Threads bounds the cores that one native comparison uses. The default is all.
	Threads int
	// Unconfined lets jobs run even where workers cannot be confined, as on macOS.
	// Where they can be, they still are.
	Unconfined bool

	// StateDir is the folder for rounds and uploads. Without one, or while it cannot
	// be written, rounds are kept in memory and uploads in a temporary folder.
	StateDir string
	// SharedState says that other servers rely on what this one keeps in StateDir.
	// The server then neither starts nor serves unless it can write there.
	SharedState bool
	// UploadDir is the folder for uploads. The default is "files" in StateDir.
	UploadDir string

	// PlatformURL is the Minos platform, which publishes the scoring version.
	PlatformURL string
	// PlatformTimeout is how long to wait for the platform. The default is a minute.
	PlatformTimeout time.Duration
	// SavedVersionFile holds the last version that the platform gave.
	SavedVersionFile string
	// OvercallStrict applies to a request that leaves it unset.
	OvercallStrict bool
	// Taxdump is the folder or archive of the taxonomy for requests that bring none.
	Taxdump string

	// DataRoots are the folders under which requests may name paths.
	DataRoots []string
	// AnyPath lets requests name any file or pipe that this process can open. It
	// is for a server that only its own user can reach.
	AnyPath bool

	// TLS, if set, secures every connection.
	TLS *tls.Config
	// Tokens, if any, are the bearer tokens of which a caller must present one.
	Tokens []string
}

// Happy tells where real hap.py is. A zero limit takes its default.
type Happy struct {
	// Executable is a local hap.py, which runs under bubblewrap. Image is a Docker
	// image whose entry point is hap.py. Exactly one of them is set.
	Executable, Image string
	// ReadOnly lists more files and folders that a local hap.py needs.
	ReadOnly []string
	// Shadow also runs the native engine, and has results tell how the two differ.
	Shadow bool
	// MemoryBytes bounds all the processes of one run together.
	MemoryBytes int64
	// CacheBytes bounds the references that are kept prepared for hap.py.
	CacheBytes int64
}

// Limits bounds what callers may ask for. A zero field takes its default.
type Limits struct {
	// Jobs is how many callsets or tables are worked on at once. The default is the
	// CPU count. While all of them are long ones, one more may run.
	Jobs int
	// Queue is how many scoring calls may be in progress beyond that number.
	Queue int
	// JobTime bounds the work on one callset or table.
	JobTime time.Duration
	// JobMemoryBytes bounds each worker.
	JobMemoryBytes int64
	// UploadBytes is the size of the largest upload.
	UploadBytes int64
	// StoreBytes bounds all uploads together. The least recently used make room.
	StoreBytes int64
	// KeepFreeBytes is the space that uploads leave free on their disk. The default
	// is a quarter of what they could take, up to 4 GiB.
	KeepFreeBytes int64
	// Streams is how many streaming calls may be open, over all connections.
	Streams int
	// Stall is how long a client may leave a stream unread or unwritten.
	Stall time.Duration
}

// Default and fixed limits.
const (
	DefaultQueue       = 64
	DefaultUploadBytes = 32 << 30
	DefaultStoreBytes  = 64 << 30
	DefaultStreams     = 512
	DefaultStall       = time.Minute

	// MaxFiles is how many files a request may name.
	MaxFiles = 10_000
)

func (l Limits) orDefaults() Limits {
	l.Jobs = cmp.Or(l.Jobs, runtime.GOMAXPROCS(0))
	l.Queue = cmp.Or(l.Queue, DefaultQueue)
	l.UploadBytes = cmp.Or(l.UploadBytes, DefaultUploadBytes)
	l.StoreBytes = cmp.Or(l.StoreBytes, DefaultStoreBytes)
	l.Streams = cmp.Or(l.Streams, DefaultStreams)
	l.Stall = cmp.Or(l.Stall, DefaultStall)
	return l
}

// ConfigError is a [Config] that no machine could serve, as opposed to one that
// this machine cannot.
type ConfigError struct{ error }

// Unwrap returns what is wrong with the Config.
func (e ConfigError) Unwrap() error { return e.error }
