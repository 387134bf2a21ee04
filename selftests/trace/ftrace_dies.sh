# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# ftrace shuts down while it holds xtrace's entries. The guest is of no use afterwards.
. "$root/selftests/lib/trace.sh"

test_the_module_stays_and_the_machine_lives()
{
	local address

	load_xtrace
	load_subject
	xtracectl enable subject_leaf
	read -r address _ < <(grep -m1 ' ftrace_kill$' /proc/kallsyms)
	load_subject ftrace-killer "address=0x$address"

	xtracectl disable subject_leaf
	assert_eq "$(status_of stuck)" 1
	assert_status 1 rmmod xtrace
	assert_grep 'in use' stderr
	act subject 'leaf 100'
	assert_status 1 xtracectl enable subject_other
	assert_grep 'ftrace has shut down' stderr
}
