# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# Each of the module's paths for logging a call gives the same calls.
. "$root/selftests/lib/trace.sh"

# start_beside FUNCTIONS: a flight recorder, until the test ends.
start_beside()
{
	load_xtrace
	xtracectl start -a -m 64K -f "$1"
	defer xtracectl stop
}

# race OPTION...: a timer and NMIs interrupt a loop, wherever in the path it is.
race()
{
	local nmis

	nmis=$(< /sys/module/nmi/parameters/handled)
	echo 0 > /sys/module/reentry/parameters/calls
	begin_recording data -a -m "$(large 64M)" -f reentry_leaf,nmi_leaf "$@"
	taskset -a -p 1 "${recorder[data]}"
	act nmi start
	taskset 2 drive reentry 'race 1 200'
	act nmi stop
	end_recording data
	assert_counts data "reentry_leaf=$(< /sys/module/reentry/parameters/calls)" \
		"nmi_leaf=$(($(< /sys/module/nmi/parameters/handled) - nmis))"
	assert_between "${cell[reentry_leaf.calls]}" 2000 100000000
}

test_counts_are_exact_under_interrupts_and_nmis()
{
	load_subject nmi period_us=200
	defer unload_subject nmi
	load_subject reentry
	race --args
	race --clock mono
	race --trigger 'reentry_leaf>1h' --trigger 'nmi_leaf>1h'
	start_beside reentry_leaf,nmi_leaf
	race
}

test_a_full_ring_costs_a_joint_recording_nothing()
{
	local name

	load_subject
	for name in older middle newer; do
		begin_recording $name -a -m "$([[ $name == middle ]] && echo 8M || echo 64K)" -f subject_leaf
	done
	kill -STOP "${recorder[older]}" "${recorder[newer]}"
	taskset 1 drive subject 'leaf 20000'
	kill -CONT "${recorder[older]}" "${recorder[newer]}"
	for name in older middle newer; do
		end_recording $name
	done
	assert_counts middle subject_leaf=20000
	assert_grep 'lost' older.stderr
	assert_grep 'lost' newer.stderr
}

test_a_trigger_judges_the_whole_call_however_it_ends()
{
	local way ways=(plain direct indirect untraceable short) triggers=()

	load_subject exits
	for way in "${ways[@]}"; do
		triggers+=(--trigger "exits_$way>200ms")
	done
	record -o "$out/judged.data" -f exits_callee "${triggers[@]}" --count 9 -- \
		drive exits "${ways[@]/%/ 1 1}" "${ways[@]/%/ 1 250000}"
}

host_only_the_slow_ones_have_fired()
{
	xtracectl replay --json -i "$out/judged.data" > calls
	assert_json calls -s 'map(select(.depth == 0)) | length == 10 and
		all(.[]; (.trigger // false) == (.duration_ns > 200e6)) and all(.[5:][]; .trigger)'
}

test_each_level_of_a_recursion_meets_its_trigger()
{
	load_subject
	assert_status 0 record --trigger 'subject_recurse>1ns' --count 9 -- drive subject 'recurse 2 3'
	assert_grep '6 triggers fired' stderr
	assert_counts xtrace.data subject_recurse=6
}

switches_of()
{
	grep ^voluntary_ctxt_switches "/proc/$1/status"
}

waits_again()
{
	[[ $(switches_of "$1") != "$2" ]] && is_inside "$1" subject_wait
}

# The first call ends unseen and the second begins unseen, at the same place on the stack.
# They are in one system call, because the kernel moves the stack for each.
test_a_trigger_does_not_join_the_halves_of_two_calls()
{
	local waiter before group=/sys/fs/cgroup/halves

	load_subject
	mkdir $group
	defer rmdir $group
	begin_recording data -G halves --trigger 'subject_wait>1us'
	(echo $BASHPID > $group/cgroup.procs && act subject 'wait 2') &
	waiter=$!
	wait_until is_inside $waiter subject_wait
	wait_until is_in_state $waiter D
	before=$(switches_of $waiter)
	echo $waiter > /sys/fs/cgroup/cgroup.procs
	act subject wake
	wait_until waits_again $waiter "$before"
	echo $waiter > $group/cgroup.procs
	act subject wake
	wait $waiter
	end_recording data
	assert_grep 'no trigger fired' data.stderr
}
