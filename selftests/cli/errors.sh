# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# errors, on recordings in which every result is known.
# shellcheck source=selftests/lib/story.sh
. "$root/selftests/lib/story.sh"

errors()
{
	xtracectl-sanitized errors "$@"
}

# assert_errors EXPECTED STEP...: a line "ERRNO COUNT PATH..." each
assert_errors()
{
	steps 'task 7 cat' "${@:2}" | story xtrace.data --args
	errors --json > json
	assert_json json 'all(.origin == .path[-1])'
	assert_eq "$(jq -r '.[] | "\(.errno) \(.count) \(.path | join(" "))"' json)" "$1"
}

# assert_rows FIELDS EXPECTED STEP...: a line for each row, with those of its fields.
assert_rows()
{
	steps 'task 7 cat' 'define void do_trace_netlink_extack string:msg' 'define void ack pointer:skb int:err' \
		'define int lookup string:name' 'define int ksys_write int:fd' 'define void do_exit int:code' \
		"${@:3}" | story xtrace.data --args "xtracectl record -o decoy -- ${recorded:-cat}"
	errors --json > json
	assert_eq "$(jq -r ".[] | [$1] | map(. // \"-\") | join(\" \")" json)" "$2"
}

# These print steps. returns NAME RESULT [ARGUMENTS]
returns()
{
	steps 'run 5' "enter $1" ${3:+"arguments $3"} "exit $2"
}

says()
{
	returns do_trace_netlink_extack 0 "\"$1"
}

# system_call RESULT STEP...
system_call()
{
	steps 'run 5' 'enter __any_sys_call' "${@:2}" "exit $1"
}

# fails NAME ERRNO
fails()
{
	system_call "-$2" "$(returns "$1" "-$2")"
}

# looks_up RESULT PATH...
looks_up()
{
	local path

	for path in "${@:2}"; do
		system_call "$1" "$(returns lookup "$1" "\"$path")"
	done
}

# writes FD
writes()
{
	system_call 1 "$(returns ksys_write 1 "$1")"
}

exits()
{
	steps 'enter do_exit' "arguments $(($1 << 8))" die
}

test_follows_an_errno_through_every_type()
{
	assert_errors 'ENOENT 1 open map untyped walk lookup' \
		'declare int open' 'declare ulong map' 'declare pointer walk' 'declare int lookup' \
		'enter open' 'enter map' 'enter untyped' 'enter walk' 'enter lookup' \
		'exit 0x1234fffffffe' 'exit -2' 'exit 0xfffffffe' 'exit -2' 'exit -2'
}

test_follows_a_tail_call()
{
	assert_errors 'EINVAL 1 mount jumper target' \
		'enter mount' 'enter jumper' 'tail target' 'exit -22' 'exit -22'
}

test_shows_what_was_swallowed_if_nothing_failed_or_when_asked()
{
	assert_errors 'ENOENT 1 open probe' 'enter open' 'enter probe' 'exit -2' 'exit 3'
	errors > text
	assert_grep 'No outermost call' text
	assert_grep '^    Swallowed by open$' text
	assert_errors 'ENOENT 1 open second' \
		'enter open' 'enter first' 'exit -2' 'enter second' 'exit -2' 'enter cleanup' 'exit -22' 'exit -2'
	errors --swallowed --json > json
	assert_json json 'map([.origin, .fate]) == [["second", "returned"], ["first", "swallowed"], ["cleanup", "swallowed"]]'
}

test_an_unfinished_call_has_swallowed_nothing()
{
	assert_errors '' 'enter open' 'enter probe' 'exit -2'
}

test_a_system_call_returns_to_the_user_whatever_calls_it()
{
	assert_errors 'ENOENT 1 do_el0_svc __arm64_sys_openat lookup' 'define void do_el0_svc' \
		'enter do_el0_svc' 'enter __arm64_sys_openat' 'enter lookup' 'exit -2' 'exit -2' \
		'enter ___sys_other' 'exit -22' exit
	assert_json json '.[0].fate == "returned"'
}

test_a_changed_errno_begins_where_it_changed()
{
	assert_errors 'EIO 1 read translate' \
		'enter read' 'enter translate' 'enter device' 'exit -110' 'exit -5' 'exit -5'
}

test_giving_back_an_argument_is_no_origin()
{
	assert_errors 'ENODEV 1 probe get_clock' 'declare int dev_err_probe' \
		'enter probe' 'enter get_clock' 'exit -19' 'enter dev_err_probe' 'argument -19' 'exit -19' 'exit -19'
	assert_errors 'ENODEV 1 probe' 'declare int dev_err_probe' \
		'enter probe' 'enter dev_err_probe' 'argument -19' 'exit -19' 'exit -19'
}

test_what_only_looks_like_an_errno()
{
	assert_errors '' 'declare void nothing' 'declare ulong limit' \
		'enter nothing' 'exit -2' 'enter limit' 'exit -1' 'enter negative' 'exit -4096'
	assert_errors '' 'declare ulong limit' 'enter getrlimit' 'enter limit' 'exit -1' 'exit 0'
	assert_errors 'EPERM 1 mmap check' 'declare ulong check' 'enter mmap' 'enter check' 'exit -1' 'exit -1'
}

test_an_interrupt_returns_nothing_to_what_it_interrupted()
{
	assert_errors $'EBUSY 1 write\nEBUSY 1 handler' \
		'enter write' 'run 5' 'irq 11' 'enter handler' 'exit -16' iret 'exit -16'
}

test_counts_each_path_most_frequent_first()
{
	assert_errors $'EIO 3 open lookup\nEACCES 2 open permission\nERESTARTSYS 1 read' \
		"$(repeat 1 'enter read' 'exit -512')" \
		"$(repeat 2 'enter open' 'enter permission' 'exit -13' 'exit -13')" \
		"$(repeat 3 'enter open' 'enter lookup' 'exit -5' 'exit -5')"
	errors > text
	assert_grep '^EIO from lookup: 3 times, first in cat \(7\)' text
	assert_grep '^    open > lookup$' text
	errors --csv > csv
	assert_grep '^EACCES,permission,open > permission,2,' csv
	errors -f lookup --json > json
	assert_json json 'map(.path) == [["lookup"]]'
}

test_an_errno_that_a_later_call_takes_as_an_error_is_delivered()
{
	assert_rows '.origin, .fate, .taker, .message' $'set_mtu delivered ack too big\nprobe swallowed receive -' \
		'enter receive' "$(returns probe -22)" \
		'enter request' 'enter set_mtu' "$(says 'too big')" 'exit -22' 'exit -22' \
		"$(returns ack 0 '0x5000 -22')" 'exit 0'
	errors > text
	assert_grep '^    The kernel says: "too big"$' text
	assert_grep '^    Delivered to ack$' text

	# Not as another parameter, not another errno, and not by an earlier call.
	assert_rows .fate swallowed 'define void seek int:offset' \
		'enter receive' "$(returns ack 0 '0x5000 -22')" "$(returns request -22)" \
		"$(returns seek 0 -22)" "$(returns ack 0 '0x5000 -2')" 'exit 0'
}

test_each_request_of_a_batch_keeps_its_own_message()
{
	assert_rows '.origin, .fate, .message' $'second delivered -\nfirst delivered no table' \
		'enter batch' 'enter first' "$(says 'no table')" 'exit -2' "$(returns second -2)" \
		"$(repeat 2 "$(returns ack 0 '0x5000 -2')")" 'exit 0'
	assert_rows '.count, .fate' '100 delivered' \
		'enter batch' "$(repeat 100 "$(returns request -2)" "$(returns ack 0 '0x5000 -2')")" 'exit 0'
}

test_a_message_goes_with_the_errno_that_it_explains()
{
	local row='.errno, .origin, .message'

	assert_rows "$row" 'EINVAL request invalid' \
		'enter request' 'enter is_valid' "$(says invalid)" 'exit 0' 'exit -22'
	assert_rows "$row" 'EINVAL request no device' \
		'enter request' 'enter find' "$(says 'no device')" 'exit -19' 'exit -22'
	assert_rows "$row" 'ENODEV find later' \
		'enter request' "$(says warning)" 'enter find' "$(says later)" 'exit -19' 'exit -19'
	# A dump's errno goes back in a field, and its start returns EINTR.
	assert_rows "$row" $'ENOENT routes no table\nEINTR start -' \
		'enter start' 'enter dump' 'enter routes' "$(says 'no table')" 'exit -2' 'exit 0' 'exit -4'
}

test_an_errno_is_carried_by_a_call_that_shares_a_pointer()
{
	local types=('define int '{submit,complete}' pointer:dio pointer:other') row='.origin, .carrier'
	local submit=('enter start' "$(returns submit -22 '0x5000 0')" 'exit 0')

	assert_rows "$row" 'submit complete' "${types[@]}" \
		'enter read' "${submit[@]}" "$(returns complete -22 '0x6000 0x5000')" 'exit -22'
	assert_json json '.[0].path == ["read", "start", "submit"]'
	errors > text
	assert_grep '^EINVAL from submit' text
	assert_grep '^    Carried through memory to complete,' text

	# It counts once, where it ends.
	errors --swallowed --json > json
	assert_json json 'length == 1'
	assert_rows "$row, .count, .taker" 'submit complete 1 read' "${types[@]}" \
		'enter read' "$(returns submit -22 '0x5000 0')" "$(returns complete -22 '0x5000 0')" 'exit 0'

	# Not by NULL, with another errno, from another system call, in a retry, or with a reason.
	assert_rows "$row" 'complete -' "${types[@]}" \
		'enter read' "${submit[@]}" "$(returns complete -22 '0x6000 0')" 'exit -22'
	assert_rows "$row" 'complete -' "${types[@]}" \
		'enter read' "${submit[@]}" "$(returns complete -5 '0x5000 0')" 'exit -5'
	assert_rows "$row" 'complete -' "${types[@]}" \
		"${submit[@]}" 'enter read' "$(returns complete -22 '0x5000 0')" 'exit -22'
	assert_rows "$row" 'submit -' "${types[@]}" \
		'enter read' "${submit[@]}" "$(returns submit -22 '0x5000 0')" 'exit -22'
	assert_rows "$row" 'complete -' "${types[@]}" \
		'enter read' "${submit[@]}" 'enter complete' 'arguments 0x5000 0' "$(says why)" 'exit -22' 'exit -22'
}

test_a_failure_outranks_the_misses_around_it()
{
	assert_rows '.origin, .routine, .reported, .exit_status' $'read - true 1\ntty true - -\nlookup true - -' \
		"$(looks_up -2 /lib/{a,b}/libc.so)" "$(fails read 22)" "$(looks_up -2 /locale/{de,C}/libc.mo)" \
		"$(writes 2)" "$(fails tty 25)" "$(exits 1)"
	errors > text
	assert_grep '^    Last seen by cat \(7\) at .*; it wrote to stderr and exited with 1$' text
	assert_grep '^Probably routine:$' text
}

test_tells_the_miss_that_mattered_from_searches()
{
	assert_rows '.count, .missing' '6 /data' \
		"$(looks_up -2 /etc/ld.so.preload /data /de/LC_TIME)" "$(looks_up 0 /C/LC_TIME)" \
		"$(looks_up -2 /locale/{de_DE,de,C}/libc.mo)" "$(writes 2)" "$(exits 1)"
	recorded='cat data' assert_rows .missing data \
		"$(looks_up -2 data /etc/locale.alias decoy at)" "$(writes 2)" "$(exits 1)"
	recorded='env nosuch' assert_rows .missing /bin/nosuch \
		"$(looks_up -2 /etc/ld.so.preload /{sbin,bin}/nosuch /locale/{de,C}/libc.mo)" "$(writes 2)" "$(exits 127)"
}

test_a_question_is_no_failure()
{
	assert_rows '.path[1], .exit_status' $'mount 32\ndo_readlinkat -\ndo_mkdirat -\nvfs_statx -' \
		"$(fails do_readlinkat 22)" "$(fails do_mkdirat 17)" \
		"$(system_call -2 'enter mount' "$(returns lookup -2 '"/dev/x')" 'exit -2')" \
		"$(looks_up 0 /mnt)" \
		"$(system_call -2 'enter vfs_statx' "$(returns lookup -2 '"/dev/x')" 'exit -2')" \
		"$(writes 2)" "$(exits 32)"
}

test_a_task_gets_over_an_errno()
{
	local work

	work=$(repeat 40 "$(writes 1)")
	assert_rows .origin $'lock\nprctl' "$(fails prctl 22)" "$work" "$(fails lock 11)" "$(exits 1)"
	assert_rows '.origin, .exit_status' 'prctl -' "$(fails prctl 22)" "$work" "$(writes 2)" "$(exits 1)"
}

test_the_task_that_failed_and_said_so_comes_first()
{
	assert_rows '.origin, .exit_status' $'mount 32\nkill 1\nprobe 0' \
		"$(fails mount 16)" "$(writes 2)" "$(exits 32)" \
		'task 8 sh' "$(fails kill 3)" "$(writes 1)" "$(exits 1)" \
		'task 9 ls' "$(fails probe 22)" "$(fails probe 22)" "$(exits 0)"
	errors > text
	assert_no_grep 'status 0' text
	assert_rows .routine true "$(looks_up -2 /etc/ld.so.preload)" "$(exits 0)"
	errors > text
	assert_grep '^Every task that exited did so with status 0' text
}

test_asks_for_results()
{
	steps 'task 7 cat' 'call 5 open' | story xtrace.data
	assert_status 1 errors
	assert_grep 'record again with --args' stderr
}

test_names_stay_text()
{
	steps $'task 7 =1+1\e[2J' 'enter open' 'exit -2' | story xtrace.data --args
	errors > text
	assert_grep 'in =1\+1\\x1b\[2J ' text
	errors --csv > csv
	assert_grep ",\"?'=1\+1" csv

	assert_rows .errno ENOENT 'enter open' "$(says $'=2\e[2J')" "$(returns lookup -2 $'"=3\e[2J')" 'exit -2'
	errors > text
	assert_grep 'says: "=2\\(x1b|033|e)' text
	assert_no_grep $'\e' text
	errors --csv > csv
	assert_grep "'=2.*'=3" csv
}

test_an_errno_whose_system_call_the_range_cuts_is_told_of()
{
	steps 'declare int outer' 'declare int inner' 'task 7 cat' 'enter outer' 'run 100' 'enter inner' 'run 10' \
		'exit -16' 'run 1000' 'exit -16' | story xtrace.data --args
	assert_status 0 xtracectl-sanitized errors --time 50ns,500ns
	assert_grep 'left out 1 errno in calls that --time cuts' stderr
}
