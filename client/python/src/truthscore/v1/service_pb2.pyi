from truthscore.v1 import annotations_pb2 as _annotations_pb2
from truthscore.v1 import compare_pb2 as _compare_pb2
from truthscore.v1 import files_pb2 as _files_pb2
from truthscore.v1 import rank_pb2 as _rank_pb2
from truthscore.v1 import round_pb2 as _round_pb2
from truthscore.v1 import vcf_pb2 as _vcf_pb2
from google.protobuf import descriptor as _descriptor
from typing import ClassVar as _ClassVar

DESCRIPTOR: _descriptor.FileDescriptor
