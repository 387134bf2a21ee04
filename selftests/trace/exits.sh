# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# Every way out of a function (selftests/kmod/exits.c).
. "$root/selftests/lib/trace.sh"

readonly ways=(plain direct chain indirect static short conditional cold labelled untraceable sleeping wide probed)

take_every_way()
{
	load_subject exits
	record -o "$out/$1.data" "${@:2}" -- drive exits "${ways[@]/%/ 3 500}" 'conditional 1 0' 'cold 1 0' 'labelled 1 0'
}

make_callees_selected()
{
	take_every_way with-callees -f 'exits:*'
}

make_callees_not_selected()
{
	local IFS=,

	take_every_way without-callees -f "${ways[*]/#/exits_},exits_after"
}

make_every_way_by_the_other_paths()
{
	take_every_way with-values -f 'exits:*' --args
	take_every_way with-mono -f 'exits:*' --clock mono
	xtracectl start -a -m 64K -f 'exits:*'
	defer xtracectl stop
	take_every_way jointly -f 'exits:*'
}

# The outermost calls are each way, as long as its callee, and exits_after() once it has ended.
check_ways()
{
	xtracectl replay --json -i "$out/$1.data" > replay.json
	assert_json replay.json -s 'all(.[]; .duration_ns != null)'
	jq -s 'map(select(.depth == 0))' replay.json > outermost.json
	assert_json outermost.json --arg ways "${ways[*]}" 'map(.name[6:]) ==
		[($ways | split(" ")[] | ., ., .), "conditional", "cold", "labelled" | ., "after"]'
	assert_json outermost.json '.[:-6] | all(.[]; .duration_ns >= 495e3)'
	assert_json outermost.json '[.[:-1], .[1:]] | transpose |
		all(.[]; .[0].start_ns + .[0].duration_ns <= .[1].start_ns)'
}

host_each_way_lasts_until_its_callee_returns()
{
	check_ways with-callees
}

host_each_way_lasts_as_long_when_its_callee_is_not_selected()
{
	check_ways without-callees
}

host_each_way_lasts_as_long_by_the_other_paths()
{
	check_ways with-values
	check_ways with-mono
	check_ways jointly
}

host_callees_nest_under_the_function_that_jumped()
{
	xtracectl replay --json -i "$out/with-callees.data" | jq -rs 'map(select(.name != "exits_after") |
		(if .depth == 0 then "\n" else " \(.depth):" end) + .name[6:]) | add' | uniq > paths
	diff -B - paths <<-'END'
	plain 1:callee
	direct 1:callee
	chain 1:direct 2:callee
	indirect 1:callee
	static 1:callee
	short 1:near 2:callee
	conditional 1:callee
	cold 1:callee
	labelled 1:callee
	untraceable
	sleeping 1:sleeper
	wide 1:wide_jump 2:wide_callee
	probed 1:callee
	conditional
	cold
	labelled
	END
}

test_a_function_that_never_returns_and_a_static_call_that_moves()
{
	load_subject exits
	begin_recording data -a -f exits_never,exits_static,exits_callee,exits_sleeper
	defer act exits 'retarget 1 0'
	act exits 'never 4' 'static 2 500' 'retarget 1 1' 'static 3 500' 'retarget 1 0' 'static 5 500'
	end_recording data
	assert_counts data exits_never=0+4 exits_static=10 exits_callee=7 exits_sleeper=3
	assert_between "${cell[exits_static.min_ns]}" 495000 10000000000
}

# Many more tasks sleep behind a return hook than there are CPUs, and all are woken.
test_hooked_returns_outlive_their_recording_and_the_module()
{
	local i

	load_subject exits
	begin_recording data -a -f exits_sleeping
	for ((i = 0; i < 40; i++)); do
		act exits 'sleeping 1 100000' &
	done
	for i in $(jobs -p); do
		[[ $i == "${recorder[data]}" ]] || wait "$i"
	done
	drive exits 'sleeping 1 1500000' &
	wait_until is_inside $! exits_sleeper
	end_recording data
	wait_until rmmod xtrace
	wait $!
	tally data
	assert_eq $((${cell[exits_sleeping.calls]} + ${cell[exits_sleeping.incomplete]})) 41
	assert_between "${cell[exits_sleeping.calls]}" 40 41
	assert_between "${cell[exits_sleeping.min_ns]}" 99000000 100000000000
}

# All of the pool but what "enable" has just used.
test_unused_stubs_are_breakpoints()
{
	local address

	[[ $arch == x86 ]] || skip 'the stubs lie on islands'
	load_xtrace
	load_subject
	xtracectl enable subject_leaf
	read -r address _ < <(grep -w xtrace_stubs /proc/kallsyms)
	assert_between "$(kcore "0x$address" $((3 << 20)) | tr -d '\314' | wc -c)" 1 64
}

slow_triggers_and_hooks_work_however_many_tasks_sleep_in_one()
{
	load_subject
	begin_recording first -a -m 1M --trigger 'hrtimer_nanosleep>3600s' -f hrtimer_nanosleep
	work sleepers 8300 > ready &
	wait_until test -s ready
	end_recording first
	assert_status 0 record --under subject_outer -f subject_leaf -- drive subject 'tree 20'
	assert_counts xtrace.data subject_outer=20 subject_leaf=120
	assert_status 0 record --trigger subject_fail=EIO -f subject_leaf -- drive subject 'fail 1 5'
	assert_grep '"name": "subject_fail"' <(xtracectl report --json | sed -n '/"triggers"/,/]/p')
}
