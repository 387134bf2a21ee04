# shellcheck shell=bash disable=SC2016 # jq has variables too
# SPDX-License-Identifier: GPL-2.0
#
# export --to perfetto, as read by Perfetto's trace processor. trace/timeline.sh has real switches.
. "$root/selftests/lib/story.sh"
. "$root/selftests/lib/perfetto.sh"

readonly samples=$root/selftests/cli/samples
readonly states='SELECT name, state, ts, dur FROM thread_state JOIN thread USING (utid) ORDER BY name, ts'
readonly turns='SELECT cpu, name, ts, dur FROM sched JOIN thread USING (utid) WHERE utid ORDER BY cpu, ts'

# ask QUERY...: of the export of xtrace.data.
ask()
{
	xtracectl-sanitized export -o trace.pftrace
	ask_perfetto trace.pftrace "$@"
}

# arguments NAME: a query for those of the slices with this name.
arguments()
{
	echo "SELECT substr(key, 7), coalesce(string_value, int_value) FROM slice JOIN args USING (arg_set_id)
		WHERE name = '$1' ORDER BY ts, 1"
}

test_a_call_has_its_values_its_pauses_and_its_waker()
{
	steps 'declare int open' 'task 7 db' 'run 100' 'enter open' "argument -3 /etc/$(printf '%0200d\xff' 0)" \
		'enter ext4:sync_file' 'run 100' 'delay 30' 'sleep 500 12 jbd2' 'run 70' 'event a note' exit 'exit -2' \
		'enter read' 'run 200' die 'run 10' | story xtrace.data --args
	ask "SELECT category, name, depth, ts, dur FROM placed WHERE tid = 7 AND category != 'wakeup' ORDER BY ts, depth" \
		"$(arguments open)" "$(arguments sleeping)" "$(arguments event)" "$(arguments read)" \
		"SELECT state, ts, dur, tid FROM thread_state LEFT JOIN thread ON thread.utid = waker_utid
			WHERE thread_state.utid = (SELECT utid FROM thread WHERE tid = 7) ORDER BY ts" \
		"$turns" 'SELECT * FROM arrows'
	assert_json rows '.[0] == [["vmlinux", "open", 0, 100, 700], ["ext4", "sync_file", 1, 100, 700],
		["state", "sleeping", 2, 200, 500], ["state", "runnable", 2, 700, 30],
		["vmlinux", "read", 0, 800, 200], ["mark", "event", 2, 800, 0]]'
	assert_json rows '.[1] == [["code", -3], ["path", "/etc/\("0" * 200)\\xff"],
		["return", -2], ["return name", "ENOENT"]]'
	assert_json rows '.[2:5] == [[["woken by", "jbd2 (12)"]], [["on cpu", 0], ["text", "a note"]],
		[["is incomplete", "task-exited"]]]'
	assert_json rows '.[5] == [["Running", 0, 200, null], ["S", 200, 500, null], ["R", 700, 30, 12],
		["Running", 730, 270, null], ["X", 1000, -1, null]]'
	assert_json rows '.[6] == [[0, "db", 0, 200], [0, "jbd2", 700, 0], [0, "db", 730, 270]]'
	assert_json rows '.[7] == [["jbd2", "wakes", 700, "db", 730]]'
}

# A coarse clock gives one time to many events.
test_an_interrupt_holds_its_calls_and_no_others()
{
	steps 'task 7 db' 'enter read' 'call 10 before' 'irq 11' 'call 5 first' 'call 0 second' 'run 5' iret \
		'irq 12' 'call 3 third' iret 'call 10 after' 'irq 13' 'run 2' iret \
		'irq 14' 'enter preempted' 'run 1' 'queue 20' 'run 1' exit iret exit | story xtrace.data
	ask "SELECT coalesce(extract_arg(arg_set_id, 'debug.handling'), name), depth, ts, dur FROM slice ORDER BY id"
	assert_json rows '.[0] == [["read", 0, 0, 57], ["before", 1, 0, 10],
		["irq 11", 1, 10, 10], ["first", 2, 10, 5], ["second", 2, 15, 0], ["irq 12", 1, 20, 3], ["third", 2, 20, 3],
		["after", 1, 23, 10], ["irq 13", 1, 33, 2],
		["interrupt", 1, 35, 22], ["preempted", 2, 35, 22], ["runnable", 3, 36, 20], ["irq 14", 1, 57, 0]]'
}

test_what_was_lost_is_not_made_up()
{
	steps 'task 8 cat' 'call 50 read' 'sleep 50 7 db' lose 'run 100' 'sleep 100 7 db' 'run 100' keep \
		'call 100 write' 'sleep 100 7 db' 'call 100 read' | story xtrace.data
	ask "$states" "$turns" "SELECT track, ts FROM placed WHERE name = 'events lost'"
	assert_json rows '.[0] | map(select(.[0] == "cat")[1:]) == [["Running", 0, 50], ["S", 50, 50], ["R", 100, 0],
		["Running", 100, 0], ["N", 100, 300], ["Running", 400, 100], ["S", 500, 100], ["R", 600, 0],
		["Running", 600, 101], ["N", 701, -1]]'
	assert_json rows '.[0] | map(select(.[0] == "db" and .[2] == 100 and .[3] > 0)[1:]) == [["N", 100, 500]]'
	assert_json rows '.[1] | all(.[2] + .[3] <= 100 or .[2] >= 400)'
	assert_json rows '.[2] == [["recording", 400]]'
}

test_each_task_has_a_thread_of_its_own()
{
	local tid=100

	{
		for cpu in 1 300 1023 1024; do
			steps "cpu $cpu" "at $cpu" 'task 0 swapper' 'call 1000 do_idle'
		done
		steps 'cpu 0' 'task 5000 first' 'call 10 first' die 'task 5000 second' 'call 10 second' die \
			'task 4294967295 hidden' 'call 10 hidden' die 'task 4294967295 hidden too' 'call 10 hidden too' die
		for name in "${awkward_names[@]}"; do
			steps "task $((tid++)) $name" "call 10 $name" die
		done
	} | story xtrace.data
	ask "SELECT task, placed.name, process.name FROM placed JOIN thread USING (utid) JOIN process USING (upid)" \
		'SELECT count(DISTINCT utid) FROM placed' "$turns" 2> stderr
	assert_grep 'no more than 1024 CPUs' stderr
	assert_json rows --args '(["first", "second"] + $ARGS.positional) as $named | ["hidden", "hidden too"] as $hidden |
		(.[0] | sort) == ([range(4) | ["swapper", "do_idle", "idle"]] + ($named | map([., ., .])) +
			($hidden | map([., ., "outside the pid namespace"])) | sort) and
		.[1] == [[.[0] | length]] and (.[2] | map(.[1]) | sort) == ($named + $hidden | sort)' "${awkward_names[@]}"
}

test_it_has_what_chrome_has()
{
	assert_like_chrome "$samples/arm.data"
	assert_like_chrome "$samples/caught.data"
	assert_like_chrome "$samples/version-1.data" --time 100ms,150ms
	assert_like_chrome "$samples/version-1.data" --min-time 1ms -f 'ext4_*,vfs_*'
}

test_real_values_are_those_of_chrome()
{
	cp "$samples/arm64.data" xtrace.data
	ask "SELECT name, ts, substr(key, 7), display_value FROM slice JOIN args USING (arg_set_id)
		WHERE category != 'wakeup' AND key != 'debug.on cpu'"
	xtracectl export -o trace.json
	assert_json trace.json --slurpfile rows rows '[.traceEvents[] | select(.ph != "M") | [.name, (.ts * 1000 | round)] +
		(.args | to_entries[] | select(.value != null and .key != "on cpu") | [.key, (.value | tostring)])] |
		any(.[3] | test("^0xffff.{12}$")) and sort == ($rows[0][0] | sort)'
}

test_a_long_trace_is_whole()
{
	{
		steps 'task 7 busy' 'delay 1'
		awk 'BEGIN { while (i++ < 90000) print "call " i % 9 " f" i % 100 (i % 15 ? "" : "\nsleep 2 8 waker") }'
	} | story xtrace.data
	xtracectl-sanitized export -o trace.perfetto-trace.gz
	ask_perfetto trace.perfetto-trace.gz \
		"SELECT count(*), count(DISTINCT name), sum(dur), max(depth) FROM slice WHERE category = 'vmlinux'" \
		"SELECT count(*), sum(dur) FROM thread_state JOIN thread ON thread.utid = waker_utid WHERE tid = 8"
	assert_json rows '. == [[[90000, 100, 360000, 0]], [[6000, 6000]]]'
}

test_an_empty_or_damaged_recording()
{
	story xtrace.data < /dev/null
	ask 'SELECT count(*) FROM slice'
	assert_json rows '. == [[[0]]]'
	steps 'task 7 db' 'call 5 read' flush 'call 5 write' | story xtrace.data
	truncate -s -3 xtrace.data
	assert_status 3 xtracectl-sanitized export -o trace.pftrace
	ask_perfetto trace.pftrace 'SELECT name FROM slice'
	assert_json rows '.[0][0] == ["read"]'
}

test_it_is_under_a_quarter_of_chrome()
{
	for file in "$samples"/*.data; do
		assert_between "$(xtracectl export --to perfetto -i "$file" | wc -c)" 1000 \
			$(($(xtracectl export --to chrome -i "$file" | wc -c) / 4)) "$file"
	done
}
