# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# The tracer's own cost is taken out of what is summed or compared, and left in timelines.
# shellcheck source=selftests/lib/reading.sh
. "$root/selftests/lib/reading.sh"
# shellcheck source=selftests/lib/story.sh
. "$root/selftests/lib/story.sh"

# work COST: outer runs for 100 ns, and makes ten calls of 50; the tracer adds COST to each.
work()
{
	steps "cost $1 $(($1 / 2))" 'task 7 cat'
	repeat 20 'enter outer' "run $((100 + $1 / 2 + 10 * $1 / 2))" \
		"$(repeat 10 "call $((50 + $1 / 2)) inner")" exit
}

test_report_takes_it_out()
{
	# Each call pays 4 ns for itself, and its caller the other 6.
	tell 'cost 10 4' 'enter outer' 'run 100' 'call 50 inner' 'call 50 inner' 'sleep 1000 7 waker' 'exit'
	assert_eq "$(rows '.total_ns, .self_ns, .sleeping_ns')" '1176 1084 1000 92 92 0'
	assert_eq "$(rows '.total_ns, .self_ns' --no-compensate)" '1200 1100 100 100'
	assert_eq "$(calls .duration_ns)" '1200 50 50'
	assert_eq "$(calls .duration_ns --compensate)" '1176 46 46'
	assert_status 0 xtracectl-sanitized report
	assert_grep '10 ns a call.* taken out' stdout

	tell 'call 50 f'
	assert_status 0 xtracectl-sanitized report
	assert_no_grep . stderr
	assert_status 0 xtracectl-sanitized report --compensate
	assert_grep 'does not say what tracing cost' stderr
}

test_a_call_is_charged_the_way_that_it_took()
{
	tell 'cost 10 4' 'enter outer' 'run 1000' 'call 50 cheap' \
		'costly 100 200' 'enter dear' 'run 550' 'costly 300 400' exit 'run 1000' exit
	assert_eq "$(rows '.name, .self_ns' -s name)" 'cheap 46 dear 46 outer 1484'
}

test_diff_sees_no_change_between_a_cheap_and_a_dear_tracer()
{
	work 58 | story cheap.data
	work 262 | story dear.data
	xtracectl-sanitized diff --json cheap.data dear.data > diff.json
	assert_json diff.json 'map([.name, .new_self_ns, .self_change_ns, .noise]) | sort ==
		[["inner", 10000, 0, true], ["outer", 2000, 0, true]]'
	xtracectl-sanitized diff --json --no-compensate cheap.data dear.data > diff.json
	assert_json diff.json 'all(.[]; .noise | not)'
}

test_explain_ranks_the_true_cause_first()
{
	{
		steps 'cost 200 100' 'task 7 cat'
		repeat 50 'call 1100 outer'
		steps 'enter outer' 'run 1100' 'call 5100 cause' 'run 100'
		repeat 100 'call 101 tiny' 'run 100'
		steps exit
	} | story xtrace.data
	xtracectl-sanitized explain --json outer > explained
	assert_json explained '.causes[0] | .path[-1] == "cause" and .extra_ns == 5000'
}

test_exports_that_sum_take_it_out_and_timelines_do_not()
{
	work 200 | story xtrace.data
	assert_eq "$(xtracectl-sanitized export --to folded | sort | xargs)" 'cat;outer 2000 cat;outer;inner 10000'
	xtracectl-sanitized export -o pprof.pb.gz
	assert_grep ' 12(\.00)?us total' <(go tool pprof -top pprof.pb.gz)
	assert_grep '12\.0 us' <(xtracectl-sanitized export --to dot)
	xtracectl-sanitized export -o usual.html
	xtracectl-sanitized export -o raw.html --no-compensate
	assert_grep '\b12000\b' usual.html
	assert_no_grep '\b12000\b' raw.html
	xtracectl-sanitized export -o trace.json
	assert_json trace.json '[.traceEvents[] | select(.name == "outer").dur] | unique | .[0] > 2.69'
}
