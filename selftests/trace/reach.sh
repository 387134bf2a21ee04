# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# Every function at once.
#
# timeout: 600
. "$root/selftests/lib/trace.sh"

# function_graph watches the same run, since no two runs make quite the same calls.
beside_function_graph()
{
	local pid

	env -C /scratch work stop files 30 stop &
	pid=$!
	wait_until is_in_state $pid T
	echo 'vfs_*' 'ext4_*' 'security_*' '*path*' "${sys}*" > $tracefs/set_ftrace_filter
	cp $tracefs/set_ftrace_filter "$out/graph-functions"
	echo $pid > $tracefs/set_ftrace_pid
	echo 8192 > $tracefs/buffer_size_kb
	echo function_graph > $tracefs/current_tracer
	begin_recording "$out/graph.data" -p $pid -m "$(large 64M)"
	kill -CONT $pid
	wait_until is_in_state $pid T
	end_recording "$out/graph.data"
	echo 0 > $tracefs/options/context-info
	cat $tracefs/trace > graph
	cp graph "$out/graph"
	echo $pid > "$out/graph-pid"
}

test_all_on_under_load_and_nmis()
{
	unload_xtrace
	load_subject nmi
	defer unload_subject nmi
	defer reset_ftrace
	load_subject
	work load 1
	save_text before subject
	load_xtrace
	xtracectl enable '*'
	assert_between "$(status_of enabled)" $(($(xtracectl list --csv | wc -l) - 1)) 200000

	begin_recording "$out/all.data" -a -m "$(large 256M)"
	# What interrupts the recorder is not recorded, and CPU 0 gets no NMIs.
	taskset -a -p 1 "${recorder[$out/all.data]}"
	act nmi start
	work load 30
	act nmi stop
	end_recording "$out/all.data"
	cat /sys/module/nmi/parameters/handled > "$out/nmis"

	beside_function_graph
	reset_ftrace
	rmmod xtrace
	save_text after subject
	cmp before after
}

host_nothing_is_lost_and_every_nmi_is_counted()
{
	xtracectl report --json -i "$out/all.data" > report.json
	assert_json report.json '.lost_events == 0 and (.functions | length > 1000)'
	assert_json report.json --argjson nmis "$(< "$out/nmis")" \
		'.functions[] | select(.name == "nmi_leaf") | .calls == $nmis and .calls > 0'
	assert_json report.json 'all(.functions[]; .name | test("^[A-Za-z_]") and (test("^__pfx_") | not))'
}

test_an_nmi_within_a_context_switch_is_recorded()
{
	load_subject nmi period_us=200
	defer unload_subject nmi
	load_subject
	begin_recording data -a -f nmi_leaf
	taskset -a -p 1 "${recorder[data]}"
	act nmi start
	taskset 2 drive subject 'sleep 10000 5'
	act nmi stop
	end_recording data
	assert_counts data "nmi_leaf=$(< /sys/module/nmi/parameters/handled)"
}

# Each worker does its load between a getsid and a getpgid, so nothing there is open at an end.
host_entries_and_exits_pair_exactly()
{
	xtracectl replay --csv -i "$out/all.data" | awk -F, -v sys="$sys" '
		NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
		{ name = $column["name"]; tid = $column["tid"] }
		name == sys "getsid" { working[tid] = 1; depth[tid] = $column["depth"]; workers++ }
		working[tid] { calls++ }
		working[tid] && $column["duration_ns"] == "" { print "incomplete:", $0 }
		working[tid] && index(name, sys) == 1 && $column["depth"] != depth[tid] { print "misplaced:", $0 }
		name == sys "getpgid" { working[tid] = 0 }
		END { if (workers != 3 || calls < 50000) print workers " workers made " calls " calls" }' > wrong
	assert_no_grep . wrong
}

host_counts_equal_function_graphs()
{
	assert_no_grep 'LOST' "$out/graph"
	sed -nE 's/^ *([A-Za-z_][A-Za-z0-9_]*)[.a-z0-9]*( \[.*\])?\(\)(;| \{).*/\1/p' "$out/graph" |
		grep -v "^${sys}getpid\$" | sort | uniq -c | awk '{ print $2, $1 }' > theirs
	xtracectl report --json -i "$out/graph.data" -p "$(< "$out/graph-pid")" |
		jq -r '.functions[] | "\(.name) \(.calls + .incomplete)"' |
		awk -F'[. ]' 'NR == FNR { watched[$1]; next } $1 in watched { calls[$1] += $NF }
			END { for (name in calls) print name, calls[name] }' "$out/graph-functions" - |
		grep -v "^${sys}getpid " | sort > ours
	assert_between "$(wc -l < theirs)" 100 5000
	# There, function_graph leaves out some functions altogether.
	[[ $arch != arm ]] || { awk 'NR == FNR { shown[$1]; next } $1 in shown' theirs ours > both && mv both ours; }
	diff theirs ours
}

slow_ctrl_c_while_patching_leaves_nothing()
{
	local delay

	load_xtrace
	for delay in 0.5 1 2 4; do
		env --default-signal=INT xtracectl record -a -f '*' &
		sleep $delay
		kill -INT $!
		wait $! || true
		assert_nothing_patched
	done
	rmmod xtrace
}

slow_an_unload_leaks_no_memory()
{
	local before

	cycle_everything()
	{
		load_xtrace
		xtracectl enable '*'
		rmmod xtrace
		echo 3 > /proc/sys/vm/drop_caches
		sleep 2
	}
	cycle_everything
	before=$(meminfo SUnreclaim VmallocUsed Percpu)
	cycle_everything
	cycle_everything
	assert_between $(($(meminfo SUnreclaim VmallocUsed Percpu) - before)) -100000 2048 "kB gained"
}
