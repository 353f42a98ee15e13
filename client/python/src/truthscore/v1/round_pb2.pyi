from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
SCORING_VERSION_UNSPECIFIED: ScoringVersion
SCORING_VERSION_V1: ScoringVersion
SCORING_VERSION_V2: ScoringVersion
VERSION_SOURCE_DEFAULT: VersionSource
VERSION_SOURCE_NETWORK: VersionSource
VERSION_SOURCE_REQUEST: VersionSource
VERSION_SOURCE_SAVED: VersionSource
VERSION_SOURCE_UNSPECIFIED: VersionSource

class ForgetRoundRequest(_message.Message):
    __slots__ = ["round_id"]
    ROUND_ID_FIELD_NUMBER: _ClassVar[int]
    round_id: str
    def __init__(self, round_id: _Optional[str] = ...) -> None: ...

class ForgetRoundResponse(_message.Message):
    __slots__ = ["round"]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    round: RoundVersion
    def __init__(self, round: _Optional[_Union[RoundVersion, _Mapping]] = ...) -> None: ...

class ResolveRoundRequest(_message.Message):
    __slots__ = ["round_id", "scoring_version"]
    ROUND_ID_FIELD_NUMBER: _ClassVar[int]
    SCORING_VERSION_FIELD_NUMBER: _ClassVar[int]
    round_id: str
    scoring_version: ScoringVersion
    def __init__(self, round_id: _Optional[str] = ..., scoring_version: _Optional[_Union[ScoringVersion, str]] = ...) -> None: ...

class ResolveRoundResponse(_message.Message):
    __slots__ = ["round"]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    round: RoundVersion
    def __init__(self, round: _Optional[_Union[RoundVersion, _Mapping]] = ...) -> None: ...

class RoundVersion(_message.Message):
    __slots__ = ["round_id", "source", "version"]
    ROUND_ID_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    round_id: str
    source: VersionSource
    version: ScoringVersion
    def __init__(self, round_id: _Optional[str] = ..., version: _Optional[_Union[ScoringVersion, str]] = ..., source: _Optional[_Union[VersionSource, str]] = ...) -> None: ...

class ScoringVersion(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class VersionSource(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
