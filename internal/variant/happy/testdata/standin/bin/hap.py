#!/bin/sh
# Stands in for hap.py. The "query" is a script that says what to do.
query=$2 prefix=$6

# succeed writes both outputs. The summary is whatever comes on stdin.
succeed() {
	echo annotated >"$prefix.vcf.gz"
	cat >"$prefix.summary.csv"
}

. "$query"
