"""The blocking client."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, Protocol, TypeVar, runtime_checkable

from google.protobuf.message import Message

from truthscore._call import Call
from truthscore._folders import annotation_files, taxdump_files
from truthscore._relay import Event, Relay
from truthscore._settings import Settings, switch
from truthscore._uploads import LocalFile, Source, StrPath, Uploads, find_missing, text, upload
from truthscore.v1.annotations_pb2 import ScoreAnnotationsRequest, ScoreAnnotationsResponse
from truthscore.v1.files_pb2 import File
from truthscore.v1.round_pb2 import ResolveRoundRequest, ResolveRoundResponse, RoundVersion
from truthscore.v1.vcf_pb2 import ScoreVCFRequest, ScoreVCFResponse

T = TypeVar("T")
Version = Literal["v1", "v2"]


@runtime_checkable
class DataFrame(Protocol):
    """What is used of a pandas DataFrame, so that pandas need not be installed."""

    def to_csv(self, *, index: bool) -> str: ...


class Client:
    """Calls one or more servers. It is safe to use from many threads.

    A file is uploaded only if the server lacks it, and a call that failed for a passing
    cause is repeated. A call that fails for good raises Error.
    """

    def __init__(self, settings: Settings | None = None) -> None:
        self._settings = settings or Settings()
        self._channels = self._settings.channels()
        self._uploads = Uploads()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End all calls and connections."""
        for channel in self._channels:
            channel.close()

    def score_vcf(
        self,
        queries: Source | Iterable[Source] | Mapping[str, Source],
        *,
        reference: Source,
        truth: Source,
        mutations: Source | None = None,
        confident: Source | None = None,
        region: str | None = None,
        round_id: str | None = None,
        scoring_version: Version | None = None,
        fp_zygosity: Literal["call", "het"] | None = None,
        overcall_strict: bool | None = None,
        sample: str | None = None,
        metrics_only: bool = False,
        records: Literal["errors", "all"] | None = None,
        output_files: bool = False,
        explain: bool = False,
        reference_sdf: str | None = None,
        plain_comparison: bool = False,
    ) -> Generator[ScoreVCFResponse, None, None]:
        """Score callsets, and yield each event of the stream.

        A mapping's keys are the queries' labels; otherwise their names are. The other
        arguments are the fields of ScoreVCFRequest. A callset with no score is a result,
        not an error: read it through Result, where a missing score is None.
        """
        request = ScoreVCFRequest(
            region=region,
            round_id=round_id,
            scoring_version=_enum("SCORING_VERSION", scoring_version),
            fp_zygosity=_enum("FP_ZYGOSITY", fp_zygosity),
            sample=sample,
            metrics_only=metrics_only,
            records=_enum("RECORD_SELECTION", records),
            output_files=output_files,
            explain=explain,
            reference_sdf=reference_sdf,
            plain_comparison=plain_comparison,
        )
        strict = switch("MINOS_OVERCALL_STRICT") if overcall_strict is None else overcall_strict
        if strict is not None:
            request.overcall_strict = strict
        files = [
            (reference, request.reference),
            (truth, request.truth),
            (mutations, request.mutations),
            (confident, request.confident),
        ]
        for label, source in _labelled(queries):
            files.append((source, request.queries.add(label=label).vcf))
        return self._stream("ScoreVCF", request, files, ScoreVCFResponse)

    def score_annotations(
        self,
        table: Source | DataFrame | Sequence[Source],
        *,
        rank: str | None = None,
        taxdump: Source | Sequence[Source] = (),
        round_id: str | None = None,
        scoring_version: Version | None = None,
        scores_only: bool = False,
    ) -> Generator[ScoreAnnotationsResponse, None, None]:
        """Score taxonomic annotators, and yield each event of the stream.

        The table may also be a folder, or a list, of tables or raw classifier outputs.
        The taxdump, a folder or an archive, stands in for the server's.
        """
        if isinstance(table, DataFrame):
            table = table.to_csv(index=False).encode()
        request = ScoreAnnotationsRequest(
            rank=rank,
            round_id=round_id,
            scoring_version=_enum("SCORING_VERSION", scoring_version),
            scores_only=scores_only,
        )
        files = [(source, request.inputs.add()) for source in _listed(table, annotation_files)]
        files += [(source, request.taxdump.add()) for source in _listed(taxdump, taxdump_files)]
        return self._stream("ScoreAnnotations", request, files, ScoreAnnotationsResponse)

    def resolve_round(
        self, round_id: str = "", scoring_version: Version | None = None
    ) -> RoundVersion:
        """Tell which scoring version a round uses, settling it if the round is new."""
        version = _enum("SCORING_VERSION", scoring_version)
        request = ResolveRoundRequest(round_id=round_id, scoring_version=version)
        return self._ask(lambda call: call.ask("ResolveRound", request, ResolveRoundResponse)).round

    def upload(self, source: StrPath | bytes) -> str:
        """Store a file on the server and return its SHA-256. Scoring does this as needed."""
        file = LocalFile(source)
        return self._ask(lambda call: upload(call, file))

    def find_missing_files(self, digests: Sequence[str]) -> list[str]:
        """Return the SHA-256 digests that the server has no file for."""
        return self._ask(lambda call: find_missing(call, digests))

    def _ask(self, attempt: Callable[[Call], T]) -> T:
        call = Call(self._channels, self._settings)
        [answer] = call.retry(lambda: [attempt(call)])
        return answer

    def _stream(
        self,
        method: str,
        request: Message,
        files: Iterable[tuple[Source | None, File]],
        event: type[Event],
    ) -> Generator[Event, None, None]:
        """Make a call whose request has a field to fill in for each of the files."""
        local = []
        for source, field in files:
            if isinstance(source, File):
                field.CopyFrom(source)
            elif source is not None:
                field.name = _name(source)
                local.append((LocalFile(source), field))
        call = Call(self._channels, self._settings)
        relay: Relay[Event] = Relay(call)

        def attempt() -> Iterator[Event]:
            self._uploads.send(call, local)
            return relay.attempt(call.stream(method, request, event))

        yield from call.retry(attempt)


def _enum(prefix: str, word: str | None) -> str | None:
    return f"{prefix}_{word.strip().upper()}" if word else None


def _name(source: Source) -> str:
    if isinstance(source, File):
        return source.name or source.path
    return "" if isinstance(source, bytes) else text(source)


def _listed(
    sources: Source | Iterable[Source], expand: Callable[[Path], list[Path]] | None = None
) -> Iterable[Source]:
    if expand and isinstance(sources, str | os.PathLike):
        return expand(Path(sources))
    return [sources] if isinstance(sources, str | os.PathLike | bytes | File) else sources


def _labelled(
    queries: Source | Iterable[Source] | Mapping[str, Source],
) -> Iterable[tuple[str, Source]]:
    if isinstance(queries, Mapping):
        return queries.items()
    return [(_name(source), source) for source in _listed(queries)]
