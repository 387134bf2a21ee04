# shellcheck shell=bash disable=SC2016,SC2154 # Markdown's backquotes; cache.sh sets $cache
# SPDX-License-Identifier: GPL-2.0
# timeout: 600
#
# The query of docs/guide.md, in DuckDB. Debian has no package of it, so this takes conda-forge's.
. "$root/selftests/lib/story.sh"
. "$root/scripts/cache.sh"

test_the_guides_query_ranks_the_machines()
{
	local duckdb=$cache/duckdb file

	if [[ ! -x $duckdb/bin/duckdb ]]; then
		command -v micromamba > /dev/null || fail "this needs micromamba, to install DuckDB"
		micromamba create -qy -p "$duckdb" --override-channels -c conda-forge duckdb-cli
	fi
	cp "$root/selftests/cli/samples/version-1.data" real.data
	steps 'task 7 db' 'enter ext4_sync_file' 'call 900 jbd2_complete_transaction' 'run 100' exit |
		story stalled.data
	for file in *.data; do xtracectl replay --json -i "$file" > "${file%.data}.json"; done
	sed -n '/^```sql/,/^```$/ { /^```/!p }' "$root/docs/guide.md" | "$duckdb/bin/duckdb" -csv -noheader > rows
	assert_eq "$(xargs < rows)" 'stalled,1,90.0 real,20,54.0'
}
