#!/usr/bin/env bash
# Makes a home for ReleasedHomeIT: make-stopped-home.sh LAUNCHER ZIP named|sequences. Its jobs are stopped while they hold state.
# Those of named.sql are STREAMJOBs in an application, with an open window, a regular join's rows, and Flink's own totals.
# Those of sequences.sql have a session, a pattern and an OVER, and Flink SQL on nested JSON, partly in Flink's own operators.
set -euo pipefail
millrace=$1 zip=$2 script=$3 log=$(mktemp)
export MILLRACE_HOME=/tmp/released-$script-home
mkdir "$MILLRACE_HOME"

"$millrace" run "$(dirname "$0")/$script.sql" 2>"$log" &
until grep -q 'jobs running' "$log"; do
  kill -0 $! || { cat "$log"; exit 1; }
  sleep 1
done
printf '%s\n' 'tea,1,2025-06-01 10:00:10' '米,2,2025-06-01 10:01:10' 'tea,4,2025-06-01 10:01:20' | "$millrace" produce sales
if [[ $script == named ]]; then
  echo 'tea,India' | "$millrace" produce origins
else
  printf '%s\n' '{"sale": {"item": "tea", "price": 4, "sold": "2025-06-01 10:00:10"}}' \
    '{"sale": {"item": "tea", "price": 1, "sold": "2025-06-01 10:00:20"}}' | "$millrace" produce events
fi
sleep 15
kill -TERM $!
wait $! || true
rm -rf "$MILLRACE_HOME"/{logs,flink,jars} "$log"
jar --create --no-manifest --file "$zip" -C "$MILLRACE_HOME" .
rm -r "$MILLRACE_HOME"
