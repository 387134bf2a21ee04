# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
# machine: --icount
#
# Every function on. The recorder's work is its own CPU time, in user space and in the
# kernel, less what a recording of one round costs it.

rounds=20000
untraced open $rounds

record_open()
{
	timed xtracectl record -o "$scratch/data" -- "$bin/workload" open "$1" > "$scratch/times"
	total_cpu=$cpu
	read_times
	recorder_cpu=$((total_cpu - cpu))
	calls=$(calls_in "$scratch/data")
	opens=$(calls_in "$scratch/data" -f do_sys_openat2)
	expect "opens >= $1" "xtrace recorded $opens of $1 opens"
}

if wanted xtrace; then
	load_xtrace
	xtracectl enable '*'
	record_open 1
	record_open 1
	fixed_cpu=$recorder_cpu fixed_calls=$calls
	record_open $rounds
	rmmod xtrace
	calls=$((calls - fixed_calls))
	figure open-loop xtrace "$cpu / $base_cpu"
	growth="(($cpu - $base_cpu) / $calls)"
	figure growth xtrace "$growth"
	figure recorder xtrace "($recorder_cpu - $fixed_cpu) / $calls"
fi

if wanted function_graph; then
	rounds=5000
	untraced open $rounds
	trace function_graph '*' everyone "$bin/workload" open $rounds > "$scratch/times"
	expect "recorded > 20 * rounds" "function_graph recorded only $recorded calls"
	read_times
	figure open-loop function_graph "$cpu / $base_cpu"
	figure growth function_graph "($cpu - $base_cpu) / $recorded"
	! wanted xtrace || figure growth-share xtrace "100 * $growth / (($cpu - $base_cpu) / $recorded)"
fi
