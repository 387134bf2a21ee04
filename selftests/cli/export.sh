# shellcheck shell=bash disable=SC2016 # jq has variables too
# SPDX-License-Identifier: GPL-2.0
#
# Each export, as read by a program that it is meant for.
# shellcheck source=selftests/lib/story.sh
. "$root/selftests/lib/story.sh"

# export_to FORMAT [OPTION...]: into a file named like the format.
export_to()
{
	xtracectl-sanitized export --to "$@" -o "$1"
}

# 100 ms in all: fsync takes 80, of which 50 asleep, and four reads take 5 each.
usual_recording()
{
	{
		steps 'declare int open' 'task 7 db' 'run 1000' 'enter open' 'argument 3 /etc/"x"' 'run 1' 'exit -2' \
			'enter fsync' 'run 5000001' 'enter ext4:sync_file' 'run 9999999' \
			'sleep 50000000 12 jbd2' 'queue 10000000' 'irq 11' 'run 5000000' iret exit exit
		steps 'cpu 1' 'task 8 cat'
		repeat 4 'enter read' 'run 1000000' 'call 4000000 copy' exit
	} | story xtrace.data --args 'xtracectl record'
}

# A task of each awkward name calls a function of the same name, for 1 ms.
awkward_recording()
{
	local tid=100

	for name in "${awkward_names[@]}"; do
		steps "task $((tid++)) $name" "call 1000000 $name"
	done | story xtrace.data --args '</script><img src=x>'
	jq -n '$ARGS.positional | sort' --args "${awkward_names[@]}" > names
}

import_trace()
{
	node "$root/selftests/lib/import-trace.js" chrome > tracks
}

test_chrome_has_a_track_a_thread()
{
	usual_recording
	export_to chrome
	import_trace
	assert_json tracks 'def shape: [.name, .ns] + (.slices | map(shape));
		map({ (.name): .slices | map(shape) }) | add == {
		db: [["open", 1], ["fsync", 80000000, ["sync_file", 74999999,
			["sleeping", 50000000], ["runnable", 10000000], ["interrupt", 5000000]]]],
		cat: [range(4) | ["read", 5000000, ["copy", 4000000]]] }'
	assert_json tracks '[.. | select(.name? == "open").args] ==
		[{ "on cpu": 0, code: 3, path: "/etc/\"x\"", return: -2, "return name": "ENOENT" }]'
	assert_json tracks '[.. | select(.name? == "sleeping").args] == [{ "woken by": "jbd2 (12)" }]'
}

test_chrome_has_a_track_for_each_holder_of_a_pid()
{
	steps 'task 5000 first' 'call 1000 read' die 'run 1000' 'task 5000 second' 'call 1000 write' | story xtrace.data
	export_to chrome
	import_trace
	assert_json tracks 'map([.name, .slices[].name]) | sort == [["first", "read"], ["second", "write"]]'
}

test_chrome_loses_no_slice_that_touches_another()
{
	{
		steps 'task 7 db'
		for i in {1..500}; do
			steps 'enter outer' "run $((i % 7 ? i : 3 ** (i / 21)))" 'tail inner' 'run 1' "sleep $((i * i * 7919)) 12 jbd2" "queue $((i * 31))" exit
		done
	} | story xtrace.data
	export_to chrome
	import_trace
	assert_json tracks '.[0].slices | length == 500 and all(.slices[0].slices | length == 2)'
}

test_chrome_keeps_idle_tasks_and_awkward_names_apart()
{
	local tid=100

	{
		for cpu in 1 2 44 300; do
			steps "cpu $cpu" "at $cpu" 'task 0 swapper' 'call 1000 do_idle'
		done
		steps 'cpu 0'
		for name in "${awkward_names[@]}"; do
			steps "task $((tid++)) $name" "call 1000 $name"
		done
	} | story xtrace.data
	export_to chrome
	import_trace
	assert_json tracks 'map(select(.name == "swapper").slices | map(.args."on cpu")) | sort == [[1], [2], [44], [300]]'
	assert_json tracks 'map(select(.name == .slices[0].name).name) | sort == ($ARGS.positional | sort)' \
		--args "${awkward_names[@]}"
}

test_chrome_reopens_calls_at_the_start_of_a_range()
{
	usual_recording
	export_to chrome --time 20ms,30ms
	import_trace
	assert_json tracks 'def shape: [.name, .ns] + (.slices | map(shape));
		map(.slices[] | shape) == [["fsync", 10000000, ["sync_file", 10000000, ["sleeping", 10000000]]]]'
}

test_warns_of_an_export_too_large_for_its_viewer()
{
	{ steps 'task 7 busy'; awk 'BEGIN { while (i++ < 2000001) print "call 1 f" }'; } | story xtrace.data
	xtracectl export --to chrome > /dev/null 2> stderr
	assert_grep 'struggles.*--time' stderr
}

# The frames that flamegraph.pl draws, as "NAME (NANOSECONDS".
draw_flames()
{
	perl /usr/share/perl5/Devel/NYTProf/flamegraph.pl --minwidth 0 --countname ns folded 2> complaints |
		grep -oP '<title>\K.*(?= ns, )' | sed 's/&lt;/</g; s/&gt;/>/g; s/&quot;/"/g; s/&amp;/\&/g' > frames
	assert_no_grep . complaints
}

test_folded()
{
	usual_recording
	export_to folded
	assert_eq "$(< folded)" "$(steps 'db;fsync 5000001' 'db;fsync;sync_file 74999999' 'db;open 1' \
		'cat;read 4000000' 'cat;read;copy 16000000')"
	draw_flames
	assert_grep '^fsync \(80,000,000$' frames
	export_to folded --state sleeping
	assert_eq "$(< folded)" 'db;fsync;sync_file 50000000'
}

test_folded_keeps_awkward_names()
{
	awkward_recording
	export_to folded
	draw_flames
	for name in "${awkward_names[@]}"; do
		# flamegraph.pl itself turns angle brackets into round ones.
		name=$(tr '<>' '()' <<< "${name//;/\\x3b}")
		assert_eq "$(sed 's/\\x20/ /' frames | grep -cxF "$name (1,000,000")" 2 "$name"
	done
	steps $'task 7 two\vlines' 'call 5 f' | story xtrace.data
	export_to folded
	assert_eq "$(< folded)" 'two\x0alines;f 5'
}

pprof()
{
	go tool pprof -symbolize=none -unit=ns "$@" > top
}

test_pprof_has_each_state_and_merges()
{
	usual_recording
	export_to pprof
	pprof -top pprof
	assert_grep '^Type: wall' top
	assert_grep '^ *5000001ns .* 80000000ns .* fsync$' top
	assert_grep '^ *16000000ns .* copy$' top
	pprof -top -sample_index=sleeping pprof
	assert_grep '^ *50000000ns +100% .* sync_file$' top
	pprof -top -tagfocus=task=cat pprof
	assert_no_grep fsync top

	# From another machine, where the same functions have other ids.
	mv pprof first
	steps 'task 9 cp' 'call 1 other' 'enter read' 'call 7 copy' exit | story xtrace.data
	export_to pprof
	go tool pprof -symbolize=none -top -sample_index=calls first pprof > top
	assert_grep '^ +5 .* 5 .* copy$' top
	assert_grep '^ +5 .* 10 .* read$' top
}

test_pprof_keeps_awkward_names()
{
	awkward_recording
	export_to pprof
	pprof -traces pprof
	for name in "${awkward_names[@]}"; do
		grep -qF "task:  $name" top
		grep -qF "1000000ns   $name" top
	done
}

# What Graphviz draws: {nodes: [first line of text], edges: ["FROM TO STYLE first line"]}
draw()
{
	dot -Tjson dot 2> complaints | jq 'def text: [._ldraw_[] | .text // empty][0];
		(.objects | map(text)) as $nodes | { nodes: $nodes | sort,
		edges: .edges | map("\($nodes[.tail]) \($nodes[.head]) \(.style // "solid")\(text)") | sort }' > drawn
	assert_no_grep . complaints
}

test_dot()
{
	usual_recording
	export_to dot
	draw
	assert_json drawn '.edges == ["cat read solid 4 calls", "db fsync solid 1 call",
		"db open solid 1 call", "fsync sync_file solid 1 call", "read copy solid 4 calls"]'
	export_to dot --limit 2 2> stderr
	assert_grep '2 longest of 5' stderr
	draw
	assert_json drawn '.nodes == ["db", "fsync", "sync_file"]'
}

test_dot_keeps_awkward_names()
{
	awkward_recording
	export_to dot
	draw
	assert_json drawn --slurpfile names names '.nodes == ($names[0] + $names[0] | sort)'
}

use_page()
{
	mv html page.html
	node "$root/selftests/lib/page.js" page.html "$@" > looks
}

test_page_sorts_zooms_and_searches()
{
	usual_recording
	export_to html
	use_page click:Self click:Self click:read escape 'type:^(copy|fs)' click:sleeping
	assert_json looks '.[0].rows[0][:4] == ["fsync", "1", "80.0 ms", "5.00 ms"]'
	assert_json looks '.[1:3] | map(.rows | map(.[0])) ==
		[["sync_file", "copy", "fsync", "read", "open"], ["open", "read", "fsync", "copy", "sync_file"]]'
	assert_json looks '.[0].frames | [.all, .fsync, ."[sleeping]", .read, .copy] == [100, 80, 50, 20, 16]'
	assert_json looks '.[3].frames | [.fsync, .read, .copy] == [null, 100, 80]'
	assert_json looks '.[3] | .chosen == "read" and (.bars | length == 1 and (.[0] | endswith("4 calls")))'
	assert_json looks '.[4].frames == .[0].frames'
	assert_json looks '.[5] | (.matches | sort) == ["copy", "fsync"] and (.rows | length) == 2'
	assert_json looks '.[5].matched == "Matches: 96.0 ms, 96.0%"'
	assert_json looks '.[6].frames | [.sync_file, .read] == [100, null]'
}

test_page_keeps_awkward_names()
{
	awkward_recording
	export_to html
	use_page 'click:<img src=x>' 'type:=1+1' 'type:('
	assert_json looks --slurpfile names names '.[0] | (.rows | map(.[0]) | sort) == $names[0] and
		(.frames | keys - ["all"]) == $names[0] and .title == "</script><img src=x>" and
		.subject == .slices[0][0] and (.subject | IN($names[0][]))'
	assert_json looks 'all(.scripts == 2) and .[2].rows[0][0] == "=1+1"'
}

test_page_explains_and_draws_the_slowest_call()
{
	{
		steps 'declare int write' 'task 7 db'
		repeat 60 'enter write' 'argument 1' 'call 1000000 copy' 'exit 0'
		repeat 5 'enter write' 'argument 2' 'call 1000000 copy' 'enter lock' 'sleep 5000000 12 <b>holder' exit 'exit 0'
		steps 'enter write' 'argument 2' 'call 1000000 copy' 'enter lock' 'sleep 7000000 12 <b>holder' exit \
			'irq 11' 'call 2000000 handler' iret 'exit -5'
	} | story xtrace.data --args
	export_to html --explain write
	use_page zoom:lock escape
	assert_json looks '.[0] | .subject == "write" and
		.summary == "66 calls. A typical one took 1.00 ms; the slowest took 10.0 ms." and
		.worst == "10.0 ms by the clock, by db (7) on CPU 0: --time 0.090000s,0.100001s" and
		(.causes | map(.[:4])) == [["+7.00 ms", "78%", "sleeping, woken by <b>holder (12)", "write > lock"],
			["+2.00 ms", "22%", "interrupt", "write > handler"]]'
	assert_json looks '.[0].slices == [["write(code=2, path=0x1000) = -EIO", 0, 0, 100],
		["copy", 1, 0, 10], ["lock", 1, 10, 80], ["[sleeping, woken by <b>holder (12)]", 2, 10, 80],
		["[interrupt: irq 11]", 1, 80, 100], ["handler", 2, 80, 100]]'
	assert_json looks '(.[1].slices | map(.[1:])) == [range(3) | [., 0, 100]] and .[2].slices == .[0].slices'
}

test_page_says_what_sets_the_slow_calls_apart()
{
	{
		steps 'declare int write' 'task 7 db'
		repeat 600 'enter write' 'argument 1' 'run 1000' exit
		repeat 6 'enter write' 'argument 2' 'run 9000' exit
		steps 'enter flush'
		repeat 5000 'call 10 short' 'call 11 longer' 'call 10 short'
		steps 'call 5000 long' exit
	} | story xtrace.data --args
	xtracectl explain --json write > answer
	export_to html --explain write
	use_page
	assert_json looks --slurpfile answer answer '.[0].differs | length > 0 and . == ($answer[0].differs | map(.text))'
	export_to html
	use_page
	assert_json looks '.[0] | (.slices | map(.[0])) == ["flush", "long"] and (.hint | test("The 15,000 shortest"))'
}

# subject [OPTION...]: the function that the page would explain.
subject()
{
	xtracectl-sanitized export --to html "$@" | sed -n 's/^"explanation":\(.*\),$/\1/p' | jq -r .function
}

test_page_chooses_what_to_explain()
{
	steps 'task 0 swapper' 'call 9000 do_idle' 'task 7 db' 'enter poll' 'run 1000' 'sleep 7000' exit \
		'enter read' 'call 3000 copy' exit 'call 10 stat' > plot
	story xtrace.data < plot
	assert_eq "$(subject) $(subject -f poll,do_idle) $(subject -f do_idle) $(subject --explain copy)" \
		'read poll do_idle copy'
	assert_eq "$(subject --no-explain)" ''
	assert_eq "$(subject --explain stat --time 0,1us 2> stderr)" ''
	assert_grep 'no complete call of stat' stderr
	assert_status 1 export_to html --explain nonesuch
	assert_status 2 export_to dot --explain read
	{ cat plot; steps 'trigger stat'; } | story xtrace.data
	assert_eq "$(subject)" stat
	# That one mostly sleeps too, but for the disk.
	assert_eq "$(subject -i "$root/selftests/cli/samples/version-1.data" -f 'jbd2_log*,vfs_read' --time 0,80ms)" \
		jbd2_log_wait_commit
}

# The flight recorder had overwritten the first 66.4 ms of the fsync that met its trigger.
test_time_that_was_overwritten_is_in_no_state()
{
	cp "$root/selftests/cli/samples/caught.data" xtrace.data
	export_to html
	use_page click:unknown
	assert_json looks '.[0] | (.summary | test("94.3 ms")) and .causes[0][:2] == ["+66.4 ms", "70%"] and
		(.causes[0][2] | startswith("unknown")) and any(.slices[]; . == ["[unknown]", 1, 0, 70]) and
		any(.causes[1][]; . == "jbd2/vda-8 (179) was sleeping") and .causes[1][-1] == "until interrupt virtio0-req.1" and
		.chosen == "vfs_fsync_range" and any(.parts[]; . == "unknown66.4 ms")'
	assert_json looks '.[1].frames | [.vfs_fsync_range, ."[unknown]", .ext4_fc_commit] == [100, 100, null]'
	export_to folded
	assert_grep '^dd;vfs_fsync_range 66[0-9]{6}$' folded
	export_to folded --state running
	assert_no_grep '^dd;vfs_fsync_range [0-9]{7}' folded
	export_to pprof
	pprof -top pprof
	assert_grep '^ *66[0-9]{6}ns .* vfs_fsync_range$' top
	pprof -top -sample_index=running pprof
	assert_no_grep '^ *[0-9]{7,}ns .* vfs_fsync_range$' top
	export_to chrome
	assert_json chrome '[.traceEvents[] | select(.name == "unknown").dur] | add / 100 | round == 664'
}

test_page_tells_of_losses_and_may_be_empty()
{
	steps 'task 7 cat' 'enter read' lose 'call 5 copy' keep 'run 5' 'enter copy' | story xtrace.data
	export_to html 2> stderr
	use_page
	assert_json looks '.[0].warnings == ["2 events were lost, so some calls are missing."] and
		.[0].subject == null and (.[0].states | index("unknown") | not)'
}

test_every_format_of_an_empty_or_damaged_recording()
{
	story empty.data < /dev/null
	usual_recording
	truncate -s -3 xtrace.data
	for format in chrome folded pprof dot html; do
		export_to "$format" -i empty.data
		assert_status 3 export_to "$format"
		assert_between "$(zcat -f "$format" | grep -ac sync_file)" 1 3 "$format"
	done
}

test_refusals()
{
	usual_recording
	cp xtrace.data kept
	assert_status 2 xtracectl export
	assert_grep 'chrome, perfetto, folded' stderr
	assert_status 2 export_to svg
	assert_status 2 export_to html --state sleeping
	assert_status 2 export_to folded --state asleep
	assert_status 1 xtracectl export --to dot -o ./xtrace.data
	cmp xtrace.data kept
	for format in chrome perfetto folded pprof dot html; do
		assert_status 1 xtracectl export --to "$format" -o /dev/full
		assert_grep 'No space' stderr
	done
	echo precious > folded
	assert_status 1 export_to folded -i missing.data
	assert_eq "$(< folded)" precious
}
