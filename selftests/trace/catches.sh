# shellcheck shell=bash disable=SC2016 # for the shells that are recorded
# SPDX-License-Identifier: GPL-2.0
#
# A flight recorder that is left alone.
. "$root/selftests/lib/trace.sh"

start()
{
	load_xtrace
	load_subject
	defer xtracectl stop
	xtracectl start "$@"
}

has_fired()
{
	(($(status_of triggers) == $1))
}

count_files()
{
	local files=(catch.data.2*)

	[[ -e ${files[0]} ]] && echo ${#files[@]} || echo 0
}

has_written()
{
	(($(grep -c '^xtracectl: wrote' "$1") == $2))
}

test_it_says_that_it_fired_and_a_snapshot_arms_it_again()
{
	start -m 256K -f subject_other --trigger subject_fail=EIO
	xtracectl status > said
	assert_no_grep fired said
	act subject 'other 6' 'fail 1 5' 'other 100'
	wait_until has_fired 1
	xtracectl status > said
	assert_grep "1 trigger fired, by subject_fail at 2.*arms it again" said
	dmesg > log
	assert_grep "xtrace: recording [0-9]+: a trigger fired: subject_fail returned -5 in .* \($BASHPID\)" log

	assert_status 1 xtracectl snapshot -o /dev/full
	xtracectl snapshot --no-rearm -o first.data
	assert_status 0 xtracectl snapshot
	assert_grep 'armed again' stderr
	assert_counts first.data subject_fail=1
	assert_counts xtrace.data subject_fail=1

	act subject 'other 3' 'fail 1 2' 'fail 1 5'
	wait_until has_fired 2
	xtracectl snapshot
	assert_counts xtrace.data subject_other=3 subject_fail=2
}

# Both rings go round many times while it sleeps.
make_record_a_call_that_outlasts_the_ring()
{
	local sleeper

	start -a -m 64K -f subject_leaf --trigger 'subject_wait>100ms'
	drive subject wait &
	sleeper=$!
	wait_until is_inside $sleeper subject_wait
	taskset 1 drive subject 'leaf 20000'
	taskset 2 drive subject 'leaf 20000'
	sleep 0.3
	taskset 1 drive subject 'leaf 20000'
	taskset 2 drive subject 'leaf 20000'
	act subject wake
	wait $sleeper
	wait_until has_fired 1
	xtracectl snapshot --no-rearm -o "$out/outlasting.data"
	xtracectl snapshot --last 1ms -o "$out/outlasting-last.data"
}

host_it_is_whole_and_known_to_have_slept()
{
	local file

	for file in "$out"/outlasting{,-last}.data; do
		xtracectl-sanitized explain --json -i "$file" > json
		assert_json json '.function == "subject_wait" and .worst.duration_ns > 300e6 and
			(.causes[0] | .state == "sleeping" and .extra_ns > 300e6)'
		xtracectl report --json -i "$file" > json
		assert_json json '.functions[] | select(.name == "subject_wait") |
			.calls == 1 and .incomplete == 0 and .sleeping_ns > 300e6'
	done
}

make_record_a_call_whose_own_callees_overwrite_it()
{
	load_subject
	record -o "$out/busy.data" -m 64K -f subject_leaf --trigger 'vfs_write>50ms' -- \
		drive subject 'leaf 1000000'
}

host_what_is_left_of_it_is_inside_it_and_the_rest_is_unknown()
{
	xtracectl-sanitized explain --json -i "$out/busy.data" > json
	assert_json json '.function == "vfs_write" and .worst.duration_ns > 50e6 and
		.causes[0].state == "unknown" and
		(.worst.tree.children[0] | .name == "subject_leaf" and .calls > 500 and .calls < 4096)'
	xtracectl-sanitized replay --json -i "$out/busy.data" > calls
	assert_json calls -s 'map(select(.trigger)) | length == 1 and .[0].unknown_ns > .[0].duration_ns / 2'
}

test_a_file_for_each_catch_within_a_bound()
{
	local round file size

	load_subject
	echo 'not a recording' > catch.data.19990101000000000
	begin_recording catch.data -a -m 256K -f subject_other --trigger subject_fail=EIO \
		--switch-output --switch-max-files 2
	for round in 1 2 3; do
		act subject "other $round" 'fail 1 5'
		wait_until has_written catch.data.stderr $round
	done
	end_recording catch.data
	assert_eq "$(count_files)" 2 files
	round=2
	for file in catch.data.2*; do
		assert_counts "$file" subject_other=$((round++)) subject_fail=1
	done

	# Those of the earlier run count too.
	size=$(stat -c %s "$file")
	record -o catch.data -m 256K --trigger subject_fail=EIO --switch-output --max-size "$size" -- \
		drive subject 'fail 1 5'
	assert_eq "$(count_files)" 1 files
	[[ ! -e $file && -e catch.data.19990101000000000 && ! -e catch.data ]]
}

# The guest has no systemd. This is the unit's command, split as systemd does, and less patient.
test_the_unit_catches_an_fsync_and_runs_until_it_is_stopped()
{
	local unit=$root/scripts/dist/xtrace-flight.service command options

	load_xtrace
	options=$(sed -n 's/^Environment="XTRACE_OPTIONS=\(.*\)"$/\1/p' "$unit")
	command=$(sed -n 's|^ExecStart=#BINDIR#/||p' "$unit")
	options=${options//%%/%}
	read -ra command <<< "${command/'$XTRACE_OPTIONS'/${options/>1s/>1ns}}"
	"${command[@]}" 2> stderr &
	wait_until eval 'xtracectl status | grep -q "flight *running"'
	sync stderr
	wait_until has_written stderr 1
	kill -TERM $!
	wait $!
	assert_eq "$(count_files)" 1 files
}

slow_last_keeps_every_catch_that_is_held()
{
	start -f subject_other --trigger 'subject_sleep>100ms' --count 3
	act subject 'sleep 2 200000'
	wait_until has_fired 2
	xtracectl snapshot --last 1ms
	assert_counts xtrace.data subject_sleep=2
}

slow_a_series_that_cannot_be_written_fails()
{
	load_subject
	mkdir full
	mount -t tmpfs -o size=4K none full
	defer umount full
	head -c 4096 /dev/zero > full/filler
	assert_status 1 record -o full/catch.data --trigger subject_fail=EIO --switch-output -- drive subject 'fail 1 5'
	assert_grep 'No space left' stderr
	assert_eq "$(ls full)" filler
}
