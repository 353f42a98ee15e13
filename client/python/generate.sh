#!/bin/sh
# Writes the generated Python modules into the given folder.
set -eu

# Generated code runs under its own protobuf release and later ones, so the oldest
# that the package supports must write it.
case $(protoc --version 2>/dev/null) in
"libprotoc 3.21."*) ;;
*)
	echo "the Python stubs need protoc 3.21 (Debian 12's protobuf-compiler)" >&2
	exit 3
	;;
esac

out=$(cd "$1" && pwd)
cd "$(dirname "$0")"
protoc -I ../../proto -I src --python_out="$out" --pyi_out="$out" \
	../../proto/truthscore/v1/*.proto src/truthscore/_details.proto
