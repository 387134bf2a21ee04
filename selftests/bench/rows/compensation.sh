# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
# machine: --icount
#
# How far the median time of do_sys_openat2 with its callees traced lies from its time when it is
# traced alone, with the tracer's cost taken out of both.

rounds=2000

# open_time OPTION...
open_time()
{
	xtracectl record -o "$scratch/data" "$@" -- "$bin/workload" open $rounds > /dev/null
	xtracectl report --json -i "$scratch/data" -f do_sys_openat2 | jq -r '.functions[0] | .calls, .p50_ns' |
		xargs > "$scratch/row"
	read -r calls median < "$scratch/row"
	# BPF loses the events of an interrupt that lands in one of its programs.
	expect "calls >= rounds * 9 / 10" "xtrace recorded $calls of $rounds opens"
	echo "$median"
}

# deviation NAME ALONE WITH-CALLEES
deviation()
{
	figure compensation "$1" "100 * sqrt(($3 / $2 - 1) ^ 2)"
	figure open-time "$1, alone" "$2"
	figure open-time "$1, with callees" "$3"
}

# compare NAME FUNCTIONS OPTION...
compare()
{
	deviation "$1" "$(open_time -f do_sys_openat2 "${@:3}")" "$(open_time -f "$2" "${@:3}")"
}

wanted xtrace || return 0
load_xtrace
compare xtrace '*'

# Patching takes long, so the rest select just the functions that the loop calls.
xtracectl report --json -i "$scratch/data" |
	jq -r ".functions[] | select(.calls >= $rounds).name" | sort -u > "$scratch/called"
called=$(< "$scratch/called")
compare 'xtrace --args' "$called" --args
compare 'xtrace --clock mono' "$called" --clock mono

# What the other recording costs can be taken out only of the functions that both have.
alone=$(open_time -f do_sys_openat2)
xtracectl start -f "$called" > /dev/null
deviation 'xtrace beside a recording' "$alone" "$(open_time -f "$called")"
xtracectl stop
rmmod xtrace

wanted xtrace-bpf || return 0
called=$(xtracectl list --engine bpf --csv '*' | cut -d, -f1 | grep -xFf "$scratch/called")
compare 'xtrace --engine bpf' "$called" --engine bpf
