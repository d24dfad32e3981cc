#!/bin/sh
# Runs the programs that scripts/export-fuzz has put beside this file. Fails unless every kernel agrees.
set -eu
programs=$(mktemp -d)
trap 'rm -r "$programs"' EXIT
tar -C "$programs" -xJf "$(dirname "$0")/batches.tar.xz"
cd "$programs"

for program in batch-*; do
    { CAJETA_REQUIRE_GPU=1 "./$program" || echo "$program: CRASHED with status $?"; } >"$program.log" 2>&1 &
done
wait

grep -h 'runs on' ./*.log | sort -u
sed -n 's/^[0-9]*: agrees/agree/p' ./*.log | sort | uniq -c
grep -h DISAGREES ./*.log | head -n 30 | cut -c 1-300
grep -h -B 4 CRASHED ./*.log | cut -c 1-300
! grep -q 'DISAGREES\|CRASHED' ./*.log
