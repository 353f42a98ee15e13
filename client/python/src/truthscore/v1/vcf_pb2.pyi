from truthscore.v1 import files_pb2 as _files_pb2
from truthscore.v1 import round_pb2 as _round_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
FP_ZYGOSITY_CALL: FpZygosity
FP_ZYGOSITY_HET: FpZygosity
FP_ZYGOSITY_UNSPECIFIED: FpZygosity
OUTPUT_KIND_ANNOTATED_VCF: OutputKind
OUTPUT_KIND_ANNOTATED_VCF_CSI: OutputKind
OUTPUT_KIND_ANNOTATED_VCF_INDEX: OutputKind
OUTPUT_KIND_SUMMARY_CSV: OutputKind
OUTPUT_KIND_UNSPECIFIED: OutputKind
RECORD_SELECTION_ALL: RecordSelection
RECORD_SELECTION_ERRORS: RecordSelection
RECORD_SELECTION_UNSPECIFIED: RecordSelection
RULES_NETWORK: Rules
RULES_PUBLISHED: Rules
RULES_UNSPECIFIED: Rules

class Call(_message.Message):
    __slots__ = ["ad", "alts", "dp", "genotype", "gq", "line", "position", "qual", "ref"]
    AD_FIELD_NUMBER: _ClassVar[int]
    ALTS_FIELD_NUMBER: _ClassVar[int]
    DP_FIELD_NUMBER: _ClassVar[int]
    GENOTYPE_FIELD_NUMBER: _ClassVar[int]
    GQ_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    QUAL_FIELD_NUMBER: _ClassVar[int]
    REF_FIELD_NUMBER: _ClassVar[int]
    ad: str
    alts: _containers.RepeatedScalarFieldContainer[str]
    dp: str
    genotype: str
    gq: str
    line: int
    position: int
    qual: str
    ref: str
    def __init__(self, line: _Optional[int] = ..., position: _Optional[int] = ..., ref: _Optional[str] = ..., alts: _Optional[_Iterable[str]] = ..., genotype: _Optional[str] = ..., qual: _Optional[str] = ..., dp: _Optional[str] = ..., gq: _Optional[str] = ..., ad: _Optional[str] = ...) -> None: ...

class ClassCounts(_message.Message):
    __slots__ = ["fn", "fp", "name", "tp"]
    FN_FIELD_NUMBER: _ClassVar[int]
    FP_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    TP_FIELD_NUMBER: _ClassVar[int]
    fn: int
    fp: int
    name: str
    tp: int
    def __init__(self, name: _Optional[str] = ..., tp: _Optional[int] = ..., fn: _Optional[int] = ..., fp: _Optional[int] = ...) -> None: ...

class Cutoff(_message.Message):
    __slots__ = ["calls", "classes", "no_score", "score", "threshold", "v1"]
    CALLS_FIELD_NUMBER: _ClassVar[int]
    CLASSES_FIELD_NUMBER: _ClassVar[int]
    NO_SCORE_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    V1_FIELD_NUMBER: _ClassVar[int]
    calls: int
    classes: _containers.RepeatedCompositeFieldContainer[ClassCounts]
    no_score: NoScore
    score: float
    threshold: float
    v1: float
    def __init__(self, threshold: _Optional[float] = ..., calls: _Optional[int] = ..., score: _Optional[float] = ..., no_score: _Optional[_Union[NoScore, _Mapping]] = ..., v1: _Optional[float] = ..., classes: _Optional[_Iterable[_Union[ClassCounts, _Mapping]]] = ...) -> None: ...

class Difference(_message.Message):
    __slots__ = ["cause", "points", "query_index", "record"]
    CAUSE_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    QUERY_INDEX_FIELD_NUMBER: _ClassVar[int]
    RECORD_FIELD_NUMBER: _ClassVar[int]
    cause: str
    points: float
    query_index: int
    record: Record
    def __init__(self, query_index: _Optional[int] = ..., cause: _Optional[str] = ..., points: _Optional[float] = ..., record: _Optional[_Union[Record, _Mapping]] = ...) -> None: ...

class Differences(_message.Message):
    __slots__ = ["differences"]
    DIFFERENCES_FIELD_NUMBER: _ClassVar[int]
    differences: _containers.RepeatedCompositeFieldContainer[Difference]
    def __init__(self, differences: _Optional[_Iterable[_Union[Difference, _Mapping]]] = ...) -> None: ...

class Gap(_message.Message):
    __slots__ = ["high", "low", "points", "rounds", "within_noise"]
    HIGH_FIELD_NUMBER: _ClassVar[int]
    LOW_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    ROUNDS_FIELD_NUMBER: _ClassVar[int]
    WITHIN_NOISE_FIELD_NUMBER: _ClassVar[int]
    high: float
    low: float
    points: float
    rounds: int
    within_noise: bool
    def __init__(self, points: _Optional[float] = ..., low: _Optional[float] = ..., high: _Optional[float] = ..., rounds: _Optional[int] = ..., within_noise: bool = ...) -> None: ...

class Loss(_message.Message):
    __slots__ = ["cause", "part", "points", "records"]
    CAUSE_FIELD_NUMBER: _ClassVar[int]
    PART_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    RECORDS_FIELD_NUMBER: _ClassVar[int]
    cause: str
    part: str
    points: float
    records: int
    def __init__(self, part: _Optional[str] = ..., cause: _Optional[str] = ..., points: _Optional[float] = ..., records: _Optional[int] = ...) -> None: ...

class LossName(_message.Message):
    __slots__ = ["cause", "part"]
    CAUSE_FIELD_NUMBER: _ClassVar[int]
    PART_FIELD_NUMBER: _ClassVar[int]
    cause: str
    part: str
    def __init__(self, part: _Optional[str] = ..., cause: _Optional[str] = ...) -> None: ...

class MeanCutoff(_message.Message):
    __slots__ = ["mean", "threshold"]
    MEAN_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    mean: float
    threshold: float
    def __init__(self, threshold: _Optional[float] = ..., mean: _Optional[float] = ...) -> None: ...

class MeanSweep(_message.Message):
    __slots__ = ["best_threshold", "cutoffs", "field"]
    BEST_THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    CUTOFFS_FIELD_NUMBER: _ClassVar[int]
    FIELD_FIELD_NUMBER: _ClassVar[int]
    best_threshold: float
    cutoffs: _containers.RepeatedCompositeFieldContainer[MeanCutoff]
    field: str
    def __init__(self, field: _Optional[str] = ..., cutoffs: _Optional[_Iterable[_Union[MeanCutoff, _Mapping]]] = ..., best_threshold: _Optional[float] = ...) -> None: ...

class NoScore(_message.Message):
    __slots__ = ["message", "reason", "retryable"]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    RETRYABLE_FIELD_NUMBER: _ClassVar[int]
    message: str
    reason: str
    retryable: bool
    def __init__(self, reason: _Optional[str] = ..., message: _Optional[str] = ..., retryable: bool = ...) -> None: ...

class OutputPiece(_message.Message):
    __slots__ = ["data", "kind"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    kind: OutputKind
    def __init__(self, kind: _Optional[_Union[OutputKind, str]] = ..., data: _Optional[bytes] = ...) -> None: ...

class Provenance(_message.Message):
    __slots__ = ["confident_intervals", "engine", "fp_zygosity", "overcall_strict", "product_version", "rules"]
    CONFIDENT_INTERVALS_FIELD_NUMBER: _ClassVar[int]
    ENGINE_FIELD_NUMBER: _ClassVar[int]
    FP_ZYGOSITY_FIELD_NUMBER: _ClassVar[int]
    OVERCALL_STRICT_FIELD_NUMBER: _ClassVar[int]
    PRODUCT_VERSION_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    confident_intervals: str
    engine: str
    fp_zygosity: FpZygosity
    overcall_strict: bool
    product_version: str
    rules: Rules
    def __init__(self, engine: _Optional[str] = ..., product_version: _Optional[str] = ..., fp_zygosity: _Optional[_Union[FpZygosity, str]] = ..., overcall_strict: bool = ..., confident_intervals: _Optional[str] = ..., rules: _Optional[_Union[Rules, str]] = ...) -> None: ...

class Query(_message.Message):
    __slots__ = ["label", "vcf"]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    VCF_FIELD_NUMBER: _ClassVar[int]
    label: str
    vcf: _files_pb2.File
    def __init__(self, label: _Optional[str] = ..., vcf: _Optional[_Union[_files_pb2.File, _Mapping]] = ...) -> None: ...

class QueryProgress(_message.Message):
    __slots__ = ["done", "total"]
    DONE_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    done: int
    total: int
    def __init__(self, done: _Optional[int] = ..., total: _Optional[int] = ...) -> None: ...

class Ranking(_message.Message):
    __slots__ = ["order_under_other_rules", "standings"]
    ORDER_UNDER_OTHER_RULES_FIELD_NUMBER: _ClassVar[int]
    STANDINGS_FIELD_NUMBER: _ClassVar[int]
    order_under_other_rules: _containers.RepeatedScalarFieldContainer[str]
    standings: _containers.RepeatedCompositeFieldContainer[Standing]
    def __init__(self, standings: _Optional[_Iterable[_Union[Standing, _Mapping]]] = ..., order_under_other_rules: _Optional[_Iterable[str]] = ...) -> None: ...

class Record(_message.Message):
    __slots__ = ["alts", "calls", "contig", "filters", "losses", "position", "query", "ref", "truth", "variant_class"]
    ALTS_FIELD_NUMBER: _ClassVar[int]
    CALLS_FIELD_NUMBER: _ClassVar[int]
    CONTIG_FIELD_NUMBER: _ClassVar[int]
    FILTERS_FIELD_NUMBER: _ClassVar[int]
    LOSSES_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    REF_FIELD_NUMBER: _ClassVar[int]
    TRUTH_FIELD_NUMBER: _ClassVar[int]
    VARIANT_CLASS_FIELD_NUMBER: _ClassVar[int]
    alts: _containers.RepeatedScalarFieldContainer[str]
    calls: _containers.RepeatedCompositeFieldContainer[Call]
    contig: str
    filters: _containers.RepeatedScalarFieldContainer[str]
    losses: _containers.RepeatedCompositeFieldContainer[LossName]
    position: int
    query: RecordSide
    ref: str
    truth: RecordSide
    variant_class: str
    def __init__(self, contig: _Optional[str] = ..., position: _Optional[int] = ..., ref: _Optional[str] = ..., alts: _Optional[_Iterable[str]] = ..., filters: _Optional[_Iterable[str]] = ..., truth: _Optional[_Union[RecordSide, _Mapping]] = ..., query: _Optional[_Union[RecordSide, _Mapping]] = ..., variant_class: _Optional[str] = ..., losses: _Optional[_Iterable[_Union[LossName, _Mapping]]] = ..., calls: _Optional[_Iterable[_Union[Call, _Mapping]]] = ...) -> None: ...

class RecordSide(_message.Message):
    __slots__ = ["decision", "genotype", "match", "target", "type"]
    DECISION_FIELD_NUMBER: _ClassVar[int]
    GENOTYPE_FIELD_NUMBER: _ClassVar[int]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    decision: str
    genotype: str
    match: str
    target: bool
    type: str
    def __init__(self, genotype: _Optional[str] = ..., decision: _Optional[str] = ..., match: _Optional[str] = ..., type: _Optional[str] = ..., target: bool = ...) -> None: ...

class Records(_message.Message):
    __slots__ = ["records"]
    RECORDS_FIELD_NUMBER: _ClassVar[int]
    records: _containers.RepeatedCompositeFieldContainer[Record]
    def __init__(self, records: _Optional[_Iterable[_Union[Record, _Mapping]]] = ...) -> None: ...

class Result(_message.Message):
    __slots__ = ["classes", "departures", "label", "losses", "metrics", "no_score", "provenance", "round", "score", "score_under_other_rules", "shadow", "sweep", "unassessed", "v1", "v2", "warnings"]
    class MetricsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    CLASSES_FIELD_NUMBER: _ClassVar[int]
    DEPARTURES_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    LOSSES_FIELD_NUMBER: _ClassVar[int]
    METRICS_FIELD_NUMBER: _ClassVar[int]
    NO_SCORE_FIELD_NUMBER: _ClassVar[int]
    PROVENANCE_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    SCORE_UNDER_OTHER_RULES_FIELD_NUMBER: _ClassVar[int]
    SHADOW_FIELD_NUMBER: _ClassVar[int]
    SWEEP_FIELD_NUMBER: _ClassVar[int]
    UNASSESSED_FIELD_NUMBER: _ClassVar[int]
    V1_FIELD_NUMBER: _ClassVar[int]
    V2_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    classes: _containers.RepeatedCompositeFieldContainer[ClassCounts]
    departures: _containers.RepeatedCompositeFieldContainer[Tally]
    label: str
    losses: _containers.RepeatedCompositeFieldContainer[Loss]
    metrics: _containers.ScalarMap[str, float]
    no_score: NoScore
    provenance: Provenance
    round: _round_pb2.RoundVersion
    score: float
    score_under_other_rules: float
    shadow: Shadow
    sweep: Sweep
    unassessed: _containers.RepeatedCompositeFieldContainer[Tally]
    v1: V1Score
    v2: V2Score
    warnings: _containers.RepeatedCompositeFieldContainer[Tally]
    def __init__(self, label: _Optional[str] = ..., round: _Optional[_Union[_round_pb2.RoundVersion, _Mapping]] = ..., score: _Optional[float] = ..., no_score: _Optional[_Union[NoScore, _Mapping]] = ..., v1: _Optional[_Union[V1Score, _Mapping]] = ..., v2: _Optional[_Union[V2Score, _Mapping]] = ..., classes: _Optional[_Iterable[_Union[ClassCounts, _Mapping]]] = ..., metrics: _Optional[_Mapping[str, float]] = ..., unassessed: _Optional[_Iterable[_Union[Tally, _Mapping]]] = ..., departures: _Optional[_Iterable[_Union[Tally, _Mapping]]] = ..., warnings: _Optional[_Iterable[_Union[Tally, _Mapping]]] = ..., losses: _Optional[_Iterable[_Union[Loss, _Mapping]]] = ..., provenance: _Optional[_Union[Provenance, _Mapping]] = ..., shadow: _Optional[_Union[Shadow, _Mapping]] = ..., score_under_other_rules: _Optional[float] = ..., sweep: _Optional[_Union[Sweep, _Mapping]] = ...) -> None: ...

class RoundScore(_message.Message):
    __slots__ = ["no_score_reason", "query_index", "round_index", "score"]
    NO_SCORE_REASON_FIELD_NUMBER: _ClassVar[int]
    QUERY_INDEX_FIELD_NUMBER: _ClassVar[int]
    ROUND_INDEX_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    no_score_reason: str
    query_index: int
    round_index: int
    score: float
    def __init__(self, round_index: _Optional[int] = ..., query_index: _Optional[int] = ..., score: _Optional[float] = ..., no_score_reason: _Optional[str] = ...) -> None: ...

class ScoreVCFRequest(_message.Message):
    __slots__ = ["around_targets", "confident", "explain", "fp_zygosity", "metrics_only", "mutations", "output_files", "overcall_strict", "plain_comparison", "queries", "query_sample", "rank", "records", "reference", "reference_sdf", "region", "round_id", "rules", "sample", "scoring_version", "side_by_side", "sweep", "targets", "truth", "truth_sample"]
    AROUND_TARGETS_FIELD_NUMBER: _ClassVar[int]
    CONFIDENT_FIELD_NUMBER: _ClassVar[int]
    EXPLAIN_FIELD_NUMBER: _ClassVar[int]
    FP_ZYGOSITY_FIELD_NUMBER: _ClassVar[int]
    METRICS_ONLY_FIELD_NUMBER: _ClassVar[int]
    MUTATIONS_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_FILES_FIELD_NUMBER: _ClassVar[int]
    OVERCALL_STRICT_FIELD_NUMBER: _ClassVar[int]
    PLAIN_COMPARISON_FIELD_NUMBER: _ClassVar[int]
    QUERIES_FIELD_NUMBER: _ClassVar[int]
    QUERY_SAMPLE_FIELD_NUMBER: _ClassVar[int]
    RANK_FIELD_NUMBER: _ClassVar[int]
    RECORDS_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_SDF_FIELD_NUMBER: _ClassVar[int]
    REGION_FIELD_NUMBER: _ClassVar[int]
    ROUND_ID_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_FIELD_NUMBER: _ClassVar[int]
    SCORING_VERSION_FIELD_NUMBER: _ClassVar[int]
    SIDE_BY_SIDE_FIELD_NUMBER: _ClassVar[int]
    SWEEP_FIELD_NUMBER: _ClassVar[int]
    TARGETS_FIELD_NUMBER: _ClassVar[int]
    TRUTH_FIELD_NUMBER: _ClassVar[int]
    TRUTH_SAMPLE_FIELD_NUMBER: _ClassVar[int]
    around_targets: bool
    confident: _files_pb2.File
    explain: bool
    fp_zygosity: FpZygosity
    metrics_only: bool
    mutations: _files_pb2.File
    output_files: bool
    overcall_strict: bool
    plain_comparison: bool
    queries: _containers.RepeatedCompositeFieldContainer[Query]
    query_sample: str
    rank: bool
    records: RecordSelection
    reference: _files_pb2.File
    reference_sdf: str
    region: str
    round_id: str
    rules: Rules
    sample: str
    scoring_version: _round_pb2.ScoringVersion
    side_by_side: bool
    sweep: SweepOptions
    targets: int
    truth: _files_pb2.File
    truth_sample: str
    def __init__(self, reference: _Optional[_Union[_files_pb2.File, _Mapping]] = ..., truth: _Optional[_Union[_files_pb2.File, _Mapping]] = ..., mutations: _Optional[_Union[_files_pb2.File, _Mapping]] = ..., confident: _Optional[_Union[_files_pb2.File, _Mapping]] = ..., region: _Optional[str] = ..., queries: _Optional[_Iterable[_Union[Query, _Mapping]]] = ..., round_id: _Optional[str] = ..., scoring_version: _Optional[_Union[_round_pb2.ScoringVersion, str]] = ..., fp_zygosity: _Optional[_Union[FpZygosity, str]] = ..., overcall_strict: bool = ..., sample: _Optional[str] = ..., metrics_only: bool = ..., records: _Optional[_Union[RecordSelection, str]] = ..., output_files: bool = ..., explain: bool = ..., reference_sdf: _Optional[str] = ..., plain_comparison: bool = ..., rules: _Optional[_Union[Rules, str]] = ..., around_targets: bool = ..., truth_sample: _Optional[str] = ..., query_sample: _Optional[str] = ..., targets: _Optional[int] = ..., sweep: _Optional[_Union[SweepOptions, _Mapping]] = ..., rank: bool = ..., side_by_side: bool = ...) -> None: ...

class ScoreVCFResponse(_message.Message):
    __slots__ = ["class_counts", "differences", "output", "progress", "query_index", "ranking", "records", "result", "round"]
    CLASS_COUNTS_FIELD_NUMBER: _ClassVar[int]
    DIFFERENCES_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_FIELD_NUMBER: _ClassVar[int]
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    QUERY_INDEX_FIELD_NUMBER: _ClassVar[int]
    RANKING_FIELD_NUMBER: _ClassVar[int]
    RECORDS_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    class_counts: ClassCounts
    differences: Differences
    output: OutputPiece
    progress: QueryProgress
    query_index: int
    ranking: Ranking
    records: Records
    result: Result
    round: _round_pb2.RoundVersion
    def __init__(self, query_index: _Optional[int] = ..., round: _Optional[_Union[_round_pb2.RoundVersion, _Mapping]] = ..., progress: _Optional[_Union[QueryProgress, _Mapping]] = ..., class_counts: _Optional[_Union[ClassCounts, _Mapping]] = ..., records: _Optional[_Union[Records, _Mapping]] = ..., output: _Optional[_Union[OutputPiece, _Mapping]] = ..., result: _Optional[_Union[Result, _Mapping]] = ..., differences: _Optional[_Union[Differences, _Mapping]] = ..., ranking: _Optional[_Union[Ranking, _Mapping]] = ...) -> None: ...

class Shadow(_message.Message):
    __slots__ = ["differences", "examples"]
    DIFFERENCES_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    differences: int
    examples: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, differences: _Optional[int] = ..., examples: _Optional[_Iterable[str]] = ...) -> None: ...

class Standing(_message.Message):
    __slots__ = ["config", "gap", "mean", "scores", "sd", "sweep", "wins"]
    CONFIG_FIELD_NUMBER: _ClassVar[int]
    GAP_FIELD_NUMBER: _ClassVar[int]
    MEAN_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    SD_FIELD_NUMBER: _ClassVar[int]
    SWEEP_FIELD_NUMBER: _ClassVar[int]
    WINS_FIELD_NUMBER: _ClassVar[int]
    config: str
    gap: Gap
    mean: float
    scores: _containers.RepeatedCompositeFieldContainer[RoundScore]
    sd: float
    sweep: MeanSweep
    wins: int
    def __init__(self, config: _Optional[str] = ..., mean: _Optional[float] = ..., sd: _Optional[float] = ..., wins: _Optional[int] = ..., scores: _Optional[_Iterable[_Union[RoundScore, _Mapping]]] = ..., gap: _Optional[_Union[Gap, _Mapping]] = ..., sweep: _Optional[_Union[MeanSweep, _Mapping]] = ...) -> None: ...

class Sweep(_message.Message):
    __slots__ = ["best_threshold", "cutoffs", "field"]
    BEST_THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    CUTOFFS_FIELD_NUMBER: _ClassVar[int]
    FIELD_FIELD_NUMBER: _ClassVar[int]
    best_threshold: float
    cutoffs: _containers.RepeatedCompositeFieldContainer[Cutoff]
    field: str
    def __init__(self, field: _Optional[str] = ..., cutoffs: _Optional[_Iterable[_Union[Cutoff, _Mapping]]] = ..., best_threshold: _Optional[float] = ...) -> None: ...

class SweepOptions(_message.Message):
    __slots__ = ["field", "thresholds"]
    FIELD_FIELD_NUMBER: _ClassVar[int]
    THRESHOLDS_FIELD_NUMBER: _ClassVar[int]
    field: str
    thresholds: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, field: _Optional[str] = ..., thresholds: _Optional[_Iterable[float]] = ...) -> None: ...

class Tally(_message.Message):
    __slots__ = ["count", "input", "message", "reason"]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    INPUT_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    count: int
    input: str
    message: str
    reason: str
    def __init__(self, input: _Optional[str] = ..., reason: _Optional[str] = ..., count: _Optional[int] = ..., message: _Optional[str] = ...) -> None: ...

class V1Score(_message.Message):
    __slots__ = ["completeness", "core", "fp", "overcall_penalty", "quality", "score"]
    COMPLETENESS_FIELD_NUMBER: _ClassVar[int]
    CORE_FIELD_NUMBER: _ClassVar[int]
    FP_FIELD_NUMBER: _ClassVar[int]
    OVERCALL_PENALTY_FIELD_NUMBER: _ClassVar[int]
    QUALITY_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    completeness: float
    core: float
    fp: float
    overcall_penalty: float
    quality: float
    score: float
    def __init__(self, score: _Optional[float] = ..., core: _Optional[float] = ..., completeness: _Optional[float] = ..., fp: _Optional[float] = ..., quality: _Optional[float] = ..., overcall_penalty: _Optional[float] = ...) -> None: ...

class V2Score(_message.Message):
    __slots__ = ["core", "gate_failure", "germline", "score", "score_call", "score_het"]
    CORE_FIELD_NUMBER: _ClassVar[int]
    GATE_FAILURE_FIELD_NUMBER: _ClassVar[int]
    GERMLINE_FIELD_NUMBER: _ClassVar[int]
    SCORE_CALL_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    SCORE_HET_FIELD_NUMBER: _ClassVar[int]
    core: float
    gate_failure: str
    germline: float
    score: float
    score_call: float
    score_het: float
    def __init__(self, score: _Optional[float] = ..., core: _Optional[float] = ..., germline: _Optional[float] = ..., gate_failure: _Optional[str] = ..., score_call: _Optional[float] = ..., score_het: _Optional[float] = ...) -> None: ...

class Rules(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class FpZygosity(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class RecordSelection(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class OutputKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
