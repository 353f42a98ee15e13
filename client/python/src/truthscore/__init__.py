"""Scores variant callsets and taxonomic annotations against known truth.

The scoring is done by the truthscore program: a server that you name, or a private one that
this package starts.
"""

from truthscore._aio import AsyncClient
from truthscore._annotation_scores import AnnotationScores
from truthscore._client import Client
from truthscore._comparison import Comparison
from truthscore._errors import Error
from truthscore._happy import HappyScorer
from truthscore._jobs import compare_vcf, rank, score_annotations, score_vcf
from truthscore._result import Result
from truthscore._scores import Ranking, Scores
from truthscore._settings import Settings
from truthscore._table import Table

__all__ = [
    "AnnotationScores",
    "AsyncClient",
    "Client",
    "Comparison",
    "Error",
    "HappyScorer",
    "Ranking",
    "Result",
    "Scores",
    "Settings",
    "Table",
    "compare_vcf",
    "rank",
    "score_annotations",
    "score_vcf",
]
