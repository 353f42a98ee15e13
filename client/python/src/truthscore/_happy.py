"""The stand-in for the HappyScorer class of Minos validators."""

import dataclasses
from pathlib import Path
from typing import Any

from truthscore._client import Client, Rules, Version
from truthscore._errors import Error, logger
from truthscore._files import StrPath, text
from truthscore._outputs import remove, replace
from truthscore._result import Result
from truthscore._scores import Scores
from truthscore._settings import Settings
from truthscore.v1.files_pb2 import File

# The index follows the VCF, because htslib distrusts one that is the older.
_SUFFIXES = "vcf.gz", "vcf.gz.tbi", "vcf.gz.csi", "summary.csv"
# Room for a first upload, a queue of callsets and the 600 seconds of one's own.
_TIMEOUT = 3600


class HappyScorer:
    """Scores callsets as validators do. Threads and processes may share it.

    docker_image and reference_sdf are accepted and unused: the server chooses its engine,
    and builds an SDF itself if that needs one.
    """

    def __init__(
        self,
        docker_image: str | None = None,
        *,
        client: Client | None = None,
        rules: Rules = "network",
    ) -> None:
        self.docker_image = docker_image
        self._rules = rules
        self._client = client or Client(Settings(timeout=_TIMEOUT))
        try:
            # A validator may wait hours for its first callset, and should hear of a fault now.
            self._client._connection.servers().replicas()
        except Error as error:
            logger.error("%s", error.message)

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
        """Return the whole result, under the round's version.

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
        outputs = {suffix: query.parent / f"happy_{query.stem}.{suffix}" for suffix in _SUFFIXES}
        fresh: list[Path] = []
        try:
            scores = self._request(
                truth, query, reference, confident, mutations, label, output_files=True, **fields
            )
            [result], [contents] = scores, scores.files
            for suffix, path in outputs.items():
                if suffix in contents:
                    replace(path, contents[suffix])
            fresh = [path for suffix, path in outputs.items() if suffix in contents]
        except (Error, OSError, ValueError) as error:
            logger.error("no score for %s: %s", query, error)
            return None
        finally:
            # Validators upload whatever lies there, even after no score.
            remove(path for path in outputs.values() if path not in fresh)
        if result.no_score_reason:
            why = result.message.no_score
            logger.error("no score for %s: %s: %s", query, why.reason, why.message)
        return dataclasses.replace(result, happy_vcf_path=str(outputs["vcf.gz"]) if fresh else None)

    def _request(
        self,
        truth: StrPath,
        query: StrPath,
        reference: StrPath | None,
        confident: StrPath | None,
        mutations: StrPath | None,
        label: str | None = None,
        **fields: Any,
    ) -> Scores:
        if confident and not Path(confident).exists():
            # Validators' own class does the same, and scores must agree with theirs.
            logger.warning("scoring without the confident BED %s: no such file", confident)
            confident = None
        events = self._client.score_vcf(
            {label or text(Path(query).name): query},
            reference=reference or File(),
            truth=truth,
            mutations=mutations or None,
            confident=confident or None,
            around_targets=bool(mutations and not fields.get("region")),
            rules=self._rules,
            **fields,
        )
        scores = Scores.of(events)
        if scores[0].score is not None and scores[0].rules != self._rules:
            raise ValueError(f"the server is too old to score under the {self._rules} rules")
        return scores
