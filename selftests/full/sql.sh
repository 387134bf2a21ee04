# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
# timeout: 600
#
# The query of docs/guide.md, in DuckDB. Debian has no package of it, so this takes its makers' from pip.
. "$root/selftests/lib/story.sh"
. "$root/scripts/cache.sh"

test_the_guides_query_ranks_the_machines()
{
	local duckdb=$cache/duckdb-1.4.1 file

	[[ -d $duckdb/duckdb ]] || python3 -m pip install --quiet --target "$duckdb" duckdb==1.4.1
	cp "$root/selftests/cli/samples/version-1.data" real.data
	steps 'task 7 db' 'enter ext4_sync_file' 'call 900 jbd2_complete_transaction' 'run 100' exit |
		story stalled.data
	for file in *.data; do xtracectl replay --json -i "$file" > "${file%.data}.json"; done
	sed -n '/^```sql/,/^```$/ { /^```/!p }' "$root/docs/guide.md" |
		PYTHONPATH=$duckdb python3 -c 'import duckdb, sys; print(duckdb.sql(sys.stdin.read()).fetchall())' > rows
	assert_eq "$(< rows)" "[('stalled', 1, 90.0), ('real', 20, 54.0)]"
}
