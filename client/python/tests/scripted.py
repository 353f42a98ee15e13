"""A server that keeps uploads as a real one does, and answers ScoreVCF from a script."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc

from truthscore import _relay
from truthscore._details_pb2 import ErrorInfo, Status
from truthscore.v1 import files_pb2, vcf_pb2


def content_of(name):
    return (bytes(4 << 20) if name.startswith("large") else b"") + name.encode()


def digest(content):
    return hashlib.sha256(content).hexdigest()


def fail(context, failure):
    code, _, reason = failure.partition("/")
    status = Status()
    info = ErrorInfo(reason=reason).SerializeToString()
    status.details.add(type_url="type.googleapis.com/google.rpc.ErrorInfo", value=info)
    context.set_trailing_metadata([("grpc-status-details-bin", status.SerializeToString())])
    context.abort(grpc.StatusCode[code], "scripted")


def spell(event):
    """Write an event as the cases do."""
    reason = event.result.no_score.reason
    if event.HasField("round"):
        return f"v{event.round.version}"
    word = {
        "progress": "p",
        "output": "+big",
        "class_counts": f"+{event.class_counts.name}",
        "result": f"?{reason}" if reason else f"={event.result.label}",
    }[event.WhichOneof("event")]
    return f"{event.query_index}{word}"


class ScriptedServer:
    """With no script, it gives each query a result. named lists each request's queries."""

    def __init__(self, address="127.0.0.1:0", scripts=(), refusals=(), stored=()):
        self.named: list[str] = []
        self.uploads = 0
        self._scripts, self._refusals = list(scripts), list(refusals)
        self._stored = [content_of(name) for name in stored]
        self._server = grpc.server(ThreadPoolExecutor(4))
        methods: Any = {
            "FindMissingFiles": (self._find_missing, files_pb2.FindMissingFilesRequest),
            "Upload": (self._upload, files_pb2.UploadRequest),
            "ScoreVCF": (self._score, vcf_pb2.ScoreVCFRequest),
        }
        handlers = {
            name: grpc.stream_stream_rpc_method_handler(
                handle, request.FromString, lambda response: response.SerializeToString()
            )
            for name, (handle, request) in methods.items()
        }
        service = grpc.method_handlers_generic_handler("truthscore.v1.ScoringService", handlers)
        self._server.add_generic_rpc_handlers([service])
        self.port = self._server.add_insecure_port(address)

    def __enter__(self):
        self._server.start()
        return self

    def __exit__(self, *_):
        self._server.stop(0).wait()

    def _lacks(self, wanted):
        sketched = [file[: 1 << 16] + len(file).to_bytes(8, "big") for file in self._stored]
        return wanted not in map(digest, self._stored + sketched)

    def _find_missing(self, requests, _):
        [request] = requests
        yield files_pb2.FindMissingFilesResponse(
            sha256=filter(self._lacks, request.sha256),
            sketches=filter(self._lacks, request.sketches),
        )

    def _upload(self, requests, context):
        content = b"".join(request.data for request in requests)
        if content == content_of("oversize"):
            fail(context, "RESOURCE_EXHAUSTED/LIMIT_EXCEEDED")
        if self._refusals:
            fail(context, self._refusals.pop(0))
        self._stored.append(content)
        self.uploads += 1
        yield files_pb2.UploadResponse(sha256=digest(content))

    def _name(self, query):
        source = query.vcf.WhichOneof("source")
        if source != "sha256":
            return f"{query.label}:{source}"
        assert query.vcf.sha256 == digest(content_of(query.label))
        assert not self._lacks(query.vcf.sha256)
        return query.label

    def _score(self, requests, context):
        [request] = requests
        self.named.append(" ".join(map(self._name, request.queries)))
        script = self._scripts.pop(0) if self._scripts else "p =ok " * len(request.queries)
        index = 0
        for word in script.split():
            kind, rest = word[0], word[1:]
            if kind == "!":
                if rest.endswith("FILE_NOT_STORED"):
                    self._stored.clear()
                fail(context, rest)
            fields: Any = {
                "v": {"round": {"version": f"SCORING_VERSION_V{rest}"}},
                "p": {"progress": {"done": index, "total": len(request.queries)}},
                "+": {"class_counts": {"name": rest}},
                "=": {"result": {"label": rest}},
                "?": {"result": {"no_score": {"reason": rest}}},
            }[kind]
            if word == "+big":
                fields = {"output": {"data": bytes(_relay._MAX_HELD_BYTES)}}
            yield vcf_pb2.ScoreVCFResponse(query_index=index, **fields)
            index += kind in "=?"
