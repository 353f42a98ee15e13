"""Client of the truthscore service. It holds no scoring logic."""

from truthscore._aio import AsyncClient
from truthscore._client import Client
from truthscore._errors import Error
from truthscore._happy import HappyScorer
from truthscore._result import Result
from truthscore._settings import Settings

__all__ = ["AsyncClient", "Client", "Error", "HappyScorer", "Result", "Settings"]
