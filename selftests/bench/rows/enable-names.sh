# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
# machine: --icount
#
# 1,000 names spread over the kernel, in a module that has just been loaded. tracefs takes
# so long for a name that it is given ten, and its time is multiplied.

awk 'NF == 1 && $1 !~ /^__ftrace_invalid|\./ && !seen[$1]++' "$tracefs/available_filter_functions" |
	awk 'NR % 30 == 0' > "$scratch/candidates"

if wanted xtrace; then
	fetch_from_host "$built/xtracectl"
	load_xtrace
	xtracectl list --refused --json | jq -r '.[].name' > "$scratch/refused"
	rmmod xtrace
	grep -m 1000 -vxFf "$scratch/refused" "$scratch/candidates" > "$scratch/names"

	load_xtrace
	timed xtracectl enable --list "$scratch/names"
	enabled=$(xtracectl status --json | jq .enabled)
	rmmod xtrace
	expect "enabled >= 1000" "xtrace enabled $enabled functions"
	figure enable-names xtrace "$elapsed / 1e9"
fi

if wanted function_graph; then
	head -n 10 "$scratch/candidates" > "$scratch/names"
	fetch_from_host "$(command -v cp)"
	timed cp "$scratch/names" "$tracefs/set_ftrace_filter"
	enabled=$(wc -l < "$tracefs/set_ftrace_filter")
	: > "$tracefs/set_ftrace_filter"
	expect "enabled >= 10" "tracefs took $enabled of 10 names"
	figure enable-names 'tracefs (10 names, scaled)' "100 * $elapsed / 1e9"
fi
