from truthscore.v1 import files_pb2 as _files_pb2
from truthscore.v1 import vcf_pb2 as _vcf_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
MATCH_ENGINE_UNSPECIFIED: MatchEngine
MATCH_ENGINE_VCFEVAL: MatchEngine
MATCH_ENGINE_XCMP: MatchEngine
SEX_AUTO: Sex
SEX_FEMALE: Sex
SEX_MALE: Sex
SEX_UNSPECIFIED: Sex

class CompareOutput(_message.Message):
    __slots__ = ["data", "name"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    name: str
    def __init__(self, name: _Optional[str] = ..., data: _Optional[bytes] = ...) -> None: ...

class CompareProgress(_message.Message):
    __slots__ = ["bases_done", "bases_total"]
    BASES_DONE_FIELD_NUMBER: _ClassVar[int]
    BASES_TOTAL_FIELD_NUMBER: _ClassVar[int]
    bases_done: int
    bases_total: int
    def __init__(self, bases_done: _Optional[int] = ..., bases_total: _Optional[int] = ...) -> None: ...

class CompareResult(_message.Message):
    __slots__ = ["departures", "engine", "product_version", "sex", "summary", "summary_text", "unassessed", "warnings"]
    DEPARTURES_FIELD_NUMBER: _ClassVar[int]
    ENGINE_FIELD_NUMBER: _ClassVar[int]
    PRODUCT_VERSION_FIELD_NUMBER: _ClassVar[int]
    SEX_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_TEXT_FIELD_NUMBER: _ClassVar[int]
    UNASSESSED_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    departures: _containers.RepeatedCompositeFieldContainer[_vcf_pb2.Tally]
    engine: MatchEngine
    product_version: str
    sex: Sex
    summary: _containers.RepeatedCompositeFieldContainer[CompareRow]
    summary_text: str
    unassessed: _containers.RepeatedCompositeFieldContainer[_vcf_pb2.Tally]
    warnings: _containers.RepeatedCompositeFieldContainer[_vcf_pb2.Tally]
    def __init__(self, summary: _Optional[_Iterable[_Union[CompareRow, _Mapping]]] = ..., unassessed: _Optional[_Iterable[_Union[_vcf_pb2.Tally, _Mapping]]] = ..., departures: _Optional[_Iterable[_Union[_vcf_pb2.Tally, _Mapping]]] = ..., warnings: _Optional[_Iterable[_Union[_vcf_pb2.Tally, _Mapping]]] = ..., engine: _Optional[_Union[MatchEngine, str]] = ..., sex: _Optional[_Union[Sex, str]] = ..., product_version: _Optional[str] = ..., summary_text: _Optional[str] = ...) -> None: ...

class CompareRow(_message.Message):
    __slots__ = ["f1_score", "filter", "fp_al", "fp_gt", "frac_na", "precision", "query_fp", "query_het_hom_ratio", "query_titv_ratio", "query_total", "query_tp", "query_unk", "recall", "subset", "subtype", "truth_fn", "truth_het_hom_ratio", "truth_titv_ratio", "truth_total", "truth_tp", "type"]
    F1_SCORE_FIELD_NUMBER: _ClassVar[int]
    FILTER_FIELD_NUMBER: _ClassVar[int]
    FP_AL_FIELD_NUMBER: _ClassVar[int]
    FP_GT_FIELD_NUMBER: _ClassVar[int]
    FRAC_NA_FIELD_NUMBER: _ClassVar[int]
    PRECISION_FIELD_NUMBER: _ClassVar[int]
    QUERY_FP_FIELD_NUMBER: _ClassVar[int]
    QUERY_HET_HOM_RATIO_FIELD_NUMBER: _ClassVar[int]
    QUERY_TITV_RATIO_FIELD_NUMBER: _ClassVar[int]
    QUERY_TOTAL_FIELD_NUMBER: _ClassVar[int]
    QUERY_TP_FIELD_NUMBER: _ClassVar[int]
    QUERY_UNK_FIELD_NUMBER: _ClassVar[int]
    RECALL_FIELD_NUMBER: _ClassVar[int]
    SUBSET_FIELD_NUMBER: _ClassVar[int]
    SUBTYPE_FIELD_NUMBER: _ClassVar[int]
    TRUTH_FN_FIELD_NUMBER: _ClassVar[int]
    TRUTH_HET_HOM_RATIO_FIELD_NUMBER: _ClassVar[int]
    TRUTH_TITV_RATIO_FIELD_NUMBER: _ClassVar[int]
    TRUTH_TOTAL_FIELD_NUMBER: _ClassVar[int]
    TRUTH_TP_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    f1_score: float
    filter: str
    fp_al: int
    fp_gt: int
    frac_na: float
    precision: float
    query_fp: int
    query_het_hom_ratio: float
    query_titv_ratio: float
    query_total: int
    query_tp: int
    query_unk: int
    recall: float
    subset: str
    subtype: str
    truth_fn: int
    truth_het_hom_ratio: float
    truth_titv_ratio: float
    truth_total: int
    truth_tp: int
    type: str
    def __init__(self, type: _Optional[str] = ..., subtype: _Optional[str] = ..., subset: _Optional[str] = ..., filter: _Optional[str] = ..., truth_total: _Optional[int] = ..., truth_tp: _Optional[int] = ..., truth_fn: _Optional[int] = ..., query_total: _Optional[int] = ..., query_tp: _Optional[int] = ..., query_fp: _Optional[int] = ..., query_unk: _Optional[int] = ..., fp_gt: _Optional[int] = ..., fp_al: _Optional[int] = ..., recall: _Optional[float] = ..., precision: _Optional[float] = ..., frac_na: _Optional[float] = ..., f1_score: _Optional[float] = ..., truth_titv_ratio: _Optional[float] = ..., query_titv_ratio: _Optional[float] = ..., truth_het_hom_ratio: _Optional[float] = ..., query_het_hom_ratio: _Optional[float] = ...) -> None: ...

class CompareRows(_message.Message):
    __slots__ = ["rows"]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    rows: _containers.RepeatedCompositeFieldContainer[CompareRow]
    def __init__(self, rows: _Optional[_Iterable[_Union[CompareRow, _Mapping]]] = ...) -> None: ...

class CompareVCFRequest(_message.Message):
    __slots__ = ["add_chr_prefix", "ci_alpha", "command_line", "confident", "drop_filters", "engine", "locations", "loose_match_distance", "no_decompose", "no_extended_csv", "no_left_shift", "no_metrics_json", "no_padding", "no_roc", "normalize_truth", "output_files", "pass_only", "query", "query_sample", "reference", "regions", "report", "roc_delta", "roc_field", "roc_ignored_filters", "roc_tsv", "sex", "strata", "strata_add_chr_prefix", "targets", "threads", "truth", "truth_sample", "use_filtered_truth", "xcmp"]
    ADD_CHR_PREFIX_FIELD_NUMBER: _ClassVar[int]
    CI_ALPHA_FIELD_NUMBER: _ClassVar[int]
    COMMAND_LINE_FIELD_NUMBER: _ClassVar[int]
    CONFIDENT_FIELD_NUMBER: _ClassVar[int]
    DROP_FILTERS_FIELD_NUMBER: _ClassVar[int]
    ENGINE_FIELD_NUMBER: _ClassVar[int]
    LOCATIONS_FIELD_NUMBER: _ClassVar[int]
    LOOSE_MATCH_DISTANCE_FIELD_NUMBER: _ClassVar[int]
    NORMALIZE_TRUTH_FIELD_NUMBER: _ClassVar[int]
    NO_DECOMPOSE_FIELD_NUMBER: _ClassVar[int]
    NO_EXTENDED_CSV_FIELD_NUMBER: _ClassVar[int]
    NO_LEFT_SHIFT_FIELD_NUMBER: _ClassVar[int]
    NO_METRICS_JSON_FIELD_NUMBER: _ClassVar[int]
    NO_PADDING_FIELD_NUMBER: _ClassVar[int]
    NO_ROC_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_FILES_FIELD_NUMBER: _ClassVar[int]
    PASS_ONLY_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    QUERY_SAMPLE_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_FIELD_NUMBER: _ClassVar[int]
    REGIONS_FIELD_NUMBER: _ClassVar[int]
    REPORT_FIELD_NUMBER: _ClassVar[int]
    ROC_DELTA_FIELD_NUMBER: _ClassVar[int]
    ROC_FIELD_FIELD_NUMBER: _ClassVar[int]
    ROC_IGNORED_FILTERS_FIELD_NUMBER: _ClassVar[int]
    ROC_TSV_FIELD_NUMBER: _ClassVar[int]
    SEX_FIELD_NUMBER: _ClassVar[int]
    STRATA_ADD_CHR_PREFIX_FIELD_NUMBER: _ClassVar[int]
    STRATA_FIELD_NUMBER: _ClassVar[int]
    TARGETS_FIELD_NUMBER: _ClassVar[int]
    THREADS_FIELD_NUMBER: _ClassVar[int]
    TRUTH_FIELD_NUMBER: _ClassVar[int]
    TRUTH_SAMPLE_FIELD_NUMBER: _ClassVar[int]
    USE_FILTERED_TRUTH_FIELD_NUMBER: _ClassVar[int]
    XCMP_FIELD_NUMBER: _ClassVar[int]
    add_chr_prefix: bool
    ci_alpha: float
    command_line: str
    confident: _files_pb2.File
    drop_filters: _containers.RepeatedScalarFieldContainer[str]
    engine: MatchEngine
    locations: _containers.RepeatedScalarFieldContainer[str]
    loose_match_distance: int
    no_decompose: bool
    no_extended_csv: bool
    no_left_shift: bool
    no_metrics_json: bool
    no_padding: bool
    no_roc: bool
    normalize_truth: bool
    output_files: bool
    pass_only: bool
    query: _files_pb2.File
    query_sample: str
    reference: _files_pb2.File
    regions: _files_pb2.File
    report: bool
    roc_delta: float
    roc_field: str
    roc_ignored_filters: _containers.RepeatedScalarFieldContainer[str]
    roc_tsv: bool
    sex: Sex
    strata: _containers.RepeatedCompositeFieldContainer[Stratum]
    strata_add_chr_prefix: bool
    targets: _files_pb2.File
    threads: int
    truth: _files_pb2.File
    truth_sample: str
    use_filtered_truth: bool
    xcmp: XcmpOptions
    def __init__(self, reference: _Optional[_Union[_files_pb2.File, _Mapping]] = ..., truth: _Optional[_Union[_files_pb2.File, _Mapping]] = ..., query: _Optional[_Union[_files_pb2.File, _Mapping]] = ..., confident: _Optional[_Union[_files_pb2.File, _Mapping]] = ..., truth_sample: _Optional[str] = ..., query_sample: _Optional[str] = ..., engine: _Optional[_Union[MatchEngine, str]] = ..., targets: _Optional[_Union[_files_pb2.File, _Mapping]] = ..., regions: _Optional[_Union[_files_pb2.File, _Mapping]] = ..., locations: _Optional[_Iterable[str]] = ..., pass_only: bool = ..., drop_filters: _Optional[_Iterable[str]] = ..., use_filtered_truth: bool = ..., add_chr_prefix: bool = ..., sex: _Optional[_Union[Sex, str]] = ..., no_left_shift: bool = ..., no_decompose: bool = ..., normalize_truth: bool = ..., no_padding: bool = ..., loose_match_distance: _Optional[int] = ..., xcmp: _Optional[_Union[XcmpOptions, _Mapping]] = ..., strata: _Optional[_Iterable[_Union[Stratum, _Mapping]]] = ..., strata_add_chr_prefix: bool = ..., roc_field: _Optional[str] = ..., roc_ignored_filters: _Optional[_Iterable[str]] = ..., roc_delta: _Optional[float] = ..., ci_alpha: _Optional[float] = ..., output_files: bool = ..., no_roc: bool = ..., no_extended_csv: bool = ..., no_metrics_json: bool = ..., roc_tsv: bool = ..., report: bool = ..., command_line: _Optional[str] = ..., threads: _Optional[int] = ...) -> None: ...

class CompareVCFResponse(_message.Message):
    __slots__ = ["output", "progress", "result", "rows"]
    OUTPUT_FIELD_NUMBER: _ClassVar[int]
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    output: CompareOutput
    progress: CompareProgress
    result: CompareResult
    rows: CompareRows
    def __init__(self, progress: _Optional[_Union[CompareProgress, _Mapping]] = ..., rows: _Optional[_Union[CompareRows, _Mapping]] = ..., output: _Optional[_Union[CompareOutput, _Mapping]] = ..., result: _Optional[_Union[CompareResult, _Mapping]] = ...) -> None: ...

class Stratum(_message.Message):
    __slots__ = ["bed", "name"]
    BED_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    bed: _files_pb2.File
    name: str
    def __init__(self, name: _Optional[str] = ..., bed: _Optional[_Union[_files_pb2.File, _Mapping]] = ...) -> None: ...

class XcmpOptions(_message.Message):
    __slots__ = ["expand", "max_paths", "skip_haplotypes", "window"]
    EXPAND_FIELD_NUMBER: _ClassVar[int]
    MAX_PATHS_FIELD_NUMBER: _ClassVar[int]
    SKIP_HAPLOTYPES_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    expand: int
    max_paths: int
    skip_haplotypes: bool
    window: int
    def __init__(self, window: _Optional[int] = ..., expand: _Optional[int] = ..., max_paths: _Optional[int] = ..., skip_haplotypes: bool = ...) -> None: ...

class MatchEngine(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Sex(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
