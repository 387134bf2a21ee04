# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# CPUs that idle, go and come, or are only possible; 6.12 ignores those that QEMU leaves out.
. "$root/selftests/lib/trace.sh"

set_online()
{
	echo "$1" > /sys/devices/system/cpu/cpu1/online
}

test_idle_tasks()
{
	nproc > "$out/cpus"
	record -a -o "$out/idle.data" -f 'do_idle,schedule_idle,tick_nohz_idle_*' --duration 1s -- \
		bash -c 'for ((cpu = 0; cpu < 2 * $0; cpu++)); do taskset -c $((cpu % $0)) sleep 0.02; done' \
		"$(nproc)" 2> stderr
	assert_no_grep 'CPU|lost' stderr
}

host_each_idle_task_has_a_stack_and_a_track()
{
	xtracectl replay --json -i "$out/idle.data" -f do_idle > replay.json
	assert_json replay.json -s --argjson cpus "$(< "$out/cpus")" 'all(.[]; .tid == 0 and .depth == 0) and
		(map(select(.duration_ns).cpu) | unique) == [range($cpus)]'
	xtracectl export --to chrome -i "$out/idle.data" -o trace.json
	assert_json trace.json --argjson cpus "$(< "$out/cpus")" \
		'[.traceEvents[] | select(.name == "do_idle") | [.pid, .tid]] | unique | length == $cpus'
}

test_a_cpu_that_is_offline_at_the_start_comes_goes_and_comes()
{
	load_subject
	defer set_online 1
	set_online 0
	assert_status 1 record -C 1 -f subject_leaf -- true
	assert_grep 'CPU 1 is offline' stderr
	begin_recording data -a -f 'subject_leaf,*cpuhp*,*cpu_up*,*cpu_down*,*_play_dead,*startup*'
	act subject 'leaf 1'
	set_online 1
	taskset 2 drive subject 'leaf 20'
	set_online 0
	act subject 'leaf 300'
	set_online 1
	taskset 2 drive subject 'leaf 4000'
	set_online 0
	end_recording data
	assert_counts data subject_leaf=4321
}

test_buffers_fit_or_the_error_names_the_option()
{
	[[ $machine != unmitigated ]] || assert_eq "$(< /sys/devices/system/cpu/possible)" 0-254
	load_subject
	assert_status 1 record -a -m 2G -f subject_leaf -- true
	assert_grep ' -m' stderr
	record -f subject_leaf -- drive subject 'leaf 100'
	assert_counts xtrace.data subject_leaf=100
	assert_no_grep 'invoked oom-killer' <(dmesg)
}
