#!/usr/bin/env bash
# Usage: parallel.sh SHARDS OUTPUT CHECK [ARGUMENT]...
# Runs a check as SHARDS jobs under GNU parallel, tries a shard that dies twice more, and merges them into OUTPUT.
# For more machines, which have to share this folder: PARALLEL='--sshloginfile hosts --workdir .' parallel.sh ...
set -euo pipefail
shards=$1 output=$2 check=$3
shift 3
mkdir -p "$output/shards"
# A shard that never starts must not be taken from an earlier run.
rm -f "$output"/shards/*/report.json

# Status 1 means findings, so only a higher one calls for another try. The merge names a shard that is still missing.
# shellcheck disable=SC2016
job='harnessgen "$3" -j 1 --shard "$0/$1" -o "$2/shards/$0-of-$1" "${@:4}" >"$2/shards/$0.log" 2>&1; (($? <= 1))'
seq "$shards" | parallel --quote -I @shard@ --retries 3 --joblog "$output/shards/jobs.log" \
  bash -c "$job" @shard@ "$shards" "$output" "$check" "$@" || true
exec harnessgen merge -o "$output" "$output"/shards/*-of-"$shards"
