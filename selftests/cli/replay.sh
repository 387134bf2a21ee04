# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# replay, run as xtracectl-sanitized, on recordings whose every number is known.
# shellcheck source=selftests/lib/reading.sh
. "$root/selftests/lib/reading.sh"

test_the_listing()
{
	tell_of_two_reads 'enter unfinished'
	assert_prints replay <<-'END'
		       seconds cpu     tid task             duration  call
		   0.000001000   0     100 cat               6.00 us  vfs_read(code=3, path="/etc/passwd") = -ENOENT {
		   0.000001100   0     100 cat                200 ns    read_iter()
		   0.000001300   0     100 cat               5.40 us    wait() {
		   0.000006300   0     100 cat               5.00 us      -- slept, woken by kworker (7)
		   0.000006700   0     100 cat                400 ns      -- waited for a CPU
		   0.000006700   0     100 cat                          } wait
		   0.000006700   0     100 cat                 30 ns    handler()  [in an interrupt]
		   0.000006750   0     100 cat                 50 ns    -- interrupted by irq 11
		   0.000006750   0     100 cat                          -- event "hello"
		   0.000006750   0     100 cat                250 ns    finish() = 0xfffffffffffffffe (-ENOENT)  [tail call]
		   0.000007000   0     100 cat                        } vfs_read
		   0.000010000   0     100 cat                 60 ns  vfs_read(code=4, path=0x1000) = 1 {
		   0.000010000   0     100 cat                 50 ns    read_iter()
		   0.000010060   0     100 cat                        } vfs_read
		   0.000010060   0     100 cat                     ?  unfinished()  [incomplete: still open when the recording ended]
	END
}

test_json_has_a_call_a_line_in_the_order_of_time()
{
	tell_of_two_reads 'enter unfinished'
	xtracectl-sanitized replay --json > calls.json
	assert_eq "$(wc -l < calls.json)" 9
	assert_json calls.json -s '.[0] | {name, tid, cpu, depth, start_ns, duration_ns, args, result, result_symbol} ==
		{name: "vfs_read", tid: 100, cpu: 0, depth: 0, start_ns: 1000, duration_ns: 6000,
		 args: [{name: "code", type: "int", value: 3}, {name: "path", type: "string", value: "/etc/passwd"}],
		 result: -2, result_symbol: "ENOENT"}'
	assert_json calls.json -s 'map(.start_ns) | . == sort'
	assert_json calls.json -s '.[4].event == "hello" and .[6].args[1].value == null'
	assert_json calls.json -s '.[8] | .duration_ns == null and .incomplete == "unfinished"'
}

test_a_sleep_names_who_woke_it()
{
	tell_of_two_reads
	assert_eq "$(calls 'select(.cause) | "\(.name)\(.duration_ns)\(.cause)"' --pauses)" \
		'(sleeping)5000kworker (7) (runnable)400 (interrupt)50irq 11'
}

test_csv_has_the_same_columns_in_every_line()
{
	local source

	tell_of_two_reads 'enter unfinished'
	for source in --pauses --source; do
		xtracectl-sanitized replay --csv "$source" > calls.csv
		assert_eq "$(sed 's/"[^"]*"//g' calls.csv | awk -F, '{ print NF }' | sort -u | wc -l)" 1
	done
	assert_grep '^vfs_read,cat,100,100,0,0,1000,6000,"code=3, path=""/etc/passwd""",-2,vmlinux,120,5000,400,50,' calls.csv
}

test_braces_match_however_it_is_narrowed()
{
	local options

	tell_of_two_reads 'enter outer' 'run 2000' 'enter short' 'event inside' 'exit' 'exit'
	for options in --min-time=1us --depth=1 -fwait --time=1200ns,6500ns; do
		xtracectl-sanitized replay "$options" | cut -c55- > lines
		# A line is indented by the braces that are open.
		awk 'NR > 1 { depth -= /^ *}/; match($0, /^ */); if (RLENGTH != 2 * depth) exit 1; depth += / \{/ }
			END { if (depth || NR < 3) exit 1 }' lines || fail "$options: $(cat lines)"
	done
}

test_a_reader_that_goes_away_is_no_error()
{
	local steps

	mapfile -t steps < <(seq -f 'call %g f' 20000)
	tell "${steps[@]}"
	{ xtracectl replay 2> stderr || true; } | head -n 2 > first
	assert_grep 'f\(\)' first
	assert_eq "$(cat stderr)" ''
	assert_status 1 sh -c 'xtracectl replay > /dev/full'
	assert_grep 'No space left' stderr
}

test_pauses_of_several_tasks_are_in_the_order_of_time()
{
	tell 'enter read' 'delay 15000' 'sleep 1000 7 waker' exit \
		'cpu 1' 'at 0' 'task 8 dog' 'enter bark' 'run 2000' 'irq 11' 'run 10' iret 'run 4000' 'call 5 f' exit
	xtracectl-sanitized replay | awk 'NR > 1 { print $1 }' > times.txt
	assert_between "$(wc -l < times.txt)" 7 10
	sort -cn times.txt
}

test_only_a_wide_enough_result_is_an_errno()
{
	tell 'declare s8 narrow' 'declare int wide' 'enter narrow' 'exit -128' 'enter wide' 'exit -134'
	assert_eq "$(calls '.result, .result_symbol // "none"')" '-128 none -134 EFTYPE'
}

test_the_end_of_a_range_makes_up_no_state_where_records_were_overwritten()
{
	local file=$root/selftests/cli/samples/caught.data

	xtracectl-sanitized replay --json --pauses -i "$file" --time 0.3s,0.4s -p 304 > lines
	assert_json lines -s 'length > 0 and all(.name != "(runnable)")'
	xtracectl-sanitized replay --json --pauses -i "$file" --time 0.57s,0.6s > lines
	assert_json lines -s 'any(.name == "(unknown)" and .duration_ns == 30e6)'
}
