# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# What a recording must hold, whichever engine made it.
#
# engines: kmod bpf
# timeout: 400
. "$root/selftests/lib/trace.sh"

readonly tree=subject_outer,subject_middle,subject_leaf

# The bystander has a CPU of its own: the kernel skips a BPF program while it is preempted there.
make_a_command()
{
	load_subject
	load_subject exits
	taskset -p 1 $BASHPID
	taskset 2 work getppid forever &
	record -o "$out/command-$engine.data" -f "${sys}getppid,$tree,subject_recurse,subject_sleep" \
		-f exits_indirect,exits_cold -- \
		work getppid 2000 thread 1000 child 1000 thread-exec work getppid 1000 \
		act exits 'indirect 3 500' act exits 'cold 3 500' \
		exec drive subject 'tree 100' 'recurse 3 10' 'sleep 1 500000'
	cat /proc/subject > "$out/slept-$engine"
}

# row NAME JQ-ARGUMENT...: the filter is true of that function's one row.
row()
{
	xtracectl report --json -i "$out/command-$engine.data" > report.json
	assert_json report.json ".engine == \"$engine\" and .lost_events == 0"
	jq --arg name "$1" '.functions[] | select(.name == $name)' report.json > row.json
	assert_json row.json -s 'length == 1'
	assert_json row.json "${@:2}"
}

host_threads_children_and_execs_count_and_a_bystander_does_not()
{
	row "${sys}getppid" '.calls == 5000 and .incomplete == 0'
}

host_calls_nest()
{
	xtracectl replay --json -i "$out/command-$engine.data" -f $tree > replay.json
	assert_json replay.json -s '[.[] | [.name[8:], .depth]] == ([range(100) |
		["outer", 0], (range(2) | ["middle", 1], (range(3) | ["leaf", 2]))])'
}

host_self_times_add_up_to_the_total()
{
	row subject_outer '.calls == 100'
	assert_json report.json '[.functions[] | select(.name | test("^subject_(outer|middle|leaf)$"))] |
		length == 3 and (map(.self_ns) | add) == (map(.total_ns) | max)'
}

host_recursion_counts_every_call_and_its_time_once()
{
	row subject_recurse '.calls == 30 and .incomplete == 0 and .total_ns == .self_ns'
}

# A busy host can only make the sleep longer, so the subject times it too.
host_a_sleep_of_500_ms_is_right_within_1_percent()
{
	row subject_sleep --argjson took "$(< "$out/slept-$engine")" \
		'.calls == 1 and .total_ns >= 495e6 and .total_ns <= $took * 1.01'
	assert_json row.json '.sleeping_ns >= .total_ns / 2 and
		.sleeping_ns + .runnable_ns + .interrupt_ns <= .total_ns'
}

host_a_tail_jump_and_a_cold_part_end_their_calls()
{
	row exits_indirect '.calls == 3 and .incomplete == 0 and .min_ns >= 495e3'
	row exits_cold '.calls == 3 and .incomplete == 0 and .min_ns >= 495e3'
}

make_a_cgroup_on_one_cpu_under_a_function_with_arguments()
{
	local group=/sys/fs/cgroup/conformance

	load_subject
	mkdir -p $group/below
	defer rmdir $group/below $group
	begin_recording "$out/filters-$engine.data" -a -G $group -C 1 --args --under subject_middle \
		-f subject_leaf,subject_other
	taskset 2 drive subject 'tree 3'
	(
		echo $BASHPID > $group/below/cgroup.procs
		taskset 1 drive subject 'tree 5'
		taskset 2 drive subject 'leaf 11' 'tree 2' 'other 13'
	)
	end_recording "$out/filters-$engine.data"
}

host_only_what_passes_every_filter_is_recorded_with_its_values()
{
	xtracectl replay --json -i "$out/filters-$engine.data" -f subject_leaf,subject_other > replay.json
	assert_json replay.json -s '[.[] | [.name, .cpu, .args[0].value, .result]] ==
		[range(4) | range(1; 4) | ["subject_leaf", 1, ., . + 1]]'
}
