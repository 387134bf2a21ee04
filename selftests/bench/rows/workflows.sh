# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
# machine: --icount
#
# What a call costs in the recordings that answer real questions.

rounds=10000

# xtrace_adds LOOP FUNCTION OPTION...: prints the formula.
xtrace_adds()
{
	xtracectl record -o "$scratch/data" "${@:3}" -- "$bin/workload" "$1" $rounds > "$scratch/times"
	recorded=$(calls_in "$scratch/data" -f "$2")
	expect "recorded >= rounds" "xtrace recorded $recorded of $rounds calls with ${*:3}"
	read_times
	added $rounds
}

# time_of ACTION: the formula for one of subject.ko's.
time_of()
{
	echo "$1 $rounds" > /proc/subject
	echo "$(< /proc/subject) / $rounds"
}

untraced read $rounds
if wanted xtrace; then
	load_xtrace
	figure args xtrace "$(xtrace_adds read ksys_read -f ksys_read --args)"

	untraced getppid $rounds
	insmod "build/$kernel/subjects/subject.ko"
	reads="2 * ($(time_of mono) - $(time_of idle))"
	rmmod subject
	figure mono xtrace "$(xtrace_adds getppid "$getppid" -f "$getppid" --clock mono) - $reads"
	figure mono-reads xtrace "$reads"
	figure trigger xtrace "$(xtrace_adds getppid "$getppid" -f "$getppid" --trigger "$getppid>1s")"
	xtracectl start -f "$getppid" > /dev/null
	figure shared xtrace "$(xtrace_adds getppid "$getppid" -f "$getppid")"
	xtracectl stop

	untraced open $rounds
	outer=$(xtrace_adds open do_sys_openat2 --under do_sys_openat2)
	figure under xtrace "$(xtrace_adds open path_init -f path_init --under do_sys_openat2) - $outer"
	rmmod xtrace
fi

if wanted function_graph && [[ -e $tracefs/options/funcgraph-args ]]; then
	untraced read $rounds
	tee "$tracefs"/options/funcgraph-@(args|retval) <<< 1 > /dev/null
	trace function_graph ksys_read everyone "$bin/workload" read $rounds > "$scratch/times"
	expect "recorded >= rounds" "function_graph recorded $recorded of $rounds calls"
	read_times
	figure args function_graph "$(added $rounds)"
fi
