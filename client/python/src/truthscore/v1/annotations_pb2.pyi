from truthscore.v1 import files_pb2 as _files_pb2
from truthscore.v1 import round_pb2 as _round_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class AnnotationNotes(_message.Message):
    __slots__ = ["notes"]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, notes: _Optional[_Iterable[str]] = ...) -> None: ...

class AnnotationSummary(_message.Message):
    __slots__ = ["above_rank_ids", "by", "equal_abundances", "files_scored", "merged_ids", "product_version", "rank", "rank_list", "raw_outputs", "repeated_reads", "rows_read", "rows_with_truth", "short_lines", "skipped_files", "taxonomy", "unknown_ids"]
    ABOVE_RANK_IDS_FIELD_NUMBER: _ClassVar[int]
    BY_FIELD_NUMBER: _ClassVar[int]
    EQUAL_ABUNDANCES_FIELD_NUMBER: _ClassVar[int]
    FILES_SCORED_FIELD_NUMBER: _ClassVar[int]
    MERGED_IDS_FIELD_NUMBER: _ClassVar[int]
    PRODUCT_VERSION_FIELD_NUMBER: _ClassVar[int]
    RANK_FIELD_NUMBER: _ClassVar[int]
    RANK_LIST_FIELD_NUMBER: _ClassVar[int]
    RAW_OUTPUTS_FIELD_NUMBER: _ClassVar[int]
    REPEATED_READS_FIELD_NUMBER: _ClassVar[int]
    ROWS_READ_FIELD_NUMBER: _ClassVar[int]
    ROWS_WITH_TRUTH_FIELD_NUMBER: _ClassVar[int]
    SHORT_LINES_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_FILES_FIELD_NUMBER: _ClassVar[int]
    TAXONOMY_FIELD_NUMBER: _ClassVar[int]
    UNKNOWN_IDS_FIELD_NUMBER: _ClassVar[int]
    above_rank_ids: TaxidCount
    by: str
    equal_abundances: bool
    files_scored: int
    merged_ids: TaxidCount
    product_version: str
    rank: str
    rank_list: bool
    raw_outputs: bool
    repeated_reads: int
    rows_read: int
    rows_with_truth: int
    short_lines: int
    skipped_files: _containers.RepeatedCompositeFieldContainer[SkippedFile]
    taxonomy: TaxonomyInfo
    unknown_ids: TaxidCount
    def __init__(self, rank: _Optional[str] = ..., taxonomy: _Optional[_Union[TaxonomyInfo, _Mapping]] = ..., raw_outputs: bool = ..., files_scored: _Optional[int] = ..., skipped_files: _Optional[_Iterable[_Union[SkippedFile, _Mapping]]] = ..., rows_read: _Optional[int] = ..., rows_with_truth: _Optional[int] = ..., unknown_ids: _Optional[_Union[TaxidCount, _Mapping]] = ..., merged_ids: _Optional[_Union[TaxidCount, _Mapping]] = ..., above_rank_ids: _Optional[_Union[TaxidCount, _Mapping]] = ..., equal_abundances: bool = ..., short_lines: _Optional[int] = ..., repeated_reads: _Optional[int] = ..., product_version: _Optional[str] = ..., rank_list: bool = ..., by: _Optional[str] = ...) -> None: ...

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

class Classification(_message.Message):
    __slots__ = ["annotator", "bray_curtis", "classified", "correct", "f1", "false_taxa", "l1", "n_reads", "precision", "sensitivity", "taxon_precision", "taxon_recall", "true_taxa_found", "unclassified", "vague", "wrong"]
    ANNOTATOR_FIELD_NUMBER: _ClassVar[int]
    BRAY_CURTIS_FIELD_NUMBER: _ClassVar[int]
    CLASSIFIED_FIELD_NUMBER: _ClassVar[int]
    CORRECT_FIELD_NUMBER: _ClassVar[int]
    F1_FIELD_NUMBER: _ClassVar[int]
    FALSE_TAXA_FIELD_NUMBER: _ClassVar[int]
    L1_FIELD_NUMBER: _ClassVar[int]
    N_READS_FIELD_NUMBER: _ClassVar[int]
    PRECISION_FIELD_NUMBER: _ClassVar[int]
    SENSITIVITY_FIELD_NUMBER: _ClassVar[int]
    TAXON_PRECISION_FIELD_NUMBER: _ClassVar[int]
    TAXON_RECALL_FIELD_NUMBER: _ClassVar[int]
    TRUE_TAXA_FOUND_FIELD_NUMBER: _ClassVar[int]
    UNCLASSIFIED_FIELD_NUMBER: _ClassVar[int]
    VAGUE_FIELD_NUMBER: _ClassVar[int]
    WRONG_FIELD_NUMBER: _ClassVar[int]
    annotator: str
    bray_curtis: float
    classified: float
    correct: int
    f1: float
    false_taxa: int
    l1: float
    n_reads: int
    precision: float
    sensitivity: float
    taxon_precision: float
    taxon_recall: float
    true_taxa_found: int
    unclassified: int
    vague: int
    wrong: int
    def __init__(self, annotator: _Optional[str] = ..., n_reads: _Optional[int] = ..., correct: _Optional[int] = ..., vague: _Optional[int] = ..., wrong: _Optional[int] = ..., unclassified: _Optional[int] = ..., sensitivity: _Optional[float] = ..., precision: _Optional[float] = ..., f1: _Optional[float] = ..., classified: _Optional[float] = ..., true_taxa_found: _Optional[int] = ..., false_taxa: _Optional[int] = ..., taxon_precision: _Optional[float] = ..., taxon_recall: _Optional[float] = ..., l1: _Optional[float] = ..., bray_curtis: _Optional[float] = ...) -> None: ...

class ClassifierOutput(_message.Message):
    __slots__ = ["annotator", "columns", "file", "format", "origin", "sample", "truth"]
    class ColumnsEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    ANNOTATOR_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_FIELD_NUMBER: _ClassVar[int]
    TRUTH_FIELD_NUMBER: _ClassVar[int]
    annotator: str
    columns: _containers.ScalarMap[str, str]
    file: _files_pb2.File
    format: str
    origin: str
    sample: str
    truth: _files_pb2.File
    def __init__(self, file: _Optional[_Union[_files_pb2.File, _Mapping]] = ..., annotator: _Optional[str] = ..., format: _Optional[str] = ..., sample: _Optional[str] = ..., truth: _Optional[_Union[_files_pb2.File, _Mapping]] = ..., columns: _Optional[_Mapping[str, str]] = ..., origin: _Optional[str] = ...) -> None: ...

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

class FalseTaxa(_message.Message):
    __slots__ = ["annotator", "taxa"]
    ANNOTATOR_FIELD_NUMBER: _ClassVar[int]
    TAXA_FIELD_NUMBER: _ClassVar[int]
    annotator: str
    taxa: _containers.RepeatedCompositeFieldContainer[FalseTaxon]
    def __init__(self, annotator: _Optional[str] = ..., taxa: _Optional[_Iterable[_Union[FalseTaxon, _Mapping]]] = ...) -> None: ...

class FalseTaxon(_message.Message):
    __slots__ = ["called", "main_true", "reads"]
    CALLED_FIELD_NUMBER: _ClassVar[int]
    MAIN_TRUE_FIELD_NUMBER: _ClassVar[int]
    READS_FIELD_NUMBER: _ClassVar[int]
    called: str
    main_true: str
    reads: int
    def __init__(self, called: _Optional[str] = ..., reads: _Optional[int] = ..., main_true: _Optional[str] = ...) -> None: ...

class OutputSummaries(_message.Message):
    __slots__ = ["outputs"]
    OUTPUTS_FIELD_NUMBER: _ClassVar[int]
    outputs: _containers.RepeatedCompositeFieldContainer[OutputSummary]
    def __init__(self, outputs: _Optional[_Iterable[_Union[OutputSummary, _Mapping]]] = ...) -> None: ...

class OutputSummary(_message.Message):
    __slots__ = ["annotator", "format", "lacking", "name", "not_in_truth", "per_mate", "reads", "repeated", "sample"]
    ANNOTATOR_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    LACKING_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NOT_IN_TRUTH_FIELD_NUMBER: _ClassVar[int]
    PER_MATE_FIELD_NUMBER: _ClassVar[int]
    READS_FIELD_NUMBER: _ClassVar[int]
    REPEATED_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_FIELD_NUMBER: _ClassVar[int]
    annotator: str
    format: str
    lacking: int
    name: str
    not_in_truth: int
    per_mate: bool
    reads: int
    repeated: int
    sample: str
    def __init__(self, name: _Optional[str] = ..., sample: _Optional[str] = ..., annotator: _Optional[str] = ..., format: _Optional[str] = ..., per_mate: bool = ..., reads: _Optional[int] = ..., lacking: _Optional[int] = ..., not_in_truth: _Optional[int] = ..., repeated: _Optional[int] = ...) -> None: ...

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
    __slots__ = ["by", "combined_table", "folder", "inputs", "outputs", "rank", "round_id", "sample_fields", "scores_only", "scoring_version", "skipped_files", "table", "taxdump", "truth"]
    BY_FIELD_NUMBER: _ClassVar[int]
    COMBINED_TABLE_FIELD_NUMBER: _ClassVar[int]
    FOLDER_FIELD_NUMBER: _ClassVar[int]
    INPUTS_FIELD_NUMBER: _ClassVar[int]
    OUTPUTS_FIELD_NUMBER: _ClassVar[int]
    RANK_FIELD_NUMBER: _ClassVar[int]
    ROUND_ID_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_FIELDS_FIELD_NUMBER: _ClassVar[int]
    SCORES_ONLY_FIELD_NUMBER: _ClassVar[int]
    SCORING_VERSION_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_FILES_FIELD_NUMBER: _ClassVar[int]
    TABLE_FIELD_NUMBER: _ClassVar[int]
    TAXDUMP_FIELD_NUMBER: _ClassVar[int]
    TRUTH_FIELD_NUMBER: _ClassVar[int]
    by: str
    combined_table: bool
    folder: bool
    inputs: _containers.RepeatedCompositeFieldContainer[_files_pb2.File]
    outputs: _containers.RepeatedCompositeFieldContainer[ClassifierOutput]
    rank: str
    round_id: str
    sample_fields: int
    scores_only: bool
    scoring_version: _round_pb2.ScoringVersion
    skipped_files: _containers.RepeatedCompositeFieldContainer[SkippedFile]
    table: str
    taxdump: _containers.RepeatedCompositeFieldContainer[_files_pb2.File]
    truth: _files_pb2.File
    def __init__(self, inputs: _Optional[_Iterable[_Union[_files_pb2.File, _Mapping]]] = ..., table: _Optional[str] = ..., rank: _Optional[str] = ..., taxdump: _Optional[_Iterable[_Union[_files_pb2.File, _Mapping]]] = ..., round_id: _Optional[str] = ..., scores_only: bool = ..., scoring_version: _Optional[_Union[_round_pb2.ScoringVersion, str]] = ..., outputs: _Optional[_Iterable[_Union[ClassifierOutput, _Mapping]]] = ..., truth: _Optional[_Union[_files_pb2.File, _Mapping]] = ..., by: _Optional[str] = ..., sample_fields: _Optional[int] = ..., folder: bool = ..., skipped_files: _Optional[_Iterable[_Union[SkippedFile, _Mapping]]] = ..., combined_table: bool = ...) -> None: ...

class ScoreAnnotationsResponse(_message.Message):
    __slots__ = ["called_taxa", "classification", "combined_table", "confusion", "false_taxa", "notes", "outputs", "progress", "purity", "round", "scores", "section", "summary", "taxa", "uncollapsed_confusion"]
    CALLED_TAXA_FIELD_NUMBER: _ClassVar[int]
    CLASSIFICATION_FIELD_NUMBER: _ClassVar[int]
    COMBINED_TABLE_FIELD_NUMBER: _ClassVar[int]
    CONFUSION_FIELD_NUMBER: _ClassVar[int]
    FALSE_TAXA_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    OUTPUTS_FIELD_NUMBER: _ClassVar[int]
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    PURITY_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    SECTION_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    TAXA_FIELD_NUMBER: _ClassVar[int]
    UNCOLLAPSED_CONFUSION_FIELD_NUMBER: _ClassVar[int]
    called_taxa: Taxa
    classification: Classification
    combined_table: bytes
    confusion: Confusion
    false_taxa: FalseTaxa
    notes: AnnotationNotes
    outputs: OutputSummaries
    progress: ReadProgress
    purity: Purity
    round: _round_pb2.RoundVersion
    scores: AnnotatorScores
    section: SectionSummary
    summary: AnnotationSummary
    taxa: Taxa
    uncollapsed_confusion: Confusion
    def __init__(self, round: _Optional[_Union[_round_pb2.RoundVersion, _Mapping]] = ..., progress: _Optional[_Union[ReadProgress, _Mapping]] = ..., summary: _Optional[_Union[AnnotationSummary, _Mapping]] = ..., taxa: _Optional[_Union[Taxa, _Mapping]] = ..., confusion: _Optional[_Union[Confusion, _Mapping]] = ..., purity: _Optional[_Union[Purity, _Mapping]] = ..., scores: _Optional[_Union[AnnotatorScores, _Mapping]] = ..., combined_table: _Optional[bytes] = ..., outputs: _Optional[_Union[OutputSummaries, _Mapping]] = ..., notes: _Optional[_Union[AnnotationNotes, _Mapping]] = ..., section: _Optional[_Union[SectionSummary, _Mapping]] = ..., called_taxa: _Optional[_Union[Taxa, _Mapping]] = ..., uncollapsed_confusion: _Optional[_Union[Confusion, _Mapping]] = ..., false_taxa: _Optional[_Union[FalseTaxa, _Mapping]] = ..., classification: _Optional[_Union[Classification, _Mapping]] = ...) -> None: ...

class SectionSummary(_message.Message):
    __slots__ = ["equal_abundances", "group", "rank", "rows_read", "rows_with_high_truth", "rows_with_truth"]
    EQUAL_ABUNDANCES_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    RANK_FIELD_NUMBER: _ClassVar[int]
    ROWS_READ_FIELD_NUMBER: _ClassVar[int]
    ROWS_WITH_HIGH_TRUTH_FIELD_NUMBER: _ClassVar[int]
    ROWS_WITH_TRUTH_FIELD_NUMBER: _ClassVar[int]
    equal_abundances: bool
    group: str
    rank: str
    rows_read: int
    rows_with_high_truth: int
    rows_with_truth: int
    def __init__(self, rank: _Optional[str] = ..., group: _Optional[str] = ..., rows_read: _Optional[int] = ..., rows_with_truth: _Optional[int] = ..., rows_with_high_truth: _Optional[int] = ..., equal_abundances: bool = ...) -> None: ...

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
    __slots__ = ["label", "name", "rank"]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    RANK_FIELD_NUMBER: _ClassVar[int]
    label: str
    name: str
    rank: str
    def __init__(self, label: _Optional[str] = ..., name: _Optional[str] = ..., rank: _Optional[str] = ...) -> None: ...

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
