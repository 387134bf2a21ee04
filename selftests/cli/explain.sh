# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# explain, on recordings in which every nanosecond is known.
# shellcheck source=selftests/lib/story.sh
. "$root/selftests/lib/story.sh"

explain()
{
	xtracectl-sanitized explain "$@"
}

# requests COUNT [STEP...]: each takes 100 us, and whatever the steps add inside commit.
requests()
{
	repeat "$1" 'enter request' 'call 10000 lookup' 'call 80000 compute' 'enter commit' \
		'run 10000' "${@:2}" exit exit
}

# One request of 100 has these steps.
plant()
{
	{ steps 'task 7 server'; requests 50; requests 1 "$@"; requests 49; } | story xtrace.data
	explain request --json > json
}

# assert_causes JQ-ARRAY: of [path, state, extra_ns]
assert_causes()
{
	assert_json json "[.causes[] | [(.path | join(\" \")), .state, .extra_ns]] == $1"
}

test_names_a_sleep_and_its_waker()
{
	plant 'enter wait' 'sleep 5000000 12 jbd2' exit
	assert_causes '[["request commit wait", "sleeping", 5000000]]'
	assert_json json '[.function, .calls, .typical_ns, .slow_ns] == ["request", 100, 100000, 5100000]'
	assert_json json '.causes[0].woken_by == "jbd2 (12)"'
	assert_json json '.worst | [.task, .tid, .start_ns, .tree.sleeping_ns] == ["server", 7, 5000000, 5000000]'
	explain request > text
	assert_grep '^1\. \+5\.00 ms \(100%\) sleeping, woken by jbd2 \(12\)$' text
	assert_grep '^   request > commit > wait$' text
	explain request --csv > csv
	assert_grep '^request > commit > wait,sleeping,5000000,jbd2 \(12\),' csv
}

test_ranks_all_four_states()
{
	plant 'call 2000000 spin' 'enter wait' 'sleep 1000000 12 jbd2' exit 'queue 4000000' \
		'irq 11' 'run 3000000' iret
	assert_causes '[["request commit", "runnable", 4000000], ["request commit", "interrupt", 3000000],
		["request commit spin", "running", 2000000], ["request commit wait", "sleeping", 1000000]]'
	assert_json json '.causes[1].interrupt == "irq 11"'
	explain request > text
	assert_grep '^ *3\.00 ms +interrupt: irq 11$' text
}

test_blames_the_difference_and_not_the_largest_part()
{
	plant 'call 20000 small'
	assert_causes '[["request commit small", "running", 20000]]'
}

test_gathers_time_that_is_spread_thinly()
{
	local work=()

	for i in {1..50}; do
		work+=("call 100000 step_$i")
	done
	plant 'enter reclaim' "${work[@]}" exit
	assert_causes '[["request commit reclaim", "running", 5000000]]'
}

test_splits_states_with_one_function_shown()
{
	plant 'enter wait' 'sleep 5000000 12 jbd2' exit
	explain request -f request --json > json
	assert_causes '[["request", "sleeping", 5000000]]'
}

test_slowest_takes_a_count_or_a_share()
{
	{
		steps 'task 7 server'
		requests 2 'call 9000000 worst'
		requests 190
		requests 8 'call 3000000 bad'
	} | story xtrace.data
	explain request --json > json
	assert_causes '[["request commit worst", "running", 9000000]]'
	for slowest in 10 5%; do
		explain request --slowest "$slowest" --json > json
		assert_causes '[["request commit bad", "running", 2400000], ["request commit worst", "running", 1800000]]'
	done
	explain request --slowest 100% --json > json
	assert_json json '.slow_calls == 199 and .typical_calls == 1'
	for slowest in 0 0% 101% -1 many; do
		assert_status 2 explain request --slowest "$slowest"
		assert_grep 'slowest takes' stderr
	done
}

test_follows_the_trigger()
{
	{
		steps 'task 7 server'
		requests 990
		requests 9 'call 2000000 other'
		requests 1 'call 3000000 stall'
		steps 'trigger request'
	} | story xtrace.data
	explain --json > json
	assert_causes '[["request commit stall", "running", 3000000]]'
	explain --slowest 1% --json > json
	assert_json json '.causes[0].path[-1] == "other"'
}

test_counts_a_recursion_once()
{
	plant 'enter request' 'call 1000000 spin' exit
	assert_json json '.calls == 100'
	assert_causes '[["request commit request spin", "running", 1000000]]'
}

test_one_call_and_equal_calls()
{
	{ steps 'task 7 server'; requests 1; } | story xtrace.data
	explain request > text
	assert_grep 'no other to compare' text
	assert_grep '^   request > compute$' text
	plant
	assert_causes '[]'
	explain request > text
	assert_grep 'Nothing sets them apart' text
}

test_fits_one_screen()
{
	local work=()

	for branch in {1..12}; do
		for level in {1..40}; do
			work+=("enter a_function_with_a_long_name_${branch}_$level" 'run 3000')
		done
		work+=("sleep $((branch * 1000000)) 12 kworker/u16:$branch")
		for level in {1..40}; do
			work+=(exit)
		done
	done
	plant "${work[@]}"
	explain request > text
	assert_between "$(wc -l < text)" 10 23 lines
	assert_between "$(wc -L < text)" 40 80 columns
	assert_grep 'long_name_12_40$' text
}

test_shortens_chains_before_it_drops_a_large_branch()
{
	local work=()

	for branch in 6 5 4; do
		for level in {1..12}; do
			work+=("enter a_long_name_${branch}_$level")
		done
		work+=("sleep ${branch}000000 12 jbd2" "$(repeat 12 exit)")
	done
	plant "${work[@]}"
	explain request > text
	assert_eq "$(grep -cE '^ +[456]\.00 ms +sleeping' text)" 3
}

test_its_time_range_holds_the_slowest_call()
{
	plant 'call 1234567 spin'
	explain request > text
	explain request --json --time "$(sed -n 's/.* --time //p' text)" > json
	assert_json json '.calls == 1 and .slow_ns == 1334567'
}

test_says_why_it_has_no_answer()
{
	steps 'task 7 server' 'call 5 lookup' 'enter request' 'run 100' | story xtrace.data
	assert_status 1 explain request
	assert_grep 'no call of request has both.*1 incomplete' stderr
	assert_status 1 explain lookpu
	assert_grep lookup stderr
	assert_status 1 explain lookup -p 8
	assert_grep 'no call of lookup' stderr
	assert_status 2 explain
	assert_grep 'no trigger fired' stderr
}

test_leaves_out_a_call_that_spans_a_loss()
{
	plant 'call 1 spin' lose 'call 9000000 spin' keep
	assert_json json '.calls == 99 and .slow_ns == 100000 and .incomplete > 0'
}

test_names_stay_text()
{
	{ steps $'task 7 \e[2J\v\xff'; requests 9; requests 1 'sleep 9000 12 =1+1'; } | story xtrace.data
	explain request > text
	assert_grep 'by \\x1b\[2J\\x0a\\xff \(7\)' text
	explain request --csv > csv
	assert_grep ",\"?'=1\+1 \(12\)" csv
	explain request --json > json
	assert_json json '.worst.task == "\u001b[2J\n\\xff"'
}

test_a_call_with_more_callees_than_are_listed_at_once()
{
	{
		printf '%s\n' 'task 100 cat' 'call 10 subject' 'enter subject' 'enter middle' 'sleep 700 7 first'
		printf 'call 10 leaf\n%.0s' {1..20000}
		printf '%s\n' 'sleep 300000 7 first' 'exit' 'run 5' 'exit'
	} | story xtrace.data
	xtracectl-sanitized explain --json subject > explained
	assert_json explained '[.. | objects | select(has("total_ns")) | "\(.name) \(.calls) \(.total_ns)"] ==
		["subject 1 500705", "middle 1 500700", "leaf 20000 200000"]'
	assert_json explained '.causes[0] | .state == "sleeping" and .gross_ns == 300700'
}

test_shares_add_up_where_the_slow_calls_save_time_too()
{
	{
		steps 'task 7 server'
		requests 99
		steps 'enter request' 'enter wait' 'sleep 150000 12 jbd2' exit 'call 50000 spin' exit
	} | story xtrace.data
	explain request --json > json
	assert_json json '[.causes[] | [.gross_ns, .extra_ns, .percent]] == [[150000, 75000, 75], [50000, 25000, 25]]'
	assert_json json '.other_ns == 0 and .slow_ns - .typical_ns == 100000'
}

# writes COUNT NS CODE [PATH]
writes()
{
	repeat "$1" 'enter write' "argument $3${4:+ $4}" "run $2" 'exit 0'
}

test_an_argument_that_sets_the_slow_calls_apart()
{
	{
		steps 'declare int write' 'task 7 server'
		for code in {1..97}; do
			writes 5 1000 "$code" /etc/passwd
		done
		writes 10 1000 7000 /etc/passwd
		for code in {5001..5005}; do
			writes 1 900000 "$code" /etc/passwd
		done
	} | story xtrace.data --args
	explain write --json > json
	assert_json json '.differs | map([.name, .slow, .typical]) == [["code", 5003, 50]]'
	explain write > text
	assert_grep '^- all 5 slow calls had code >= 5001; 2% of the others$' text
}

test_a_string_that_does_stays_text()
{
	{
		steps 'declare int write' 'task 7 server'
		writes 495 1000 1 /etc/passwd
		writes 4 900000 1 $'/mnt/\e[2J'
		writes 1 900000 1 /etc/passwd
	} | story xtrace.data --args
	explain write > text
	assert_grep '^- 4 of the 5 slow calls had path == "/mnt/.x1b\[2J"; none of the others$' text
}

test_nothing_is_said_that_chance_would_explain()
{
	local call

	RANDOM=1
	for _ in {1..10}; do
		{
			steps 'declare int write' 'task 7 server'
			for call in {1..300}; do
				writes 1 $((call % 100 ? 1000 : 900000)) $RANDOM "/file/$((RANDOM % 3))"
			done
		} | story xtrace.data --args
		explain write --json > json
		assert_json json '.slow_calls == 3 and .differs == []'
	done
	# The only one of its kind, but there is only one slow call.
	{ steps 'declare int write' 'task 7 server'; writes 99 1000 1; writes 1 900000 2; } | story xtrace.data --args
	explain write --json > json
	assert_json json '.differs == []'
}

test_a_callee_that_only_the_slow_calls_miss()
{
	{
		steps 'task 7 server'
		repeat 495 'enter request' 'enter cache_hit' 'call 500 copy' exit 'call 100 finish' exit
		repeat 5 'enter request' 'call 900000 fetch' 'call 100 finish' exit
	} | story xtrace.data
	explain request --json > json
	assert_json json '.differs | map([.name, .callee, .slow]) == [["cache_hit", true, 0]]'
	explain request > text
	assert_grep '^- every typical call called cache_hit; no slow one did$' text
	explain request --json --min-time 200ns > json
	assert_json json '.differs == []'
}
