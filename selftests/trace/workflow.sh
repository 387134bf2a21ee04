# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# The main job, with the module: insmod, enable, record, report, rmmod.
. "$root/selftests/lib/trace.sh"

test_enable_record_report_and_every_byte_restored()
{
	local getattr=ext4_file_getattr

	# A kernel that is built here has no disk, and its files lie on a tmpfs.
	[[ -d /scratch ]] || getattr=shmem_getattr
	unload_xtrace
	load_subject
	save_text before subject
	load_xtrace
	xtracectl enable vfs_read "${getattr%%_*}_*" do_sys_openat2 "${sys}getppid" 'subject:*'
	save_text patched subject
	assert_status 1 cmp -s before patched

	mkdir -p /scratch/tree
	touch /scratch/tree/{1..50}
	work getppid forever &
	xtracectl record -- work getppid 5000 exec tar cf /scratch/tree.tar /scratch/tree
	kill $!
	assert_counts xtrace.data "${sys}getppid=5000"
	assert_between "${cell[$getattr.calls]}" 50 500
	assert_between "${cell[do_sys_openat2.calls]}" 2 500

	rmmod xtrace
	save_text after subject
	cmp before after
}

test_the_selection_can_change_under_a_recording()
{
	local rounds=0

	load_xtrace
	load_subject
	xtracectl enable subject_other
	begin_recording data -a -m "$(large 64M)"
	# Another function's coming and going must not cost this one a call.
	(
		until [[ -e finished ]]; do
			act subject 'other 20'
			rounds=$((rounds + 1))
		done
		echo $rounds > rounds
	) &
	xtracectl enable subject_leaf,subject_middle
	act subject 'leaf 30'
	xtracectl disable subject_leaf
	act subject 'tree 500'
	touch finished
	wait $!
	end_recording data
	assert_counts data "subject_other=$((20 * $(< rounds)))" subject_leaf=30 subject_middle=1000
}

test_a_call_that_is_open_when_its_function_is_disabled_is_incomplete()
{
	load_xtrace
	load_subject
	xtracectl enable subject_wait
	begin_recording data -a
	drive subject wait &
	wait_until is_inside $! subject_wait
	xtracectl disable subject_wait
	act subject wake
	wait $!
	xtracectl enable subject_wait
	act subject wake wait
	end_recording data
	assert_counts data subject_wait=1+1
}

test_rmmod_waits_for_no_recording_and_kill_9_leaves_nothing()
{
	load_subject
	begin_recording data -a -f 'vfs_*,subject_*'
	assert_status 1 rmmod xtrace
	kill -KILL "${recorder[data]}"
	wait "${recorder[data]}" || true
	assert_nothing_patched
	rmmod xtrace
}
