"""Chooses the queries of a ScoreVCF call that the next request names."""

from collections.abc import Iterable

from google.protobuf.message import Message

from truthscore._files import Attachment
from truthscore.v1.vcf_pb2 import ScoreVCFRequest, ScoreVCFResponse


class Batch:
    """Leaves out the queries that have their result, and sends fewer if the store is small.

    Any other request is left whole, as is one whose ranking or differences need all queries.
    """

    def __init__(self, request: Message) -> None:
        self._request = request
        self._total = 0  # for a request that is left whole
        if isinstance(request, ScoreVCFRequest) and not (request.rank or request.side_by_side):
            self._total = len(request.queries)
        self._width = self._total
        self.chosen = range(self._total)

    def resume_at(self, results: int) -> None:
        if self._total:
            # A stream may break after its last result, and a request needs a query.
            first = min(results, self._total - 1)
            self.chosen = range(first, min(first + self._width, self._total))

    def needed(self, attachments: Iterable[Attachment]) -> list[Attachment]:
        return [
            a for a in attachments if not self._total or a.query is None or a.query in self.chosen
        ]

    def request(self) -> Message:
        if len(self.chosen) == self._total:
            return self._request
        part = ScoreVCFRequest.FromString(self._request.SerializeToString())
        del part.queries[self.chosen.stop :]
        del part.queries[: self.chosen.start]
        return part

    def renumber(self, event: Message) -> None:
        """Make an event read as if the request had named every query."""
        if self._total and isinstance(event, ScoreVCFResponse) and not event.HasField("round"):
            event.query_index += self.chosen.start
            if event.HasField("progress"):
                event.progress.done, event.progress.total = event.query_index, self._total

    def widen(self) -> bool:
        """After a request that ended well, tell whether queries remain."""
        self._width = min(2 * self._width, self._total)
        return self.chosen.stop < self._total

    def narrow(self) -> bool:
        """After a request that the store could not hold, tell whether a smaller can be made."""
        if len(self.chosen) < 2:
            return False
        self._width = len(self.chosen) // 2
        return True
