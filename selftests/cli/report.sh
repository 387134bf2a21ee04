# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# report, run as xtracectl-sanitized, on recordings whose every number is known.
# shellcheck source=selftests/lib/reading.sh
. "$root/selftests/lib/reading.sh"

test_the_table()
{
	tell_of_two_reads
	assert_prints report <<-'END'
		7 calls of 5 functions in 10.1 us, kmod engine, mono clock

		function          calls    total     self      min      p50      p90      p99      max  sleeping  runnable  interrupt
		vfs_read              2  6.06 us   130 ns    60 ns    60 ns  6.00 us  6.00 us  6.00 us   5.00 us    400 ns      50 ns
		wait                  1  5.40 us  5.40 us  5.40 us  5.40 us  5.40 us  5.40 us  5.40 us   5.00 us    400 ns          -
		finish                1   250 ns   250 ns   250 ns   250 ns   250 ns   250 ns   250 ns         -         -          -
		read_iter [ext4]      2   250 ns   250 ns    50 ns    50 ns   200 ns   200 ns   200 ns         -         -          -
		handler               1    30 ns    30 ns    30 ns    30 ns    30 ns    30 ns    30 ns         -         -      30 ns
	END
}

test_json_and_csv_have_the_promised_fields()
{
	tell_of_two_reads
	xtracectl-sanitized report --json > report.json
	assert_json report.json 'contains({engine: "kmod", clock: "mono", duration_ns: 10061, lost_events: 0})'
	assert_json report.json '.functions[0] | del(.offset) == {name: "vfs_read", module: "vmlinux",
		calls: 2, incomplete: 0, total_ns: 6060, self_ns: 130, min_ns: 60, p50_ns: 60, p90_ns: 6000,
		p99_ns: 6000, max_ns: 6000, sleeping_ns: 5000, runnable_ns: 400, interrupt_ns: 50}'
	jq -r '.functions | (.[0] | keys_unsorted), (.[] | [.[]]) | join(",")' report.json |
		assert_prints report --csv
}

test_percentiles_are_within_one_percent()
{
	local steps

	mapfile -t steps < <(seq -f 'call %g000 f' 1000 -1 1)
	tell "${steps[@]}"
	assert_eq "$(rows '.min_ns, .max_ns')" '1000 1000000'
	assert_between "$(rows .p50_ns)" 495000 505000
	assert_between "$(rows .p90_ns)" 891000 909000
	assert_between "$(rows .p99_ns)" 980100 999900
}

test_recursion_counts_once_in_the_total()
{
	tell 'enter f' 'run 10' 'enter g' 'call 100 f' 'exit' 'exit'
	assert_eq "$(rows '.calls, .total_ns, .self_ns' -f f)" '2 110 110'
}

test_incomplete_calls_enter_no_time()
{
	tell 'run 500' 'stray f' 'call 20 f' 'enter f' 'call 30 g' 'run 900'
	assert_eq "$(rows '.name, .calls, .incomplete, .total_ns, .max_ns')" 'g 1 0 30 30 f 1 2 20 20'
}

test_namesakes_get_a_row_each()
{
	tell 'call 30 s_next' 'namesake s_next' 'call 20 s_next' 'call 10 xfs:s_next'
	assert_eq "$(rows '.module, .total_ns' -f s_next)" 'vmlinux 30 vmlinux 20 xfs 10'
	assert_eq "$(xtracectl-sanitized report | grep -oE '^s_next(@\w+| \[xfs])' | xargs)" \
		's_next@0x100 s_next@0xabc s_next [xfs]'
}

test_sorting_and_limiting()
{
	tell_of_two_reads
	assert_eq "$(rows .name --sort self -n 3)" 'wait finish read_iter'
	assert_eq "$(rows .name -s name)" 'finish handler read_iter vfs_read wait'
	assert_status 2 xtracectl-sanitized report --sort size
	assert_grep "takes total, self, .* not 'size'" stderr
}

test_the_tree()
{
	tell_of_two_reads 'call 5 ext4:read_iter' 'enter unfinished'
	assert_prints report --tree <<-'END'
		8 calls of 6 functions in 10.1 us, kmod engine, mono clock

		 share     total      self        calls  function
		 99.4%   6.03 us    130 ns            2  vfs_read  interrupt 20 ns
		 89.0%   5.40 us   5.40 us            1    wait  sleeping 5.00 us  runnable 400 ns
		  4.1%    250 ns    250 ns            1    finish
		  4.1%    250 ns    250 ns            2    read_iter [ext4]
		  0.5%     30 ns     30 ns            1  handler  interrupt 30 ns
		  0.1%      5 ns      5 ns            1  read_iter [ext4]
		  0.0%      0 ns         -            0  unfinished  (1 incomplete)
	END
	xtracectl-sanitized report --tree --json > tree.json
	assert_json tree.json '.tree[0] | .total_ns == .self_ns + ([.children[].total_ns] | add)
		and .sleeping_ns == 5000 and [.children[].name] == ["wait", "finish", "read_iter"]'
	xtracectl-sanitized report --tree --csv > tree.csv
	assert_grep '^read_iter,ext4,1,2,0,250,250,0,0,0,vfs_read > read_iter$' tree.csv
}

# A heavy path comes after more light ones than a tree can hold.
test_the_tree_keeps_the_heaviest_paths_and_exact_sums()
{
	awk 'BEGIN {
		print "task 7 cat"; print "call 1 light"
		for (i = 0; i < 600; i++) {
			print "enter outer" i
			for (j = 0; j < 600; j++)
				print "call " i + j " inner" j
			print "exit"
		}
		print "enter late"; print "call 1000000000 heavy"; print "exit"
	}' | story xtrace.data
	xtracectl report --tree > tree
	assert_between "$(wc -l < tree)" 400 810
	assert_grep ' 1.00 s +1 +heavy$' tree
	assert_eq "$(xtracectl report --tree --csv | awk -F, '{ sum += $7 } END { printf "%d", sum }')" \
		$((10 ** 9 + 1 + 600 * 600 * 599))
}

test_the_histogram()
{
	tell 'call 1100 f' 'call 1200 f' 'call 1250 f' 'call 7000 f' 'call 9 g'
	assert_prints report --histogram f <<-'END'
		5 calls of 2 functions in 10.6 us, kmod engine, mono clock

		f: 4 calls
		min 1.10 us, p50 1.21 us, p90 7.00 us, p99 7.00 us, max 7.00 us
		    from     below        calls
		 1.02 us   1.28 us            3  ############################################
		 1.28 us   1.54 us            0
		 1.54 us   1.79 us            0
		 1.79 us   2.05 us            0
		 2.05 us   2.56 us            0
		 2.56 us   3.07 us            0
		 3.07 us   3.58 us            0
		 3.58 us   4.10 us            0
		 4.10 us   5.12 us            0
		 5.12 us   6.14 us            0
		 6.14 us   7.17 us            1  ###############
	END
	assert_eq "$(rows '.histogram[] | select(.calls > 0) | .from_ns, .below_ns, .calls' --histogram f)" \
		'1024 1280 3 6144 7168 1'
	xtracectl-sanitized report --histogram g --csv > bars.csv
	assert_grep '^g,vmlinux,9,10,1$' bars.csv
	assert_status 1 xtracectl-sanitized report --histogram ff
	assert_grep "'ff'.*did you mean f" stderr
}

test_tail_calls_nest_or_split()
{
	tell 'enter f' 'run 10' 'tail g' 'run 90' 'exit'
	assert_eq "$(rows '.name, .total_ns, .self_ns')" 'f 100 10 g 90 90'
	assert_eq "$(rows '.name, .total_ns' --tail-calls split)" 'g 90 f 10'
}

test_source_lines_that_the_recording_holds()
{
	local view

	tell 'namesake f' 'call 20 f' 'call 10 g'
	assert_eq "$(rows '"\(.file):\(.line)"' --source)" 'f.c:7 null:null'
	for view in report 'report --tree' 'report --histogram f' replay; do
		# shellcheck disable=SC2086 # a verb and its options
		assert_status 0 xtracectl-sanitized $view --source
		assert_grep ' f\.c:7$' stdout
	done
}

test_source_lines_from_a_debug_module()
{
	printf '\n\nint probe(int x)\n{\n\treturn x;\n}\n' > driver.c
	cc -g -c -o my-driver.ko driver.c
	tell 'call 20 my_driver:probe'
	assert_eq "$(rows '.file, .line' --source=my-driver.ko)" 'driver.c 3'
	assert_eq "$(calls '.file, .line' --source=.)" 'driver.c 3'
	assert_status 0 xtracectl-sanitized report --source
	assert_grep 'no debug information.*--source=PATH' stderr
}

test_triggers_and_dropped_functions_are_named()
{
	tell 'call 5 hot' 'over-budget hot' 'call 2000 slow' 'trigger slow'
	assert_status 0 xtracectl-sanitized report
	assert_grep '^Trigger: slow in cat \(100\), ending at 0.000002005s after 2.00 us$' stdout
	assert_grep '^  at 0.000000005s  hot$' stdout
	xtracectl-sanitized report --json > report.json
	assert_json report.json 'contains({dropped: [{name: "hot", time_ns: 5}],
		triggers: [{name: "slow", tid: 100, start_ns: 5, duration_ns: 2000}]})'
}

test_a_recording_without_calls()
{
	tell
	assert_eq "$(rows .name)" ''
	xtracectl-sanitized report --tree --json > tree.json
	assert_json tree.json '.tree == []'
	assert_status 0 xtracectl-sanitized report
	assert_grep '^0 calls of 0 functions' stdout
}
