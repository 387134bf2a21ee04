# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# top, and what else needs a terminal.
. "$root/selftests/lib/trace.sh"

terminal()
{
	tmux -S "$PWD/socket" -f /dev/null "$@"
}

# open_terminal COMMAND: its exit status ends up in the file "status".
open_terminal()
{
	load_xtrace
	load_subject
	defer terminal kill-server
	terminal new-session -d -x 100 -y 20 "trap : INT; $1; echo \$? > status; exec sleep 1000"
}

# shows REGEX: of the screen as one line.
shows()
{
	[[ $(terminal capture-pane -p) =~ $1 ]]
}

work_on()
{
	while :; do
		act subject 'leaf 200' 'busy 1 20000'
		sleep 0.1
	done
}

test_keys_sort_the_table_and_quit()
{
	open_terminal 'xtracectl top -d 500ms -f subject_leaf,subject_busy'
	work_on &
	wait_until shows 'by self.*CALLS/s +SELF/s .*P50 +P99.* [0-9.]+ ms +subject_busy.*subject_leaf'
	terminal send-keys c
	wait_until shows 'by calls.*subject_leaf.*subject_busy'
	terminal send-keys r Space
	wait_until shows 'by calls, reversed, paused.*subject_busy.*subject_leaf'
	terminal resize-window -x 30 -y 4
	wait_until shows '^xtrace top.*CALLS/s'
	terminal send-keys q
	wait_until test -s status
	assert_eq "$(< status)" 0
	assert_nothing_patched
}

slow_record_shows_progress_until_ctrl_c()
{
	open_terminal 'xtracectl record -f subject_leaf'
	wait_until shows ' s: 0 calls'
	act subject 'leaf 1234'
	wait_until shows ' s: 1,234 calls, .* 0 lost; Ctrl-C stops'
	terminal send-keys C-c
	wait_until test -s status
	assert_eq "$(< status)" 0
	shows 'wrote 1,234 calls to xtrace.data'
	assert_counts xtrace.data subject_leaf=1234
}

slow_intervals_add_up_to_every_call_with_either_engine()
{
	local choice

	load_xtrace
	load_subject
	for choice in kmod bpf; do
		xtracectl top --engine $choice --json -d 100ms -f subject_leaf,subject_sleep -- \
			drive subject 'leaf 1000' 'sleep 5 200000' 'leaf 234' > intervals
		assert_json intervals -s 'length > 1 and ([.[].functions[]] | group_by(.name) |
			map(map(.calls) | add) == [1234, 5] and all(.[1][]; .p50_ns >= 195e6))'
	done
	xtracectl top --csv -d 100ms -f subject_sleep -- drive subject 'sleep 5 200000' > intervals
	assert_eq "$(awk -F, 'NR > 1 { calls += $9; odd += $7 != "subject_sleep" } END { print calls, odd }' intervals)" '5 0'
}

slow_a_long_name_fits_80_columns()
{
	open_terminal "xtracectl top -d 500ms -f ${sys}sched_get_priority_min"
	terminal resize-window -x 80 -y 20
	while chrt -m > /dev/null; do sleep 0.1; done &
	wait_until shows " ${sys}sched_get_priority_min"
}
