# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# The flight recorder and triggers.
. "$root/selftests/lib/trace.sh"

readonly group=/sys/fs/cgroup/flight

stop_quietly()
{
	xtracectl stop "$@" &> /dev/null
}

start()
{
	load_xtrace
	load_subject
	defer stop_quietly
	xtracectl start "$@"
}

act_in_group()
(
	echo $BASHPID > $group/cgroup.procs
	act subject "$@"
)

test_it_overwrites_loses_nothing_and_runs_on()
{
	# Other tasks' switches and interrupts would take up a share of the ring.
	mkdir $group
	defer rmdir $group
	start -m 1M -G $group -f subject_leaf,subject_other
	assert_status 1 pgrep -x xtracectl
	taskset -p 1 $BASHPID
	act_in_group 'other 5' 'leaf 100000' 'other 7'
	xtracectl snapshot -o "$out/flight-first.data"
	act_in_group 'other 11'
	xtracectl snapshot -o "$out/flight-second.data"
	xtracectl stop
	assert_nothing_patched
}

host_a_snapshot_has_the_newest_calls()
{
	local name calls

	for name in first:7 second:18; do
		calls=${name#*:}
		assert_status 0 xtracectl report --json -i "$out/flight-${name%:*}.data"
		assert_no_grep lost stderr
		assert_json stdout ".lost_events == 0 and (.functions | map({(.name): .calls}) | add |
			.subject_other == $calls and .subject_leaf > 16384 and .subject_leaf <= 32768)"
	done
}

slow_a_snapshot_under_load_has_no_gap()
{
	start -m 256K --args -f subject_other
	taskset 1 drive subject wake 'other 1000000000' &
	# Unpatching waits for a task that loops in the kernel.
	defer tidy_jobs
	act subject wait
	for _ in 1 2 3; do
		taskset 2 xtracectl snapshot
		# Each call's argument is one more than the last one's.
		xtracectl replay | sed -n 's/.*subject_other(value=\([0-9]*\)).*/\1/p' > rounds
		assert_between "$(wc -l < rounds)" 100 8192
		assert_eq $(($(tail -n 1 rounds) - $(head -n 1 rounds) + 1)) "$(wc -l < rounds)"
	done
}

slow_only_the_last_moments()
{
	local begun

	start -f subject_leaf,subject_other
	act subject 'other 5'
	sleep 10
	begun=$SECONDS
	act subject 'leaf 9'
	xtracectl snapshot --last 9s
	((SECONDS - begun < 8)) || skip "the snapshot took too long to tell"
	assert_counts xtrace.data subject_leaf=9 subject_other=0
}

slow_two_are_told_apart()
{
	local first

	first=$(start --csv -f subject_leaf | sed '1d; s/,.*//')
	defer stop_quietly --id "$first"
	xtracectl start -f subject_other
	defer stop_quietly --id $((first + 1))
	act subject 'leaf 3' 'other 4'
	assert_status 1 xtracectl snapshot
	assert_grep 'choose with --id' stderr
	xtracectl snapshot --id "$first"
	assert_counts xtrace.data subject_leaf=3 subject_other=0
	xtracectl stop --id "$first"
	xtracectl snapshot
	assert_counts xtrace.data subject_leaf=0 subject_other=4
}

# The recorder is stopped until the ring would have been overwritten many times.
test_a_slow_call_keeps_the_moments_before_it_however_late_the_reader()
{
	local file=$out/trigger-slow.data

	load_subject
	begin_recording "$file" -a -m 256K -f subject_leaf,subject_other --trigger 'subject_sleep>400ms'
	kill -STOP "${recorder[$file]}"
	taskset 1 drive subject 'leaf 50000' 'sleep 2 100' 'other 6' 'sleep 1 500000' 'leaf 100000' 'other 9'
	kill -CONT "${recorder[$file]}"
	end_recording "$file"
	assert_grep '1 trigger fired' "${file##*/}.stderr"
}

host_the_file_marks_the_slow_call()
{
	xtracectl report --json -i "$out/trigger-slow.data" > report.json
	assert_json report.json '.lost_events == 0 and (.triggers | map(.name)) == ["subject_sleep"] and
		(.functions | map({(.name): .calls}) | add | .subject_other == 6 and .subject_sleep == 3)'
	xtracectl replay --json -i "$out/trigger-slow.data" > calls
	assert_json calls -s 'map(select(.trigger)) | length == 1 and .[0].duration_ns >= 495e6'
}

test_an_errno_counted_twice_and_the_command_runs_to_its_end()
{
	load_subject
	assert_status 3 record -o "$out/trigger-errno.data" --args --trigger subject_fail=EINVAL --count 2 -- \
		sh -c 'for error in 2 22 5 22 22; do echo fail 1 $error > /proc/subject; done; exit 3'
}

host_only_that_errno_fires()
{
	xtracectl replay --json -i "$out/trigger-errno.data" > calls
	assert_json calls -s 'map([.result_symbol, .trigger // false]) ==
		[["ENOENT", false], ["EINVAL", true], ["EIO", false], ["EINVAL", true]]'
}

slow_a_real_failing_mount()
{
	assert_status 32 record --trigger path_mount=ENODEV -f get_fs_type -- mount -t bogusfs none /mnt
	assert_grep '1 trigger fired' stderr
	assert_counts xtrace.data path_mount=1 get_fs_type=1
}

slow_a_trigger_with_no_process_alive()
{
	start -m 256K -f subject_leaf,subject_other --trigger subject_fail=EIO
	taskset 1 drive subject 'other 6' 'fail 1 5' 'leaf 100000'
	xtracectl status > said
	assert_grep 'flight +stopped' said
	for _ in 1 2; do
		xtracectl snapshot --no-rearm
		assert_counts xtrace.data subject_other=6 subject_fail=1
	done
}

slow_a_trigger_that_never_fires_says_so()
{
	load_subject
	assert_status 0 record --trigger 'subject_leaf>1h' -- drive subject 'leaf 12'
	assert_grep 'no trigger fired' stderr
	assert_counts xtrace.data subject_leaf=12
}

test_a_wakeup_outlives_the_ring_of_the_waker()
{
	local waiter

	taskset -p 1 $BASHPID
	start -a -m 1M -f subject_wait,subject_leaf
	chrt -f 1 taskset 2 drive subject wait &
	waiter=$!
	wait_until is_inside $waiter subject_wait
	taskset 2 chrt -f 2 drive subject loop &
	wait_until is_driving $!
	sleep 0.1
	act subject wake 'leaf 100000'
	sleep 0.5
	kill -KILL $!
	wait $waiter
	xtracectl snapshot
	assert_counts xtrace.data subject_wait=1
	assert_between "${cell[subject_wait.sleeping_ns]}" 100000000 100000000000
	assert_between "${cell[subject_wait.runnable_ns]}" 500000000 100000000000
}

slow_a_snapshot_is_dated_by_the_clock_of_its_own_time()
{
	start -a -m 64K -f subject_leaf
	defer date -s '-1 day'
	date -s '+1 day'
	act subject leaf
	xtracectl snapshot
	[[ $(unpack xtrace.data | tr -d '\0') =~ \"start_realtime\":([0-9]+) ]]
	assert_between "${BASH_REMATCH[1]::-9}" $((EPOCHSECONDS - 3600)) "$EPOCHSECONDS"
}
