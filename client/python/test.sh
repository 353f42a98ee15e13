#!/bin/sh
# Runs the Python tests under the first interpreter that has what they need. If none
# has, it makes an environment in .build; if it cannot, it skips them, unless
# TRUTHSCORE_TEST_REQUIRE is set.
set -eu
cd "$(dirname "$0")"
environment=$(cd ../.. && pwd)/.build/python
PATH=$PATH:$environment/bin # for grpcurl

test_if_ready() {
	for python in "$environment/bin/python" python3 /usr/bin/python3; do
		if "$python" -c 'import sys, grpc, google.protobuf.internal.builder, pytest
sys.exit(sys.version_info < (3, 10))' 2>/dev/null; then
			exec "$python" -m pytest -q "$@"
		fi
	done
}

set_up() {
	rm -rf "$environment"
	if command -v micromamba >/dev/null; then
		micromamba create -qy -p "$environment" -c conda-forge python grpcio protobuf pytest pandas grpcurl
	else
		python3 -m venv "$environment" && "$environment/bin/pip" install -q grpcio protobuf pytest pandas pysam
	fi
}

test_if_ready "$@"
set_up && test_if_ready "$@"
echo "the Python tests did not run: they need Python 3.10 or later with grpcio, protobuf and pytest" >&2
[ -z "${TRUTHSCORE_TEST_REQUIRE:-}" ]
