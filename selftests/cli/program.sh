# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# A recording read with an XRay log, both made up so that every number is known.
. "$root/selftests/lib/reading.sh"

BOTH=(-i xtrace.data -i log)

# log_of TID 'KIND FUNCTION TIME [CPU]'...
log_of()
{
	local kind name time cpu

	printf 'header: { version: 1, cycle-frequency: 3500000000 }\nrecords:\n'
	printf '%s\n' "${@:2}" | while read -r kind name time cpu; do
		echo "- { func-id: ${#name}, function: $name, thread: $1, cpu: ${cpu:-0}, kind: function-$kind, tsc: $time }"
	done
}

# From 1000, a read that sleeps for 5000 and waits for 400. From 7000, an interrupt.
tell_of_a_request()
{
	tell 'clock tsc' 'delay 400' 'run 1000' 'enter vfs_read' 'run 100' 'sleep 5000 7 kworker' 'run 100' 'exit' \
		'at 7000' 'irq 11' 'call 30 handler' 'iret' 'at 9000' 'call 50 vfs_write' 'at 10000' 'die' "$@"
	log_of 100 'enter request 500' 'enter load 900' 'exit load 6700' 'exit request 8000' > log
}

test_the_kernels_calls_nest_under_the_programs()
{
	tell_of_a_request
	assert_eq "$(calls '"\(.name):\(.depth):\(.duration_ns)"' "${BOTH[@]}")" \
		'request:0:7500 load:1:5800 vfs_read:2:5600 handler:1:30 vfs_write:0:50'
	assert_eq "$(rows '[.self_ns, .sleeping_ns, .runnable_ns, .interrupt_ns] | @csv' -i log -i xtrace.data -f request)" \
		1670,5000,400,30
	assert_eq "$(rows .by.caller "${BOTH[@]}" -f vfs_read --by caller)" load
	xtracectl-sanitized report --tree --json "${BOTH[@]}" > tree.json
	assert_json tree.json '[.tree[] | [recurse(.children[]?).name]] == [["request", "load", "vfs_read"], ["vfs_write"], ["handler"]]'
	xtracectl-sanitized export --to folded "${BOTH[@]}" > paths
	assert_grep 'request.*;load.*;vfs_read' paths
}

test_narrowing()
{
	tell_of_a_request
	assert_eq "$(calls .name "${BOTH[@]}" -f 'program:*')" 'request load'
	assert_eq "$(calls '"\(.name):\(.depth)"' "${BOTH[@]}" -x load --min-time 1us -p 100)" 'request:0 vfs_read:1'
	assert_eq "$(calls '"\(.name):\(.duration_ns)"' "${BOTH[@]}" --time 800ns,6800ns)" \
		'request:null load:5800 vfs_read:5600'
}

# Each of the two kernel calls costs 20, and the read 100 more.
test_only_the_kernels_calls_cost()
{
	tell 'clock tsc' 'cost 20 5' 'at 1000' 'costly 60 40' 'call 500 vfs_read' 'at 2000' 'call 500 vfs_write' 'at 5000' 'die'
	log_of 100 'enter request 100' 'enter load 200' 'exit load 300' 'enter parse 400' 'exit parse 500' 'exit request 4100' > log
	assert_eq "$(rows .total_ns "${BOTH[@]}" -f 'program:*')" '3860 100 100'
	xtracectl-sanitized report --json "${BOTH[@]}" > report.json
	assert_json report.json '.call_cost_ns == 70'
}

test_a_kernel_call_that_never_ends_holds_no_call_of_the_program()
{
	tell 'clock tsc' 'at 100' 'enter ret_from_fork' 'at 1000' 'call 50 vfs_read' 'at 5000' 'die'
	log_of 100 'enter request 500' 'exit request 2000' > log
	assert_eq "$(calls '"\(.name):\(.depth):\(.incomplete)"' "${BOTH[@]}")" \
		'ret_from_fork:0:no-exit request:0:null vfs_read:1:null'
}

# The exit of one request and the entry of the next fall where events are lost.
test_no_call_is_timed_across_a_loss()
{
	tell 'clock tsc' 'at 1000' 'call 50 vfs_read' lose 'at 2000' 'call 50 vfs_read' keep \
		'at 3000' 'call 50 vfs_read' 'at 4000' 'call 50 vfs_read' 'at 5000' 'die'
	log_of 100 'enter serve 100' 'enter request 500' 'exit request 1500' 'enter request 2500' 'exit request 3500' \
		'enter request 3900' 'exit request 4100' 'exit serve 4500' > log
	assert_eq "$(rows '"\(.name):\(.calls)+\(.incomplete):\(.total_ns)"' "${BOTH[@]}" -s name)" \
		'request:1+2:200 serve:0+1:0 vfs_read:3+0:150'
	assert_eq "$(calls 'select(.name == "vfs_read").depth' "${BOTH[@]}")" '2 2 2'
	assert_eq "$(rows .incomplete "${BOTH[@]}" -f serve --time 2us,)" 1
}

# The same, where the last block but one is damaged. The last section is metadata.
test_no_call_is_timed_across_damage()
{
	local block

	tell 'clock tsc' 'at 1000' 'call 50 vfs_read' flush 'at 2000' 'call 50 vfs_read' flush \
		'at 3000' 'call 50 vfs_read' 'at 5000' 'die'
	block=$(LC_ALL=C grep -aboP 'XSEC' xtrace.data | tail -n 3 | head -n 1 | cut -d: -f1)
	printf spoilt | dd of=xtrace.data bs=1 seek=$((block + 40)) conv=notrunc status=none
	log_of 100 'enter request 500' 'exit request 1500' 'enter request 2500' 'exit request 3500' > log
	assert_status 3 xtracectl-sanitized report --json "${BOTH[@]}"
	assert_json stdout '[.functions[] | [.name, .calls, .incomplete]] | sort == [["request", 0, 2], ["vfs_read", 2, 0]]'
}

test_calls_beyond_the_ends_of_either()
{
	tell 'clock tsc' 'at 1000' 'task 101 late' 'at 2000' 'call 50 vfs_read' 'at 4000' 'call 50 vfs_write'
	log_of 101 'enter serve 100' 'enter load 200' 'exit load 300' 'exit serve 9000' > log
	assert_eq "$(calls '"\(.name):\(.depth):\(.incomplete)"' "${BOTH[@]}" 2> stderr)" \
		'serve:0:unfinished vfs_read:1:null vfs_write:1:null'
	assert_grep '1 call of log ran while' stderr
	log_of 101 'enter serve 1500' 'enter load 1600' 'exit load 3000' > log
	assert_eq "$(calls '"\(.name):\(.depth):\(.incomplete)"' "${BOTH[@]}")" \
		'serve:0:no-exit load:1:null vfs_read:2:null vfs_write:0:null'
}

test_several_logs()
{
	tell 'clock tsc' 'at 1000' 'call 50 vfs_read' 'at 3000' 'die' \
		'cpu 1' 'at 0' 'task 101 other' 'at 1000' 'call 70 vfs_read' 'at 3000' 'die'
	log_of 100 'enter load 500' 'exit load 2000' > log
	log_of 101 'enter save 600 1' 'exit save 2500 1' > other
	assert_eq "$(calls '"\(.name):\(.tid):\(.depth)"' -i other "${BOTH[@]}")" \
		'load:100:0 save:101:0 vfs_read:100:1 vfs_read:101:1'
	cp log again
	assert_status 1 xtracectl-sanitized report "${BOTH[@]}" -i again
	assert_grep 'log and again both have thread 100' stderr
}

# Enough for several slices and outlines, with calls that span them.
test_threads_and_skipping_change_nothing()
{
	local threads

	awk 'BEGIN {
		print "clock tsc\ncost 4 2\ntask 100 cat"
		for (i = 0; i < 700000; i++)
			print i % 1000 ? "call 20 vfs_read" : "sleep 20", "\nrun 20"
	}' | sed 's/ $//' | story xtrace.data
	mapfile -t steps < <(awk 'BEGIN {
		print "enter serve 25"
		for (time = 30; time < 27990000; time += 10000)
			print "enter request", time "\nexit request", time + 8000
		print "exit serve 27999030"
	}')
	log_of 100 "${steps[@]}" > log
	for threads in 1 2; do
		XTRACE_THREADS=$threads xtracectl report --json "${BOTH[@]}" > report.$threads
	done
	cmp report.1 report.2
	assert_json report.1 '[.functions[] | [.calls, .incomplete]] | sort == [[1, 0], [2799, 0], [699300, 0]]'
	assert_eq "$(calls 'select(.name != "vfs_read") | "\(.name):\(.duration_ns)"' "${BOTH[@]}" --time 27ms,27.015ms)" \
		'serve:null request:8000 request:null'
}

# refused PATTERN
refused()
{
	assert_status 1 xtracectl-sanitized report "${BOTH[@]}"
	assert_grep "$1" stderr
	assert_no_grep . stdout
}

test_a_log_that_the_recording_contradicts()
{
	local case

	tell_of_a_request 'at 20000' 'task 101 other' 'call 10 vfs_read'
	for case in '3000 0:off its CPU' '6300 0:off its CPU' '9020 0:inside the kernel' '8500 1:on another CPU' '15000 0:dead'; do
		log_of 100 'enter request 500' "exit request ${case%:*}" > log
		refused "log is of another run than xtrace.data: its thread 100 logs at 0.0*${case%% *} s, .* thread ${case#*:};"
	done
	log_of 555 'enter request 500' 'exit request 600' > log
	refused 'has no thread that xtrace.data has'
	log_of 101 'enter request 500' 'exit request 600' > log
	refused 'has no call from a time when xtrace.data watched its thread'
	log_of 100 'enter request 1020011' 'exit request 2000000' > log
	refused 'another run or boot than xtrace.data, .*: it begins 1.00 ms after that ends'
	log_of 100 'enter request 1800000000000000000' | sed s/3500000000/1000000000/ > log
	refused 'the time of day'
}

test_a_recording_by_another_clock()
{
	tell_of_a_request 'clock mono'
	refused 'xtrace.data is by the mono clock'
	cp "$root/selftests/cli/samples/arm64.data" xtrace.data
	refused 'where XRay logs by another clock'
}

test_usage()
{
	tell_of_a_request
	cp xtrace.data second.data
	cp log second.log
	assert_status 2 xtracectl report "${BOTH[@]}" -i second.data
	assert_grep "both 'xtrace.data' and 'second.data' are recordings" stderr
	assert_status 2 xtracectl report -i log -i second.log
	assert_grep 'only with a recording' stderr
	assert_status 1 xtracectl export --to xray "${BOTH[@]}" -o log
	cmp log second.log

	sed -i 's/tsc: 8000/tsc: 8500/' second.log
	xtracectl-sanitized diff --csv xtrace.data log second.data second.log > diff.csv
	assert_grep '^request,.*,500,' diff.csv
	assert_status 2 xtracectl diff xtrace.data log second.data
}

test_a_damaged_log()
{
	tell_of_a_request
	echo '- { func-id: 4, thread: [' >> log
	assert_status 3 xtracectl-sanitized report "${BOTH[@]}"
	assert_grep 'xtrace.data is read with a damaged log, log: ' stderr
	assert_grep '^request ' stdout
}

test_an_errno_that_reaches_the_program_has_been_returned()
{
	printf '%s\n' 'clock tsc' 'declare int vfs_read' 'task 100 program' 'at 1000' 'enter vfs_read' 'run 50' \
		'exit -5' 'at 5000' 'die' | story xtrace.data --args
	log_of 100 'enter request 500' 'exit request 2000' > log
	xtracectl-sanitized errors --json "${BOTH[@]}" > errors.json
	assert_json errors.json 'map([.errno, .fate, .path]) == [["EIO", "returned", ["request", "vfs_read"]]]'
}
