# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
# machine: --icount
#
# Two bystanders wake each other through pipes, while another process is being watched. The
# parent's time is counted, which has one wake-up and one switch in each round.

rounds=10000

bystanders()
{
	"$bin/workload" switch $rounds > "$scratch/times"
	read_times
	figure switch "$1" "$(added $rounds)"
}

untraced switch $rounds
figure switch-untraced none "$base_cpu / $rounds"
if wanted xtrace; then
	load_xtrace
	sleep infinity &
	for option in '' --no-other-tasks; do
		xtracectl start -f "$getppid" -p $! $option
		bystanders "xtrace${option:+ $option}"
		xtracectl stop
	done
	kill $!
	rmmod xtrace
fi
if wanted function_graph; then
	echo sched_switch sched_waking > "$tracefs/set_event"
	echo 1 > "$tracefs/tracing_on"
	bystanders "tracefs's two events"
	echo 0 > "$tracefs/tracing_on"
	: > "$tracefs/set_event"
fi
