from truthscore.v1 import files_pb2 as _files_pb2
from truthscore.v1 import round_pb2 as _round_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class AnnotationSummary(_message.Message):
    __slots__ = ["above_rank_ids", "equal_abundances", "files_scored", "merged_ids", "product_version", "rank", "raw_outputs", "repeated_reads", "rows_read", "rows_with_truth", "short_lines", "skipped_files", "taxonomy", "unknown_ids"]
    ABOVE_RANK_IDS_FIELD_NUMBER: _ClassVar[int]
    EQUAL_ABUNDANCES_FIELD_NUMBER: _ClassVar[int]
    FILES_SCORED_FIELD_NUMBER: _ClassVar[int]
    MERGED_IDS_FIELD_NUMBER: _ClassVar[int]
    PRODUCT_VERSION_FIELD_NUMBER: _ClassVar[int]
    RANK_FIELD_NUMBER: _ClassVar[int]
    RAW_OUTPUTS_FIELD_NUMBER: _ClassVar[int]
    REPEATED_READS_FIELD_NUMBER: _ClassVar[int]
    ROWS_READ_FIELD_NUMBER: _ClassVar[int]
    ROWS_WITH_TRUTH_FIELD_NUMBER: _ClassVar[int]
    SHORT_LINES_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_FILES_FIELD_NUMBER: _ClassVar[int]
    TAXONOMY_FIELD_NUMBER: _ClassVar[int]
    UNKNOWN_IDS_FIELD_NUMBER: _ClassVar[int]
    above_rank_ids: TaxidCount
    equal_abundances: bool
    files_scored: int
    merged_ids: TaxidCount
    product_version: str
    rank: str
    raw_outputs: bool
    repeated_reads: int
    rows_read: int
    rows_with_truth: int
    short_lines: int
    skipped_files: _containers.RepeatedCompositeFieldContainer[SkippedFile]
    taxonomy: TaxonomyInfo
    unknown_ids: TaxidCount
    def __init__(self, rank: _Optional[str] = ..., taxonomy: _Optional[_Union[TaxonomyInfo, _Mapping]] = ..., raw_outputs: bool = ..., files_scored: _Optional[int] = ..., skipped_files: _Optional[_Iterable[_Union[SkippedFile, _Mapping]]] = ..., rows_read: _Optional[int] = ..., rows_with_truth: _Optional[int] = ..., unknown_ids: _Optional[_Union[TaxidCount, _Mapping]] = ..., merged_ids: _Optional[_Union[TaxidCount, _Mapping]] = ..., above_rank_ids: _Optional[_Union[TaxidCount, _Mapping]] = ..., equal_abundances: bool = ..., short_lines: _Optional[int] = ..., repeated_reads: _Optional[int] = ..., product_version: _Optional[str] = ...) -> None: ...

class AnnotatorScores(_message.Message):
    __slots__ = ["accuracy", "accuracy_purity", "annotator", "bray_curtis", "completeness", "f1", "f1_macro", "f1_micro", "f1_purity", "f1_weighted", "fn_pct", "fnr", "fp_pct", "fpr", "jaccard", "l1_norm", "n_reads", "n_taxa", "opal_f1", "opal_fn", "opal_fp", "opal_purity", "opal_tp", "precision_macro", "r2", "recall_macro", "tn_pct", "tnr", "tp_pct", "tpr"]
    ACCURACY_FIELD_NUMBER: _ClassVar[int]
    ACCURACY_PURITY_FIELD_NUMBER: _ClassVar[int]
    ANNOTATOR_FIELD_NUMBER: _ClassVar[int]
    BRAY_CURTIS_FIELD_NUMBER: _ClassVar[int]
    COMPLETENESS_FIELD_NUMBER: _ClassVar[int]
    F1_FIELD_NUMBER: _ClassVar[int]
    F1_MACRO_FIELD_NUMBER: _ClassVar[int]
    F1_MICRO_FIELD_NUMBER: _ClassVar[int]
    F1_PURITY_FIELD_NUMBER: _ClassVar[int]
    F1_WEIGHTED_FIELD_NUMBER: _ClassVar[int]
    FNR_FIELD_NUMBER: _ClassVar[int]
    FN_PCT_FIELD_NUMBER: _ClassVar[int]
    FPR_FIELD_NUMBER: _ClassVar[int]
    FP_PCT_FIELD_NUMBER: _ClassVar[int]
    JACCARD_FIELD_NUMBER: _ClassVar[int]
    L1_NORM_FIELD_NUMBER: _ClassVar[int]
    N_READS_FIELD_NUMBER: _ClassVar[int]
    N_TAXA_FIELD_NUMBER: _ClassVar[int]
    OPAL_F1_FIELD_NUMBER: _ClassVar[int]
    OPAL_FN_FIELD_NUMBER: _ClassVar[int]
    OPAL_FP_FIELD_NUMBER: _ClassVar[int]
    OPAL_PURITY_FIELD_NUMBER: _ClassVar[int]
    OPAL_TP_FIELD_NUMBER: _ClassVar[int]
    PRECISION_MACRO_FIELD_NUMBER: _ClassVar[int]
    R2_FIELD_NUMBER: _ClassVar[int]
    RECALL_MACRO_FIELD_NUMBER: _ClassVar[int]
    TNR_FIELD_NUMBER: _ClassVar[int]
    TN_PCT_FIELD_NUMBER: _ClassVar[int]
    TPR_FIELD_NUMBER: _ClassVar[int]
    TP_PCT_FIELD_NUMBER: _ClassVar[int]
    accuracy: float
    accuracy_purity: float
    annotator: str
    bray_curtis: float
    completeness: float
    f1: float
    f1_macro: float
    f1_micro: float
    f1_purity: float
    f1_weighted: float
    fn_pct: float
    fnr: float
    fp_pct: float
    fpr: float
    jaccard: float
    l1_norm: float
    n_reads: int
    n_taxa: int
    opal_f1: float
    opal_fn: int
    opal_fp: int
    opal_purity: float
    opal_tp: int
    precision_macro: float
    r2: float
    recall_macro: float
    tn_pct: float
    tnr: float
    tp_pct: float
    tpr: float
    def __init__(self, annotator: _Optional[str] = ..., n_reads: _Optional[int] = ..., n_taxa: _Optional[int] = ..., accuracy: _Optional[float] = ..., precision_macro: _Optional[float] = ..., recall_macro: _Optional[float] = ..., f1_micro: _Optional[float] = ..., f1_macro: _Optional[float] = ..., f1_weighted: _Optional[float] = ..., f1: _Optional[float] = ..., r2: _Optional[float] = ..., accuracy_purity: _Optional[float] = ..., f1_purity: _Optional[float] = ..., tpr: _Optional[float] = ..., tnr: _Optional[float] = ..., fpr: _Optional[float] = ..., fnr: _Optional[float] = ..., tn_pct: _Optional[float] = ..., fn_pct: _Optional[float] = ..., fp_pct: _Optional[float] = ..., tp_pct: _Optional[float] = ..., opal_tp: _Optional[int] = ..., opal_fp: _Optional[int] = ..., opal_fn: _Optional[int] = ..., completeness: _Optional[float] = ..., opal_purity: _Optional[float] = ..., opal_f1: _Optional[float] = ..., jaccard: _Optional[float] = ..., l1_norm: _Optional[float] = ..., bray_curtis: _Optional[float] = ...) -> None: ...

class Confusion(_message.Message):
    __slots__ = ["annotator", "cells"]
    ANNOTATOR_FIELD_NUMBER: _ClassVar[int]
    CELLS_FIELD_NUMBER: _ClassVar[int]
    annotator: str
    cells: _containers.RepeatedCompositeFieldContainer[ConfusionCell]
    def __init__(self, annotator: _Optional[str] = ..., cells: _Optional[_Iterable[_Union[ConfusionCell, _Mapping]]] = ...) -> None: ...

class ConfusionCell(_message.Message):
    __slots__ = ["call", "reads", "truth"]
    CALL_FIELD_NUMBER: _ClassVar[int]
    READS_FIELD_NUMBER: _ClassVar[int]
    TRUTH_FIELD_NUMBER: _ClassVar[int]
    call: str
    reads: int
    truth: str
    def __init__(self, truth: _Optional[str] = ..., call: _Optional[str] = ..., reads: _Optional[int] = ...) -> None: ...

class Purity(_message.Message):
    __slots__ = ["annotator", "taxa"]
    ANNOTATOR_FIELD_NUMBER: _ClassVar[int]
    TAXA_FIELD_NUMBER: _ClassVar[int]
    annotator: str
    taxa: _containers.RepeatedCompositeFieldContainer[TaxonPurity]
    def __init__(self, annotator: _Optional[str] = ..., taxa: _Optional[_Iterable[_Union[TaxonPurity, _Mapping]]] = ...) -> None: ...

class ReadProgress(_message.Message):
    __slots__ = ["bytes_done", "bytes_total"]
    BYTES_DONE_FIELD_NUMBER: _ClassVar[int]
    BYTES_TOTAL_FIELD_NUMBER: _ClassVar[int]
    bytes_done: int
    bytes_total: int
    def __init__(self, bytes_done: _Optional[int] = ..., bytes_total: _Optional[int] = ...) -> None: ...

class ScoreAnnotationsRequest(_message.Message):
    __slots__ = ["inputs", "rank", "round_id", "scores_only", "scoring_version", "table", "taxdump"]
    INPUTS_FIELD_NUMBER: _ClassVar[int]
    RANK_FIELD_NUMBER: _ClassVar[int]
    ROUND_ID_FIELD_NUMBER: _ClassVar[int]
    SCORES_ONLY_FIELD_NUMBER: _ClassVar[int]
    SCORING_VERSION_FIELD_NUMBER: _ClassVar[int]
    TABLE_FIELD_NUMBER: _ClassVar[int]
    TAXDUMP_FIELD_NUMBER: _ClassVar[int]
    inputs: _containers.RepeatedCompositeFieldContainer[_files_pb2.File]
    rank: str
    round_id: str
    scores_only: bool
    scoring_version: _round_pb2.ScoringVersion
    table: str
    taxdump: _containers.RepeatedCompositeFieldContainer[_files_pb2.File]
    def __init__(self, inputs: _Optional[_Iterable[_Union[_files_pb2.File, _Mapping]]] = ..., table: _Optional[str] = ..., rank: _Optional[str] = ..., taxdump: _Optional[_Iterable[_Union[_files_pb2.File, _Mapping]]] = ..., round_id: _Optional[str] = ..., scores_only: bool = ..., scoring_version: _Optional[_Union[_round_pb2.ScoringVersion, str]] = ...) -> None: ...

class ScoreAnnotationsResponse(_message.Message):
    __slots__ = ["confusion", "progress", "purity", "round", "scores", "summary", "taxa"]
    CONFUSION_FIELD_NUMBER: _ClassVar[int]
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    PURITY_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    TAXA_FIELD_NUMBER: _ClassVar[int]
    confusion: Confusion
    progress: ReadProgress
    purity: Purity
    round: _round_pb2.RoundVersion
    scores: AnnotatorScores
    summary: AnnotationSummary
    taxa: Taxa
    def __init__(self, round: _Optional[_Union[_round_pb2.RoundVersion, _Mapping]] = ..., progress: _Optional[_Union[ReadProgress, _Mapping]] = ..., summary: _Optional[_Union[AnnotationSummary, _Mapping]] = ..., taxa: _Optional[_Union[Taxa, _Mapping]] = ..., confusion: _Optional[_Union[Confusion, _Mapping]] = ..., purity: _Optional[_Union[Purity, _Mapping]] = ..., scores: _Optional[_Union[AnnotatorScores, _Mapping]] = ...) -> None: ...

class SkippedFile(_message.Message):
    __slots__ = ["name", "reason"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    name: str
    reason: str
    def __init__(self, name: _Optional[str] = ..., reason: _Optional[str] = ...) -> None: ...

class Taxa(_message.Message):
    __slots__ = ["taxa"]
    TAXA_FIELD_NUMBER: _ClassVar[int]
    taxa: _containers.RepeatedCompositeFieldContainer[Taxon]
    def __init__(self, taxa: _Optional[_Iterable[_Union[Taxon, _Mapping]]] = ...) -> None: ...

class TaxidCount(_message.Message):
    __slots__ = ["count", "examples"]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    count: int
    examples: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, count: _Optional[int] = ..., examples: _Optional[_Iterable[str]] = ...) -> None: ...

class Taxon(_message.Message):
    __slots__ = ["label", "name"]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    label: str
    name: str
    def __init__(self, label: _Optional[str] = ..., name: _Optional[str] = ...) -> None: ...

class TaxonPurity(_message.Message):
    __slots__ = ["f1", "majority_pred", "n_majority", "n_predicted_as_majority", "n_true", "precision", "recall", "truth"]
    F1_FIELD_NUMBER: _ClassVar[int]
    MAJORITY_PRED_FIELD_NUMBER: _ClassVar[int]
    N_MAJORITY_FIELD_NUMBER: _ClassVar[int]
    N_PREDICTED_AS_MAJORITY_FIELD_NUMBER: _ClassVar[int]
    N_TRUE_FIELD_NUMBER: _ClassVar[int]
    PRECISION_FIELD_NUMBER: _ClassVar[int]
    RECALL_FIELD_NUMBER: _ClassVar[int]
    TRUTH_FIELD_NUMBER: _ClassVar[int]
    f1: float
    majority_pred: str
    n_majority: int
    n_predicted_as_majority: int
    n_true: int
    precision: float
    recall: float
    truth: str
    def __init__(self, truth: _Optional[str] = ..., majority_pred: _Optional[str] = ..., n_true: _Optional[int] = ..., n_majority: _Optional[int] = ..., n_predicted_as_majority: _Optional[int] = ..., recall: _Optional[float] = ..., precision: _Optional[float] = ..., f1: _Optional[float] = ...) -> None: ...

class TaxonomyInfo(_message.Message):
    __slots__ = ["files", "merged_ids", "nodes", "source"]
    FILES_FIELD_NUMBER: _ClassVar[int]
    MERGED_IDS_FIELD_NUMBER: _ClassVar[int]
    NODES_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    files: _containers.RepeatedScalarFieldContainer[str]
    merged_ids: int
    nodes: int
    source: str
    def __init__(self, source: _Optional[str] = ..., files: _Optional[_Iterable[str]] = ..., nodes: _Optional[int] = ..., merged_ids: _Optional[int] = ...) -> None: ...
