# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# report --by and --sum, and --where of the reading verbs.
. "$root/selftests/lib/story.sh"

# tell_of_opens COUNT: call N has the code N, takes N ns, and fails if N is a multiple of 10.
tell_of_opens()
{
	{
		steps 'task 7 cat' 'declare int open'
		seq "$1" | awk '{ print "enter open\nargument " $1 " =/p" $1 % 2 "\nrun " $1 "\nexit " ($1 % 10 ? 0 : -2) }'
	} | story xtrace.data --args
}

test_several_keys()
{
	tell_of_opens 20
	xtracectl report --json --by path,result --sum code > json
	assert_json json '.functions | map([.by.path, .by.result, .calls, .sum, .max_ns]) | sort ==
		[["=/p0", -2, 2, 30, 20], ["=/p0", 0, 8, 80, 18], ["=/p1", 0, 10, 100, 19]]'
	xtracectl report --csv --by path > csv
	assert_grep ",by_path$" csv
	assert_grep ",'=/p1$" csv
}

test_past_the_bound_the_lightest_keys_share_a_row_and_sums_stay_exact()
{
	tell_of_opens 30000
	xtracectl report --json --by code --sum code > json 2> said
	assert_json json '.functions | length == 5001 and (map(.calls) | add) == 30000 and
		(map(.sum) | add) == 450015000 and (map(.total_ns) | add) == 450015000'
	assert_json json '.functions | map(.by.code | numbers) | min == 25001'
	assert_grep 'share a row \(other\)' said
}

test_where_judges_arguments_results_and_durations()
{
	tell_of_opens 20
	xtracectl replay --json --where 'open: result == -ENOENT || duration >= 17ns && path ~ "*[1]"' > json
	assert_json json -s 'map(.duration_ns) == [10, 17, 19, 20]'
	xtracectl export --to folded --where 'open: code <= 3' > stacks
	assert_eq "$(< stacks)" 'cat;open 6'
}

test_mistakes_name_their_cause()
{
	tell_of_opens 2
	assert_status 1 xtracectl report --by cod
	assert_grep 'no cod was recorded.*code' stderr
	assert_status 1 xtracectl report --sum path
	assert_grep 'cannot be added up' stderr
	assert_status 1 xtracectl report --where 'open: code = 1'
	assert_grep 'a comparison is written ==' stderr
	assert_grep '^ {13}\^$' stderr
	assert_status 1 xtracectl report --where 'open: pth == "a"'
	assert_grep 'path' stderr
	assert_status 1 xtracectl report --where "open: $(printf '(%.0s' {1..40})code"
	assert_grep '32 levels' stderr
}
