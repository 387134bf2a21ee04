# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# Several recordings at once, and the filters that keep each to its own tasks.
. "$root/selftests/lib/trace.sh"

# two_overlap_and_one_is_killed VICTIM SURVIVOR
two_overlap_and_one_is_killed()
{
	local alone

	load_subject
	begin_recording "$2" -a -m 4M -f subject_leaf,subject_middle
	alone=$(status_of patched_sites)
	if [[ $1 == older ]]; then
		end_recording "$2"
		begin_recording "$1" -a -m 4M --clock mono -f subject_leaf,subject_other
		begin_recording "$2" -a -m 4M -f subject_leaf,subject_middle
	else
		begin_recording "$1" -a -m 4M --clock mono -f subject_leaf,subject_other
	fi
	(
		rounds=0
		until [[ -e finished ]]; do
			act subject 'tree 1'
			rounds=$((rounds + 1))
		done
		echo $rounds > rounds
	) &
	kill -KILL "${recorder[$1]}"
	wait "${recorder[$1]}" || true
	assert_eq "$(status_of patched_sites)" "$alone" "patched sites"
	touch finished
	wait $!
	end_recording "$2"
	assert_counts "$2" subject_leaf=$((6 * $(< rounds))) subject_middle=$((2 * $(< rounds))) subject_other=0
}

test_killing_the_newer_leaves_the_older_exact()
{
	two_overlap_and_one_is_killed newer older
}

slow_killing_the_older_leaves_the_newer_exact()
{
	two_overlap_and_one_is_killed older newer
}

make_four_with_their_own_selections_filters_and_clocks()
{
	local group=/sys/fs/cgroup/sharing

	load_subject
	mkdir $group
	defer rmdir $group
	begin_recording "$out/sharing-all.data" -m 1M -a -f subject_leaf,subject_other
	begin_recording "$out/sharing-cpu.data" -m 1M -a -C 1 --clock mono -f subject_leaf,subject_middle
	begin_recording "$out/sharing-group.data" -m 1M -G sharing --clock "${counter/tsc/tscp}" -f subject_leaf
	begin_recording "$out/sharing-under.data" -m 1M -a --args --under subject_middle -f subject_leaf
	taskset 1 drive subject 'leaf 1000' 'other 7'
	taskset 2 drive subject 'tree 10' 'leaf 1'
	(echo $BASHPID > $group/cgroup.procs && exec taskset 1 drive subject 'leaf 300')
	for name in all cpu group under; do
		end_recording "$out/sharing-$name.data"
	done
}

host_each_counts_exactly()
{
	assert_counts "$out/sharing-all.data" subject_leaf=1361 subject_other=7 subject_middle=0
	assert_counts "$out/sharing-cpu.data" subject_leaf=61 subject_other=0 subject_middle=20
	assert_counts "$out/sharing-group.data" subject_leaf=300
	assert_counts "$out/sharing-under.data" subject_leaf=60 subject_middle=20
}

slow_one_too_many_is_refused_with_the_owners_named()
{
	local i

	load_subject
	for i in {1..6}; do
		begin_recording "$i" -a -m 64K -f subject_leaf
	done
	assert_status 1 record -f subject_leaf -- true
	act subject 'leaf 5'
	for i in {1..6}; do
		assert_grep "\b${recorder[$i]}\b" stderr
		end_recording "$i"
		assert_counts "$i" subject_leaf=5
	done
}

slow_under_follows_a_task_through_a_sleep_to_another_cpu()
{
	load_subject
	begin_recording data -a --under subject_wait -f subject_leaf
	taskset 1 drive subject 'leaf 20' wait 'leaf 30' &
	wait_until is_inside $! subject_wait
	taskset 1 drive subject 'leaf 40'
	taskset -p 2 $!
	act subject wake
	wait $!
	end_recording data
	assert_counts data subject_wait=1 subject_leaf=1
	xtracectl replay --json -i data -f subject_leaf > calls
	assert_grep '"cpu": ?1' calls
}

slow_a_task_is_watched_only_while_it_is_in_the_cgroup()
{
	local group=/sys/fs/cgroup/visited

	load_subject
	mkdir $group
	defer rmdir $group
	begin_recording data -G $group -f subject_leaf
	(
		act subject 'leaf 1'
		echo $BASHPID > $group/cgroup.procs
		act subject 'leaf 20'
		echo $BASHPID > /sys/fs/cgroup/cgroup.procs
		act subject 'leaf 300'
	)
	end_recording data
	assert_counts data subject_leaf=20
}
