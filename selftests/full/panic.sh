# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# --dump-on-oops. The guest dies, so the verdict is the host's.

test_panic()
{
	load_xtrace
	load_subject
	xtracectl start --dump-on-oops -f subject_leaf,subject_other
	xtracectl start -f subject_fail
	taskset 1 drive subject 'leaf 100000' fail
	taskset 2 drive subject 'other 3'
	echo c > /proc/sysrq-trigger
}

host_the_console_has_each_cpus_last_calls_of_the_recorder_that_asked()
{
	sed -n '/Kernel panic/,$p' "$out/console" > dump
	assert_grep subject_leaf dump
	assert_grep subject_other dump
	assert_no_grep subject_fail dump
	assert_between "$(wc -l < dump)" 10 1000
}
