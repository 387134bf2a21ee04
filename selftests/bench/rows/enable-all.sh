# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
# machine: --icount
#
# Every function, in a module that has just been loaded.

functions=$(grep -vc '^__ftrace_invalid' "$tracefs/available_filter_functions")

on_and_off()
{
	expect "enabled >= functions * 99 / 100" "$1 enabled $enabled of $functions functions"
	figure enable-all "$1" "($enable_time + $elapsed) / 1e9"
	figure enable-parts "$1: enable" "$enable_time / 1e9"
	figure enable-parts "$1: disable" "$elapsed / 1e9"
}

if wanted xtrace; then
	fetch_from_host "$built/xtracectl" "$(command -v insmod)" "build/$kernel/xtrace.ko"
	insmod --version > /dev/null
	timed insmod "build/$kernel/xtrace.ko"
	load_time=$elapsed
	timed xtracectl enable '*'
	enable_time=$elapsed
	enabled=$(xtracectl status --json | jq .enabled)
	figure reach xtrace "100 * $enabled / $functions"
	figure hooked xtrace "$(xtracectl status --json | jq .hooked)"
	timed xtracectl disable --all
	sites=$(xtracectl status --json | jq .patched_sites)
	rmmod xtrace
	expect "sites == 0" "$sites sites stayed patched"
	on_and_off xtrace
	figure enable-parts 'xtrace: insmod' "$load_time / 1e9"
fi

if wanted function_graph; then
	# The shell times these: starting a program under function_graph would count against it.
	echo 0 > "$tracefs/tracing_on"
	start=$EPOCHREALTIME
	echo function_graph > "$tracefs/current_tracer"
	enable_time=$((1000 * (${EPOCHREALTIME/./} - ${start/./})))
	enabled=$(grep -c '^[^[:space:]]' "$tracefs/enabled_functions")
	start=$EPOCHREALTIME
	echo nop > "$tracefs/current_tracer"
	elapsed=$((1000 * (${EPOCHREALTIME/./} - ${start/./})))
	on_and_off tracefs
fi
