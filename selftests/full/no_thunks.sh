# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# A kernel without return thunks, where a return is one byte and cannot be patched.
. "$root/selftests/lib/trace.sh"

test_check_says_what_it_costs()
{
	assert_status 0 xtracectl check --csv
	assert_grep '^return-thunks,false,.*return hook.*cost' stdout
}

test_every_function_through_the_return_hook()
{
	unload_xtrace
	load_subject
	work load 1
	save_text before subject
	record -f '*' -m 128M -- work load 20 getppid 5000 exec drive subject 'tree 100' 'recurse 2 100' 'sleep 1 500000'
	assert_counts xtrace.data do_renameat2=20 tcp_sendmsg=40 subject_leaf=600 subject_recurse=200
	assert_between "${cell[subject_sleep.total_ns]}" 495000000 $(($(< /proc/subject) * 101 / 100))
	wait_until rmmod xtrace
	save_text after subject
	cmp before after
}
