# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# A flight recorder overwrites the records that say what --max-overhead has dropped.

test_record()
{
	load_xtrace
	load_subject
	xtracectl start -m 64K --max-overhead 2% --trigger 'subject_outer>1h' -f subject_leaf
	until xtracectl status --json | grep -q '"dropped": [1-9]'; do
		echo leaf 500000 > /proc/subject
	done
	# The function of a trigger is kept, and these fill every CPU's ring several times.
	for cpu in 0 1; do
		taskset -c $cpu sh -c 'echo tree 5000 > /proc/subject'
	done
	assert_status 0 xtracectl snapshot -o "$out/budget-flight.data"
	xtracectl stop
	assert_grep 'dropped 1 function: subject_leaf$' stderr
}

host_the_report_still_says_what_was_dropped()
{
	xtracectl report --json -i "$out/budget-flight.data" > report.json
	assert_json report.json '[.functions[].name] == ["subject_outer"]'
	assert_json report.json '(.dropped | map([.name, .time_ns])) == [["subject_leaf", 0]]'
}
