#!/bin/sh
# fuzz.sh BUILD SECONDS TARGET: runs libFuzzer on one target. Its log, and any input that breaks
# the target, stay in BUILD/runs/TARGET.
set -eu
mkdir -p "$1/runs/$3"
cd "$1/runs/$3"
# Sizes up to the stated limits are allowed to be asked for; touching that much is a finding.
if FUZZ_TARGET=$3 ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=256 \
    ../../libfuzzer -max_total_time="$2" -timeout=10 -malloc_limit_mb=5000 -len_control=0 \
    -max_len="$([ "$3" = result ] && echo 65536 || echo 4096)" "../../corpus/$3" >log 2>&1; then
    echo "$3: $(tail -n 1 log)"
else
    echo "$3: FAILED; see $PWD/log"
    exit 1
fi
