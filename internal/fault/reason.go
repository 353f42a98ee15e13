package fault

// Reason is a stable name for a kind of failure. Reasons are part of the API.
type Reason string

// Faults in what was sent.
const (
	InvalidRequest     Reason = "INVALID_REQUEST"
	InvalidRegion      Reason = "INVALID_REGION"
	MalformedFile      Reason = "MALFORMED_FILE"
	AmbiguousSample    Reason = "AMBIGUOUS_SAMPLE"
	AmbiguousSex       Reason = "AMBIGUOUS_SEX"
	TargetsNotInTruth  Reason = "TARGETS_NOT_IN_TRUTH"
	NoCommonContig     Reason = "NO_COMMON_CONTIG"
	WrongAssembly      Reason = "WRONG_ASSEMBLY"
	IncomparableRecord Reason = "INCOMPARABLE_RECORD"
	FileNotFound       Reason = "FILE_NOT_FOUND"
	FileNotStored      Reason = "FILE_NOT_STORED"
	PathNotAllowed     Reason = "PATH_NOT_ALLOWED"
	Unauthenticated    Reason = "UNAUTHENTICATED"
	LimitExceeded      Reason = "LIMIT_EXCEEDED"
)

// Sound inputs that leave nothing to score.
const (
	NothingToCount Reason = "NOTHING_TO_COUNT"
	NoTargets      Reason = "NO_TARGETS"
)

// Scores that are withheld, because the number would mislead.
const (
	TooComplex       Reason = "TOO_COMPLEX"
	NothingFound     Reason = "NOTHING_FOUND"
	HappyWouldDiffer Reason = "HAPPY_WOULD_DIFFER"
)

// Faults in the server's set-up or a round's state.
const (
	RoundConflict     Reason = "ROUND_CONFLICT"
	NoVersionSource   Reason = "NO_VERSION_SOURCE"
	NoTaxonomy        Reason = "NO_TAXONOMY"
	EngineUnavailable Reason = "ENGINE_UNAVAILABLE"
)

// Ways in which real hap.py fails.
const (
	HappyNoSDF     Reason = "HAPPY_NO_SDF"
	HappyNoSummary Reason = "HAPPY_NO_SUMMARY"
	HappyNoVCF     Reason = "HAPPY_NO_VCF"
)

// Faults of the moment.
const (
	TimedOut     Reason = "TIMED_OUT"
	OutOfMemory  Reason = "OUT_OF_MEMORY"
	WorkerDied   Reason = "WORKER_DIED"
	FileChanged  Reason = "FILE_CHANGED"
	QueueFull    Reason = "QUEUE_FULL"
	StoreFull    Reason = "STORE_FULL"
	Stalled      Reason = "STALLED"
	ShuttingDown Reason = "SHUTTING_DOWN"
	Internal     Reason = "INTERNAL"
)

// Retryable reports whether the same request could succeed later.
func (r Reason) Retryable() bool {
	switch r {
	case TimedOut, WorkerDied, FileChanged, QueueFull, StoreFull, Stalled, ShuttingDown, Internal:
		return true
	default:
		return false
	}
}
