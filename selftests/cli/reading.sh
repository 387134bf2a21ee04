# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# What the verbs that read a recording share, run as xtracectl-sanitized: narrowing, and
# input that is damaged, odd or hostile.
# shellcheck source=selftests/lib/reading.sh
. "$root/selftests/lib/reading.sh"

test_narrowing()
{
	tell_of_two_reads 'cpu 1' 'task 200 other' 'call 70 finish'
	assert_eq "$(rows '.name, .total_ns, .self_ns' -f 'vfs_*,ext4:*')" 'vfs_read 6060 130 read_iter 250 250'
	assert_eq "$(rows .name -x 'ext4:*' -x wait)" 'vfs_read finish handler'
	assert_eq "$(rows '.name, .total_ns' -p 200)" 'finish 70'
	assert_eq "$(rows '.name, .calls' --min-time 1us)" 'vfs_read 1 wait 1'
	assert_eq "$(rows '.name, .calls' --depth 1)" 'vfs_read 2 finish 1'
	assert_eq "$(printf '\xef\xbb\xbf# saved on Windows\r\n wait \r\n' | rows .name --list -)" wait
	assert_status 1 xtracectl-sanitized report -f vfs_raed
	assert_grep 'did you mean vfs_read' stderr
}

test_a_time_range_reopens_the_calls_that_were_open()
{
	tell 'enter outer' 'enter middle' 'call 1000 early' 'run 1000' 'call 100 leaf' 'exit' \
		'call 5000 late' 'exit'
	assert_eq "$(calls '"\(.name)/\(.depth)@\(.start_ns)=\(.duration_ns)"' --time 1.5us,3us)" \
		'outer/0@1500=null middle/1@1500=null leaf/2@2000=100 late/1@2100=null'
	assert_eq "$(rows '.name, .calls, .incomplete' --time 0.0000015,)" 'late 1 0 leaf 1 0 middle 0 1 outer 0 1'
	xtracectl-sanitized report --tree --json --time 1500ns,3us > tree.json
	assert_json tree.json '.duration_ns == 1500 and .tree[0].children[0].children[0].name == "leaf"'
	assert_status 2 xtracectl-sanitized report --time 2s,1s
	assert_status 0 xtracectl-sanitized report --time 1s,
	assert_grep 'begins after the end' stderr
}

test_any_number_of_threads_prints_the_same()
{
	local verb words threads

	cp "$root/selftests/cli/samples/version-1.data" xtrace.data
	for verb in report 'report --json --min-time 20us' 'report --histogram vfs_read' 'explain --json vfs_read'; do
		read -ra words <<< "$verb"
		XTRACE_THREADS=1 xtracectl-sanitized "${words[@]}" > one
		assert_grep vfs_read one
		for threads in 2 9; do
			XTRACE_THREADS=$threads assert_prints "${words[@]}" < one
		done
	done
	XTRACE_THREADS=many assert_status 2 xtracectl-sanitized report
	assert_grep "XTRACE_THREADS takes a number from 1 to 64, not 'many'" stderr
}

test_cut_at_any_byte()
{
	local size status seen=''

	tell 'call 10 f' flush 'call 10 f' flush 'call 10 f'
	for ((size = $(stat -c %s xtrace.data) - 1; size >= 0; size--)); do
		head -c $size xtrace.data > short
		status=0
		xtracectl report --csv -i short > stdout 2> stderr || status=$?
		[[ $status == 3 && $(< stderr) == *"short is cut short at byte $size;"* ]] ||
			fail "at $size: status $status, $(< stderr)"
		[[ $(< stdout) =~ f,vmlinux,([0-9]),0,([0-9]+)|$ ]]
		[[ $seen == *" ${BASH_REMATCH[1]}:${BASH_REMATCH[2]}" ]] || seen+=" ${BASH_REMATCH[1]}:${BASH_REMATCH[2]}"
	done
	assert_eq "$seen" ' 3:30 2:20 1:10 :'
}

test_every_verb_shows_what_is_whole_of_a_cut_file()
{
	local verb

	tell_of_two_reads flush 'call 10 last'
	head -c -250 xtrace.data > short
	for verb in report 'report --tree' 'report --histogram vfs_read' replay 'replay --json' errors \
		'explain vfs_read' 'export --to folded'; do
		# shellcheck disable=SC2086 # a verb and its options
		assert_status 3 xtracectl-sanitized $verb -i short
		assert_grep vfs_read stdout
		assert_grep 'cut short' stderr
	done
}

test_damage_in_the_middle_spares_the_rest()
{
	local sections

	tell 'call 10 f' flush 'enter f' flush 'exit' 'enter f' flush 'run 500' 'exit' 'call 20 f'
	mapfile -t sections < <(grep -oba XSEC xtrace.data | cut -d: -f1)
	printf spoilt | dd of=xtrace.data bs=1 seek=$((sections[4] + 40)) conv=notrunc status=none
	assert_status 3 xtracectl-sanitized report --json
	assert_grep "damaged at byte ${sections[4]};" stderr
	assert_json stdout '.damage and (.functions[0] | .calls == 2 and .max_ns == 20)'
}

test_losses_are_said_and_no_call_spans_them()
{
	tell 'enter f' 'run 10' lose 'exit' 'call 10 g' 'enter f' keep 'run 9000' 'exit' 'call 30 f'
	assert_status 0 xtracectl-sanitized report --json
	assert_grep 'lost 4 events' stderr
	assert_json stdout '.lost_events == 4 and (.functions[0] | .calls == 1 and .max_ns == 30 and .incomplete > 0)'
	assert_status 0 xtracectl-sanitized replay
	assert_grep '-- 4 events lost on this CPU' stdout
}

test_unknown_kinds_of_record_are_skipped()
{
	tell 'enter f' 'run 10' 'unknown 9' 'unknown 200' 'unknown 255' 'run 10' 'exit'
	assert_eq "$(rows '.calls, .incomplete, .total_ns')" '1 0 20'
}

test_cpus_44_and_300_stay_apart()
{
	# Both idle tasks have pid 0, and 300 is 44 in eight bits.
	tell 'cpu 44' 'task 0 swapper/44' 'enter idle' 'run 10' 'cpu 300' 'task 0 swapper/300' 'enter idle' \
		'run 10' 'cpu 44' 'exit' 'run 50' 'cpu 300' 'exit'
	assert_eq "$(calls '"\(.cpu)/\(.depth)=\(.duration_ns)"')" '44/0=20 300/0=60'
}

test_hostile_names_stay_text()
{
	local view names=('=1+1' 'a;b "c"' '</script>' $'\e[2J\v\xff')

	tell "task 1 ${names[0]}" 'call 4 =cmd()' "task 2 ${names[1]}" 'call 3 a,"b"' \
		"task 3 ${names[2]}" $'call 2 \e]0;x\a' "task 4 ${names[3]}" 'call 1 f' 'trigger f'
	assert_eq "$(calls '.task | tojson')" '"=1+1" "a;b \"c\"" "</script>" "\u001b[2J\n\\xff"'
	xtracectl-sanitized replay --csv > calls.csv
	assert_grep "^'=cmd\(\),'=1\+1,1," calls.csv
	assert_grep '^"a,""b""","a;b ""c""",2,' calls.csv
	assert_eq "$(wc -l < calls.csv)" 5
	for view in report 'report --tree' 'report --histogram=*' replay; do
		read -ra view <<< "$view"
		xtracectl-sanitized "${view[@]}" --json | jq . > /dev/null
		xtracectl-sanitized "${view[@]}" > shown
		xtracectl-sanitized "${view[@]}" --csv >> shown
		assert_grep '\\x1b]0;x\\x07' shown
		LC_ALL=C assert_no_grep '[^ -~]' shown
	done
}

test_a_pipe_is_as_good_as_a_file()
{
	tell_of_two_reads
	rows .total_ns > from-file
	assert_grep '[1-9]' from-file
	assert_eq "$(rows .total_ns -i - < <(cat xtrace.data))" "$(< from-file)"
}

test_what_is_no_recording_is_named()
{
	assert_status 1 xtracectl-sanitized report
	assert_grep "there is no xtrace.data; make one with 'xtracectl record'" stderr
	assert_status 1 xtracectl-sanitized report -i .
	assert_grep 'is a directory' stderr
	assert_status 1 xtracectl-sanitized report -i "$root/LICENSE"
	assert_grep 'neither a recording' stderr
	printf '\x89XTRACE\n\2\0\0\0\xfd\xff\xff\xff' > later
	assert_status 1 xtracectl-sanitized report -i later
	assert_grep 'version 2 of the format.*use a newer one' stderr
	assert_status 2 xtracectl-sanitized report later
	assert_grep 'name a recording with -i' stderr
}

test_a_function_of_only_one_side_can_be_chosen_in_a_diff()
{
	tell 'call 10 f'
	mv xtrace.data old
	tell 'call 10 g' 'call 10 f'
	assert_status 0 xtracectl-sanitized diff --csv -f g old xtrace.data
	assert_eq "$(cut -d, -f1 stdout | xargs)" 'name g'
}

test_no_argument_is_dropped()
{
	tell_of_two_reads
	cp xtrace.data other.data
	assert_status 2 xtracectl-sanitized report -i xtrace.data -i other.data
	assert_grep "both 'xtrace.data' and 'other.data'" stderr
	assert_status 2 xtracectl-sanitized report --time 0,1 --time 1,2
	assert_eq "$(rows .name -f wait -f finish -i xtrace.data -i xtrace.data)" 'wait finish'
}

test_options_as_people_type_them()
{
	tell_of_two_reads 'task 200 dog' 'call 9 bark' 'task 300 cow' 'call 9 moo'
	assert_eq "$(rows .name -p '200 300' -s NAME)" 'bark moo'
	assert_eq "$(rows .name -s P99 -n 1)" vfs_read
	assert_eq "$(rows .calls -f 'read_iter [ext4]' --time '0.000009, 1')" 1
	assert_eq "$(rows .name -f $'wait+0x1a/0x3c0\n*:mod:ext4' --min-time 100nsec)" 'wait read_iter'
}

test_a_process_that_is_not_there_is_said()
{
	tell_of_two_reads
	assert_status 1 xtracectl-sanitized report -p 99999
	assert_grep 'no process or thread 99999' stderr
	assert_status 0 xtracectl-sanitized report -p 100,99999
	assert_grep 'warning: no process or thread 99999' stderr
}

test_what_a_terminal_would_obey_is_escaped_in_every_output()
{
	local verb

	tell $'task 7 a\xe2\x80\xaeb\xc2\x9b-\x7f' $'call 5 f\xe2\x80\xae\x7f'
	for verb in report 'report --csv' 'report --json' replay 'replay --csv' 'replay --json' \
		'export --to '{dot,html,folded,chrome}; do
		# shellcheck disable=SC2086 # words
		xtracectl-sanitized $verb > "$verb"
		LC_ALL=C assert_no_grep $'\xe2\x80\xae|\xc2\x9b|\x7f' "$verb"
	done
	assert_eq "$(calls .task)" $'a\xe2\x80\xaeb\xc2\x9b-\x7f'
}

test_a_sleep_is_split_only_where_its_waking_is_known()
{
	tell 'enter read' 'woken 100000 500000' exit
	assert_eq "$(rows '.sleeping_ns, .runnable_ns')" '100000 500000'
	tell 'enter read' 'run 10' 'cpu 1' 'task 9 afar' lose 'call 1 f' keep 'call 1 f' 'cpu 0' 'task 100 cat' \
		'sleep 600000' exit
	assert_eq "$(calls 'select(.name == "read") | .incomplete')" lost
}

# Some limit is met by each kind of allocation, those of libraries among them.
test_memory_that_runs_out_is_said()
{
	local limit

	awk 'BEGIN {
		print "task 7 cat"
		for (i = 0; i < 160000; i++)
			print "enter outer" i % 400 "\ncall 1 inner" int(i / 400) "\nexit"
	}' | story xtrace.data
	for limit in {4000..16000..200}; do
		assert_status 1 prlimit --data=$((limit << 10)) xtracectl report --tree
		assert_grep 'out of memory' stderr
	done
}
