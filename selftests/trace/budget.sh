# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# What --max-overhead drops. How well it keeps the budget is a row of make bench.
. "$root/selftests/lib/trace.sh"

# until_dropped ACTION: a command that repeats it until the recording has dropped a function.
until_dropped()
{
	echo "until xtracectl status --json | grep -q '\"dropped\": [1-9]'; do echo $1 > /proc/subject; done"
}

test_record()
{
	load_subject
	assert_status 0 record -o "$out/budget.data" --max-overhead 2% -f subject_leaf,subject_busy -- \
		sh -c "$(until_dropped 'leaf 2000000'); echo busy 100 1000 > /proc/subject"
	assert_grep 'dropped 1 function: subject_leaf$' stderr
}

host_the_hot_short_function_goes_and_the_report_says_when()
{
	xtracectl report --json -i "$out/budget.data" > report.json
	assert_json report.json '(.dropped | map(.name)) == ["subject_leaf"] and .dropped[0].time_ns > 0'
	assert_json report.json '.functions[] | select(.name == "subject_busy") | .calls == 100'
}

slow_never_one_that_a_trigger_or_under_names()
{
	load_subject
	assert_status 0 record -m "$(large 128M)" --max-overhead 1% --under subject_outer --trigger 'subject_middle>1h' \
		-f subject_leaf -- \
		sh -c "$(until_dropped 'tree 50000'); echo tree 50000 > /proc/subject; xtracectl status --json"
	assert_grep '"functions": 2,' stdout
	assert_grep '"dropped": 1,' stdout
	assert_grep 'dropped 1 function: subject_leaf$' stderr
}

test_calls_that_are_filtered_out_count_too()
{
	load_xtrace
	load_subject
	sleep 1000 &
	defer xtracectl stop
	xtracectl start -p $! --max-overhead 2% -f subject_leaf,subject_other
	sh -c "$(until_dropped 'leaf 2000000')"
	assert_grep '"functions": 1,' <(xtracectl status --json)
}
