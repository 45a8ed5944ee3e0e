#!/usr/bin/env bash
# Makes a home for ReleasedHomeIT: make-words-home.sh LAUNCHER ZIP. Its one job is killed, and has names that are keywords now.
set -euo pipefail
millrace=$1 zip=$2 log=$(mktemp)
export MILLRACE_HOME=/tmp/released-words-home
mkdir "$MILLRACE_HOME"

"$millrace" run -e "CREATE STREAM state (state STRING, discard INT, appproperties INT) TBLPROPERTIES ('topic'='words');
  CREATE TABLE latest (state STRING, discard INT); SET morphling.job.checkpoint.interval=1000;
  $(<"$(dirname "$0")/words.sql")" 2>"$log" &
until grep -q '1 job running' "$log"; do
  kill -0 $! || { cat "$log"; exit 1; }
  sleep 1
done
echo 'before,1,\N' | "$millrace" produce words
sleep 5
kill -KILL $!

# The broker stops by itself once its parent has gone.
sleep 10
rm -rf "$MILLRACE_HOME"/{logs,flink,jars} "$log"
jar --create --no-manifest --file "$zip" -C "$MILLRACE_HOME" .
rm -r "$MILLRACE_HOME"
