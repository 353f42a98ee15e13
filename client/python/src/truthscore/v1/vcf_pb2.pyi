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
OUTPUT_KIND_ANNOTATED_VCF_INDEX: OutputKind
OUTPUT_KIND_SUMMARY_CSV: OutputKind
OUTPUT_KIND_UNSPECIFIED: OutputKind
RECORD_SELECTION_ALL: RecordSelection
RECORD_SELECTION_ERRORS: RecordSelection
RECORD_SELECTION_UNSPECIFIED: RecordSelection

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
    __slots__ = ["confident_intervals", "engine", "fp_zygosity", "overcall_strict", "product_version"]
    CONFIDENT_INTERVALS_FIELD_NUMBER: _ClassVar[int]
    ENGINE_FIELD_NUMBER: _ClassVar[int]
    FP_ZYGOSITY_FIELD_NUMBER: _ClassVar[int]
    OVERCALL_STRICT_FIELD_NUMBER: _ClassVar[int]
    PRODUCT_VERSION_FIELD_NUMBER: _ClassVar[int]
    confident_intervals: str
    engine: str
    fp_zygosity: FpZygosity
    overcall_strict: bool
    product_version: str
    def __init__(self, engine: _Optional[str] = ..., product_version: _Optional[str] = ..., fp_zygosity: _Optional[_Union[FpZygosity, str]] = ..., overcall_strict: bool = ..., confident_intervals: _Optional[str] = ...) -> None: ...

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

class Record(_message.Message):
    __slots__ = ["alts", "contig", "filters", "position", "query", "ref", "truth", "variant_class"]
    ALTS_FIELD_NUMBER: _ClassVar[int]
    CONTIG_FIELD_NUMBER: _ClassVar[int]
    FILTERS_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    REF_FIELD_NUMBER: _ClassVar[int]
    TRUTH_FIELD_NUMBER: _ClassVar[int]
    VARIANT_CLASS_FIELD_NUMBER: _ClassVar[int]
    alts: _containers.RepeatedScalarFieldContainer[str]
    contig: str
    filters: _containers.RepeatedScalarFieldContainer[str]
    position: int
    query: RecordSide
    ref: str
    truth: RecordSide
    variant_class: str
    def __init__(self, contig: _Optional[str] = ..., position: _Optional[int] = ..., ref: _Optional[str] = ..., alts: _Optional[_Iterable[str]] = ..., filters: _Optional[_Iterable[str]] = ..., truth: _Optional[_Union[RecordSide, _Mapping]] = ..., query: _Optional[_Union[RecordSide, _Mapping]] = ..., variant_class: _Optional[str] = ...) -> None: ...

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
    __slots__ = ["classes", "departures", "label", "losses", "metrics", "no_score", "provenance", "round", "score", "shadow", "unassessed", "v1", "v2", "warnings"]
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
    SHADOW_FIELD_NUMBER: _ClassVar[int]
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
    shadow: Shadow
    unassessed: _containers.RepeatedCompositeFieldContainer[Tally]
    v1: V1Score
    v2: V2Score
    warnings: _containers.RepeatedCompositeFieldContainer[Tally]
    def __init__(self, label: _Optional[str] = ..., round: _Optional[_Union[_round_pb2.RoundVersion, _Mapping]] = ..., score: _Optional[float] = ..., no_score: _Optional[_Union[NoScore, _Mapping]] = ..., v1: _Optional[_Union[V1Score, _Mapping]] = ..., v2: _Optional[_Union[V2Score, _Mapping]] = ..., classes: _Optional[_Iterable[_Union[ClassCounts, _Mapping]]] = ..., metrics: _Optional[_Mapping[str, float]] = ..., unassessed: _Optional[_Iterable[_Union[Tally, _Mapping]]] = ..., departures: _Optional[_Iterable[_Union[Tally, _Mapping]]] = ..., warnings: _Optional[_Iterable[_Union[Tally, _Mapping]]] = ..., losses: _Optional[_Iterable[_Union[Loss, _Mapping]]] = ..., provenance: _Optional[_Union[Provenance, _Mapping]] = ..., shadow: _Optional[_Union[Shadow, _Mapping]] = ...) -> None: ...

class ScoreVCFRequest(_message.Message):
    __slots__ = ["confident", "explain", "fp_zygosity", "metrics_only", "mutations", "output_files", "overcall_strict", "plain_comparison", "queries", "records", "reference", "reference_sdf", "region", "round_id", "sample", "scoring_version", "truth"]
    CONFIDENT_FIELD_NUMBER: _ClassVar[int]
    EXPLAIN_FIELD_NUMBER: _ClassVar[int]
    FP_ZYGOSITY_FIELD_NUMBER: _ClassVar[int]
    METRICS_ONLY_FIELD_NUMBER: _ClassVar[int]
    MUTATIONS_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_FILES_FIELD_NUMBER: _ClassVar[int]
    OVERCALL_STRICT_FIELD_NUMBER: _ClassVar[int]
    PLAIN_COMPARISON_FIELD_NUMBER: _ClassVar[int]
    QUERIES_FIELD_NUMBER: _ClassVar[int]
    RECORDS_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_SDF_FIELD_NUMBER: _ClassVar[int]
    REGION_FIELD_NUMBER: _ClassVar[int]
    ROUND_ID_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_FIELD_NUMBER: _ClassVar[int]
    SCORING_VERSION_FIELD_NUMBER: _ClassVar[int]
    TRUTH_FIELD_NUMBER: _ClassVar[int]
    confident: _files_pb2.File
    explain: bool
    fp_zygosity: FpZygosity
    metrics_only: bool
    mutations: _files_pb2.File
    output_files: bool
    overcall_strict: bool
    plain_comparison: bool
    queries: _containers.RepeatedCompositeFieldContainer[Query]
    records: RecordSelection
    reference: _files_pb2.File
    reference_sdf: str
    region: str
    round_id: str
    sample: str
    scoring_version: _round_pb2.ScoringVersion
    truth: _files_pb2.File
    def __init__(self, reference: _Optional[_Union[_files_pb2.File, _Mapping]] = ..., truth: _Optional[_Union[_files_pb2.File, _Mapping]] = ..., mutations: _Optional[_Union[_files_pb2.File, _Mapping]] = ..., confident: _Optional[_Union[_files_pb2.File, _Mapping]] = ..., region: _Optional[str] = ..., queries: _Optional[_Iterable[_Union[Query, _Mapping]]] = ..., round_id: _Optional[str] = ..., scoring_version: _Optional[_Union[_round_pb2.ScoringVersion, str]] = ..., fp_zygosity: _Optional[_Union[FpZygosity, str]] = ..., overcall_strict: bool = ..., sample: _Optional[str] = ..., metrics_only: bool = ..., records: _Optional[_Union[RecordSelection, str]] = ..., output_files: bool = ..., explain: bool = ..., reference_sdf: _Optional[str] = ..., plain_comparison: bool = ...) -> None: ...

class ScoreVCFResponse(_message.Message):
    __slots__ = ["class_counts", "output", "progress", "query_index", "records", "result", "round"]
    CLASS_COUNTS_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_FIELD_NUMBER: _ClassVar[int]
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    QUERY_INDEX_FIELD_NUMBER: _ClassVar[int]
    RECORDS_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    class_counts: ClassCounts
    output: OutputPiece
    progress: QueryProgress
    query_index: int
    records: Records
    result: Result
    round: _round_pb2.RoundVersion
    def __init__(self, query_index: _Optional[int] = ..., round: _Optional[_Union[_round_pb2.RoundVersion, _Mapping]] = ..., progress: _Optional[_Union[QueryProgress, _Mapping]] = ..., class_counts: _Optional[_Union[ClassCounts, _Mapping]] = ..., records: _Optional[_Union[Records, _Mapping]] = ..., output: _Optional[_Union[OutputPiece, _Mapping]] = ..., result: _Optional[_Union[Result, _Mapping]] = ...) -> None: ...

class Shadow(_message.Message):
    __slots__ = ["differences", "examples"]
    DIFFERENCES_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    differences: int
    examples: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, differences: _Optional[int] = ..., examples: _Optional[_Iterable[str]] = ...) -> None: ...

class Tally(_message.Message):
    __slots__ = ["count", "input", "reason"]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    INPUT_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    count: int
    input: str
    reason: str
    def __init__(self, input: _Optional[str] = ..., reason: _Optional[str] = ..., count: _Optional[int] = ...) -> None: ...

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

class FpZygosity(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class RecordSelection(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class OutputKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
