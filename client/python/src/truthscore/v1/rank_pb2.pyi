from truthscore.v1 import files_pb2 as _files_pb2
from truthscore.v1 import round_pb2 as _round_pb2
from truthscore.v1 import vcf_pb2 as _vcf_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class RankRequest(_message.Message):
    __slots__ = ["around_targets", "fp_zygosity", "overcall_strict", "query_sample", "rounds", "rules", "scoring_version", "sweep", "truth_sample"]
    AROUND_TARGETS_FIELD_NUMBER: _ClassVar[int]
    FP_ZYGOSITY_FIELD_NUMBER: _ClassVar[int]
    OVERCALL_STRICT_FIELD_NUMBER: _ClassVar[int]
    QUERY_SAMPLE_FIELD_NUMBER: _ClassVar[int]
    ROUNDS_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    SCORING_VERSION_FIELD_NUMBER: _ClassVar[int]
    SWEEP_FIELD_NUMBER: _ClassVar[int]
    TRUTH_SAMPLE_FIELD_NUMBER: _ClassVar[int]
    around_targets: bool
    fp_zygosity: _vcf_pb2.FpZygosity
    overcall_strict: bool
    query_sample: str
    rounds: _containers.RepeatedCompositeFieldContainer[RankRound]
    rules: _vcf_pb2.Rules
    scoring_version: _round_pb2.ScoringVersion
    sweep: _vcf_pb2.SweepOptions
    truth_sample: str
    def __init__(self, rounds: _Optional[_Iterable[_Union[RankRound, _Mapping]]] = ..., scoring_version: _Optional[_Union[_round_pb2.ScoringVersion, str]] = ..., rules: _Optional[_Union[_vcf_pb2.Rules, str]] = ..., fp_zygosity: _Optional[_Union[_vcf_pb2.FpZygosity, str]] = ..., overcall_strict: bool = ..., around_targets: bool = ..., truth_sample: _Optional[str] = ..., query_sample: _Optional[str] = ..., sweep: _Optional[_Union[_vcf_pb2.SweepOptions, _Mapping]] = ...) -> None: ...

class RankResponse(_message.Message):
    __slots__ = ["progress", "query_index", "ranking", "result", "round", "round_index"]
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    QUERY_INDEX_FIELD_NUMBER: _ClassVar[int]
    RANKING_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    ROUND_INDEX_FIELD_NUMBER: _ClassVar[int]
    progress: _vcf_pb2.QueryProgress
    query_index: int
    ranking: _vcf_pb2.Ranking
    result: _vcf_pb2.Result
    round: _round_pb2.RoundVersion
    round_index: int
    def __init__(self, round_index: _Optional[int] = ..., query_index: _Optional[int] = ..., round: _Optional[_Union[_round_pb2.RoundVersion, _Mapping]] = ..., progress: _Optional[_Union[_vcf_pb2.QueryProgress, _Mapping]] = ..., result: _Optional[_Union[_vcf_pb2.Result, _Mapping]] = ..., ranking: _Optional[_Union[_vcf_pb2.Ranking, _Mapping]] = ...) -> None: ...

class RankRound(_message.Message):
    __slots__ = ["confident", "mutations", "name", "queries", "reference", "region", "targets", "truth"]
    CONFIDENT_FIELD_NUMBER: _ClassVar[int]
    MUTATIONS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    QUERIES_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_FIELD_NUMBER: _ClassVar[int]
    REGION_FIELD_NUMBER: _ClassVar[int]
    TARGETS_FIELD_NUMBER: _ClassVar[int]
    TRUTH_FIELD_NUMBER: _ClassVar[int]
    confident: _files_pb2.File
    mutations: _files_pb2.File
    name: str
    queries: _containers.RepeatedCompositeFieldContainer[_vcf_pb2.Query]
    reference: _files_pb2.File
    region: str
    targets: int
    truth: _files_pb2.File
    def __init__(self, name: _Optional[str] = ..., reference: _Optional[_Union[_files_pb2.File, _Mapping]] = ..., truth: _Optional[_Union[_files_pb2.File, _Mapping]] = ..., mutations: _Optional[_Union[_files_pb2.File, _Mapping]] = ..., confident: _Optional[_Union[_files_pb2.File, _Mapping]] = ..., region: _Optional[str] = ..., targets: _Optional[int] = ..., queries: _Optional[_Iterable[_Union[_vcf_pb2.Query, _Mapping]]] = ...) -> None: ...
