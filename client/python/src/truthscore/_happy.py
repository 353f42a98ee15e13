"""The stand-in for the HappyScorer class of Minos validators."""

import dataclasses
import logging
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from truthscore._client import Client, Version
from truthscore._errors import Error
from truthscore._result import Result
from truthscore._settings import Settings
from truthscore._uploads import StrPath, text
from truthscore.v1 import vcf_pb2
from truthscore.v1.files_pb2 import File

logger = logging.getLogger("truthscore")

# The index follows the VCF, because htslib distrusts one that is the older.
_SUFFIXES = {
    vcf_pb2.OUTPUT_KIND_ANNOTATED_VCF: ".vcf.gz",
    vcf_pb2.OUTPUT_KIND_ANNOTATED_VCF_INDEX: ".vcf.gz.tbi",
    vcf_pb2.OUTPUT_KIND_SUMMARY_CSV: ".summary.csv",
}
# Room for a first upload, a queue of callsets and the 600 seconds of one's own.
_TIMEOUT = 3600


class HappyScorer:
    """Scores callsets on a truthscore server. It is safe to use from many threads.

    docker_image and reference_sdf are accepted and unused: the server chooses its engine,
    and builds an SDF itself if that needs one.
    """

    def __init__(self, docker_image: str | None = None, *, client: Client | None = None) -> None:
        self.docker_image = docker_image
        self._client = client or Client(Settings(timeout=_TIMEOUT))

    def score_vcf(
        self,
        truth_vcf: StrPath,
        query_vcf: StrPath,
        reference_fasta: StrPath | None = None,
        confident_bed: StrPath | None = None,
        region: str | None = None,
        reference_sdf: StrPath | None = None,
        mutations_vcf: StrPath | None = None,
    ) -> dict[str, Any] | None:
        """Return the metrics and happy_vcf_path, or log why there are none and return None."""
        files = truth_vcf, query_vcf, reference_fasta, confident_bed, mutations_vcf
        result = self._compare(*files, region=region, metrics_only=True)
        if result is None or result.no_score_reason:
            return None
        return {**result.metrics, "happy_vcf_path": result.happy_vcf_path}

    def score(
        self,
        truth_vcf: StrPath,
        query_vcf: StrPath,
        reference_fasta: StrPath | None = None,
        confident_bed: StrPath | None = None,
        region: str | None = None,
        reference_sdf: StrPath | None = None,
        mutations_vcf: StrPath | None = None,
        *,
        round_id: str | None = None,
        scoring_version: Version | None = None,
        label: str | None = None,
    ) -> Result | None:
        """Return the whole result, under the fp_zygosity that deployed validators use.

        A call that fails is logged and gives None. A callset that the server cannot score
        gives a result whose score is None. The label, such as the miner's id, goes into
        the server's log.
        """
        files = truth_vcf, query_vcf, reference_fasta, confident_bed, mutations_vcf
        return self._compare(
            *files, label, region=region, round_id=round_id, scoring_version=scoring_version
        )

    def _compare(
        self,
        truth: StrPath,
        query: StrPath,
        reference: StrPath | None,
        confident: StrPath | None,
        mutations: StrPath | None,
        label: str | None = None,
        **fields: Any,
    ) -> Result | None:
        query = Path(query).absolute()
        outputs = {
            kind: query.parent / f"happy_{query.stem}{suffix}" for kind, suffix in _SUFFIXES.items()
        }
        fresh: list[Path] = []
        try:
            if confident and not Path(confident).exists():
                # Validators' own class does the same, and scores must agree with theirs.
                logger.warning("scoring without the confident BED %s: no such file", confident)
                confident = None
            events = self._client.score_vcf(
                {label or text(query.name): query},
                reference=reference or File(),
                truth=truth,
                mutations=mutations or None,
                confident=confident or None,
                fp_zygosity="het",
                output_files=True,
                **fields,
            )
            result, contents = _gather(events)
            for kind, path in outputs.items():
                if kind in contents:
                    _replace(path, contents[kind])
            fresh = [path for kind, path in outputs.items() if kind in contents]
        except (Error, OSError, ValueError) as error:
            logger.error("no score for %s: %s", query, error)
            return None
        finally:
            # Validators upload whatever lies there, even after no score.
            _remove(path for path in outputs.values() if path not in fresh)
        _log(query, result.message)
        annotated = outputs[vcf_pb2.OUTPUT_KIND_ANNOTATED_VCF]
        return dataclasses.replace(result, happy_vcf_path=str(annotated) if fresh else None)


def _gather(events: Iterable[vcf_pb2.ScoreVCFResponse]) -> tuple[Result, Mapping[int, list[bytes]]]:
    """Return one query's result, and the pieces of each kind of output."""
    contents: dict[int, list[bytes]] = {}
    results = []
    for event in events:
        if event.HasField("output"):
            contents.setdefault(event.output.kind, []).append(event.output.data)
        elif event.HasField("result"):
            results.append(Result.of(event.result))
    [result] = results
    return result, contents


def _replace(path: Path, pieces: list[bytes]) -> None:
    """Write a file so that no reader sees part of it."""
    partial = path.with_name(f".truthscore-{os.urandom(8).hex()}")
    try:
        with partial.open("xb") as file:
            file.writelines(pieces)
        partial.replace(path)
    except BaseException:
        _remove([partial])
        raise


def _remove(paths: Iterable[Path]) -> None:
    for path in paths:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            logger.error("cannot remove %s: %s", path, error.strerror)


def _log(query: Path, result: vcf_pb2.Result) -> None:
    if result.HasField("no_score"):
        reason, message = result.no_score.reason, result.no_score.message
        logger.error("no score for %s: %s: %s", query, reason, message)
    if differences := result.shadow.differences:
        logger.warning("%s: hap.py and the native engine differ in %d lines", query, differences)
