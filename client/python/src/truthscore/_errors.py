"""The one exception that a failed call raises, and the one logger."""

import logging

import grpc

from truthscore._details_pb2 import ErrorInfo, RetryInfo, Status

logger = logging.getLogger("truthscore")


class Error(Exception):
    """A failed call. Branch on its reason, never on its message."""

    def __init__(
        self, code: grpc.StatusCode, message: str, reason: str = "", retry_after: float = 0.0
    ) -> None:
        super().__init__(code, message, reason, retry_after)
        self.code = code
        self.message = message
        self.reason = reason
        """Such as "MALFORMED_FILE"; empty if the error is not the service's own."""
        self.retry_after = retry_after
        """The seconds that a busy server asked to be left alone, or 0."""

    def __str__(self) -> str:
        return f"{self.reason or self.code.name}: {self.message}"


def from_rpc(failure: grpc.RpcError) -> Error:
    """Read a failed RPC's status and its details."""
    trailers = dict(failure.trailing_metadata() or ())
    status = Status.FromString(trailers.get("grpc-status-details-bin", b""))
    details = {detail.type_url.rpartition("/")[2]: detail.value for detail in status.details}
    reason = ErrorInfo.FromString(details.get("google.rpc.ErrorInfo", b"")).reason
    delay = RetryInfo.FromString(details.get("google.rpc.RetryInfo", b"")).retry_delay
    return Error(failure.code(), failure.details() or "", reason, delay.seconds + delay.nanos / 1e9)
