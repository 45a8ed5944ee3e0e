#!/usr/bin/env bash
# Makes a home for ReleasedHomeIT: make-home.sh LAUNCHER ZIP, with the launcher of the release that is to write it.
# The jobs of database "stopped" end at SIGTERM, and those of "crashed" at SIGKILL. All have open windows.
set -euo pipefail
millrace=$1 zip=$2 here=$(dirname "$0")
export MILLRACE_HOME=/tmp/released-home
mkdir "$MILLRACE_HOME"

run_until() {
  local signal=$1 jobs=$2 input=$3 log pid
  log=$(mktemp)
  "$millrace" run --set morphling.job.checkpoint.interval=2000 "${@:4}" 2>"$log" &
  pid=$!
  until grep -q "$jobs jobs running" "$log"; do
    kill -0 $pid || { cat "$log"; exit 1; }
    sleep 1
  done
  printf '%s\n' "$input" | "$millrace" produce sales
  sleep 15
  kill "-$signal" $pid
  wait $pid || true
  rm "$log"
}

define=$(<"$here/define.sql") jobs=$(<"$here/jobs.sql")
run_until TERM 10 'tea,1,1.00,2025-06-01 10:00:10
a name of over fifteen bytes,2,2.00,2025-06-01 10:00:20
tea,2,3.00,2025-06-01 10:00:30
米,1,4.00,2025-06-01 10:01:10
tea,1,5.00,2025-06-01 10:01:20' \
  -e "CREATE DATABASE stopped; USE stopped; $define $jobs" -e "CREATE DATABASE crashed; USE crashed; $define $jobs"
run_until KILL 5 'a name of over fifteen bytes,2,6.00,2025-06-01 10:01:30' -e "USE crashed; $jobs"

# The broker stops by itself once its parent has gone.
sleep 15
rm -rf "$MILLRACE_HOME"/{logs,flink,jars}
jar --create --no-manifest --file "$zip" -C "$MILLRACE_HOME" .
rm -r "$MILLRACE_HOME"
