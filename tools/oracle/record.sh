#!/usr/bin/env bash
# Records MySQL's and DuckDB's answers for exec/function/testdata. Needs mysqld on the PATH, as from
#   micromamba create -p DIR -c conda-forge mysql-server
# Arguments go to the recorder: "-most 100000" records every combination, for a deeper check.
set -euo pipefail
cd "$(dirname "$0")"
data=../../exec/function/testdata
work=$(mktemp -d)
server=
trap '[ -z "$server" ] || { kill "$server"; wait "$server"; }; rm -rf "$work"' EXIT

go build -o "$work/oracle" .
options=(--no-defaults --user="$(id -un)" --datadir="$work/data")
mysqld "${options[@]}" --initialize-insecure --log-error="$work/log.err"
mysqld "${options[@]}" --socket="$work/socket" --skip-networking --mysqlx=OFF --log-error="$work/log.err" &
server=$!
until grep -q 'ready for connections' "$work/log.err"; do
	kill -0 "$server" || { cat "$work/log.err"; exit 1; }
	sleep 0.2
done

"$work/oracle" "$@" -socket "$work/socket" "$data/mysql.cases" >"$work/mysql.answers"
"$work/oracle" "$@" "$data/duckdb.cases" >"$work/duckdb.answers"
mv "$work"/*.answers "$data"
