# shellcheck shell=bash disable=SC2016 # jq's variables
# SPDX-License-Identifier: GPL-2.0
#
# selftests/xray/server.c, recorded while compiler-rt logs it. The guest only records.
#
# builds: build/selftests/xray/server

server=$root/build/selftests/xray/server
cpu0=/sys/devices/system/cpu/cpu0
SELECTION=$(printf '__x64_sys_%s,' getppid getuid getgid sched_setaffinity clock_nanosleep)do_nanosleep,hrtimer_interrupt
EVERY_CALL=func_duration_threshold_us=0

needs_counter()
{
	[[ $arch == x86 ]] || skip 'XRay logs by the time of day here'
}

# log NAME OPTION... -- COMMAND...: leaves NAME.data and NAME.log in $out. XRay reads the counter
# only if it finds a rate for it. With this one, a log that is read alone has its ticks for times.
log()
{
	needs_counter
	mount -t tmpfs none $cpu0
	trap 'umount $cpu0' EXIT
	[[ $1 == rateless ]] || echo 1000000 > $cpu0/tsc_freq_khz
	XRAY_OPTIONS=xray_logfile_base=written. record -o "$out/$1.data" -f "$SELECTION" "${@:2}"
	trap - EXIT
	umount $cpu0
	mv written.* "$out/$1.log"
}

# joined NAME VERB [OPTION...]
joined()
{
	xtracectl "$2" -i "$out/$1.data" -i "$out/$1.log" --instr-map "$server" "${@:3}"
}

# assert_nested NAME: no system call is under a function that does not make it, and each complete
# call of handle() lasts as long as in the log alone.
assert_nested()
{
	joined "$1" replay --json > calls
	assert_json calls -s '
		INDEX(.id) as $calls |
		{getppid: "ask", getuid: "forward", getgid: "handle", sched_setaffinity: "hop", clock_nanosleep: "nap"} as $makers |
		map(select(.parent and (.name | startswith("__x64_sys_")))) |
		length > 0 and all($calls["\(.parent)"] as $parent | $parent.tid == .tid and $parent.name == $makers[.name[10:]])'
	xtracectl replay --json -i "$out/$1.log" --instr-map "$server" -f handle > alone
	assert_json calls -s --slurpfile alone alone '
		def key: "\(.tid) \(.args[0].value)";
		($alone | INDEX(key)) as $logged |
		map(select(.name == "handle" and .duration_ns) | [.duration_ns, $logged[key].duration_ns]) |
		(max | if . then .[0] / .[1] else 0 end) as $tick | all(.[0] - .[1] * $tick | fabs < 3)'
}

make_whole_runs()
{
	log basic -- "$server" xray-basic $EVERY_CALL 3 200
	log flight -- "$server" xray-fdr $EVERY_CALL:buffer_size=4096:buffer_max=200:grace_period_ms=1 3 200
}

host_each_system_call_is_under_its_function()
{
	needs_counter
	for name in basic flight; do
		assert_nested $name
		assert_json calls -s 'map(select(.name == "__x64_sys_getppid") | select(.parent)) | length == 600'
		assert_json calls -s 'map(select(.name == "handle") | .cpu) | unique == [0, 1]'
		joined $name report --json -f 'server:*' -x idle > report.json
		assert_json report.json 'all(.functions[]; .incomplete == 0) and ([.functions[] | {(.name): .calls}] | add) ==
			{serve: 3, handle: 600, forward: 600, ask: 600, hop: 600, schedule: 600, nap: 6}'
	done
}

host_explain_ends_in_the_kernel()
{
	needs_counter
	for name in basic flight; do
		joined $name explain handle --json > json
		assert_json json '.causes[0] | .state == "sleeping" and .extra_ns > 70e6 and
			.path == ["handle", "nap", "__x64_sys_clock_nanosleep", "do_nanosleep"]'
		joined $name replay --json > calls
		assert_json calls -s 'INDEX(.id) as $calls | map(select(.parent) | . + {parent: $calls["\(.parent)"]}) |
			(map(select(.name == "__x64_sys_clock_nanosleep")) |
			 length == 6 and all(.sleeping_ns > 0 and .sleeping_ns <= .parent.sleeping_ns)) and
			(map(select(.name == "__x64_sys_sched_setaffinity")) |
			 any(.runnable_ns > 0) and all(.runnable_ns <= .parent.runnable_ns))'
	done
}

host_the_kernels_numbers_stay()
{
	needs_counter
	xtracectl report --csv -i "$out/basic.data" -f '__x64_sys_*,do_nanosleep' > alone.csv
	joined basic report --csv -f '__x64_sys_*,do_nanosleep' | diff alone.csv -
}

# The same ids, as a reboot may give them: the log of one run, moved onto the other.
host_another_run_with_the_same_threads()
{
	local first

	needs_counter
	assert_status 1 xtracectl report -i "$out/basic.data" -i "$out/flight.log"
	assert_grep 'is of another run or boot .* after that ends' stderr

	for name in basic flight; do
		llvm-xray-19 convert --output-format=yaml "$out/$name.log" | grep -E 'func-id' | tr -d , > $name.yaml
	done
	first=$(head -n 1 basic.yaml)
	{
		printf 'header: { version: 1, cycle-frequency: 3000000000 }\nrecords:\n'
		awk -v first="$first" '
			function field(line, name) { sub(".* " name ": ", "", line); return line + 0 }
			NR == 1 { shift = field(first, "tsc") - field($0, "tsc"); pid = field(first, "process") }
			{
				printf "- { func-id: %d, process: %d, thread: %d, kind: %s, tsc: %.0f }\n",
					field($0, "func-id"), pid, field($0, "thread") - field($0, "process") + pid,
					/function-enter/ ? "function-enter" : "function-exit", field($0, "tsc") + shift
			}' flight.yaml
	} > moved.yaml
	assert_status 1 xtracectl report -i "$out/basic.data" -i moved.yaml
	assert_grep 'is of another run than .* when the recording has that thread' stderr
}

make_logs_that_leave_calls_out()
{
	log short-basic -- "$server" xray-basic func_duration_threshold_us=50000 1 60
	log short-flight -- "$server" xray-fdr func_duration_threshold_us=50000:grace_period_ms=1 1 60
	log wrapped -- "$server" xray-fdr $EVERY_CALL:buffer_size=1024:buffer_max=8:grace_period_ms=1 1 140
	log forked -- "$server" xray-basic $EVERY_CALL 1 0 fork
}

host_a_short_calls_system_calls_are_its_callers()
{
	needs_counter
	for name in short-basic short-flight; do
		joined $name replay --json > calls
		assert_json calls -s 'INDEX(.id) as $calls | map(select(.name == "__x64_sys_getppid")) |
			length == 60 and all(.parent) and any($calls["\(.parent)"].name != "ask")'
		assert_json calls -s 'INDEX(.id) as $calls | map(select(.name == "__x64_sys_clock_nanosleep" and .parent)) |
			map($calls["\(.parent)"].name) == ["nap"]'
	done
}

host_a_log_that_has_wrapped()
{
	needs_counter
	assert_nested wrapped
	assert_json calls -s 'map(select(.name == "handle" and .duration_ns) | .args[0].value) |
		length > 10 and .[0] > 0 and . == [range(.[0]; 140)]'
}

host_records_that_a_child_has_inherited()
{
	needs_counter
	joined forked report --json > report.json
	assert_json report.json '.functions | INDEX(.name) | [.handle, .ask, .split | [.calls, .incomplete]] == [[3, 0], [3, 0], [1, 1]]'
}

make_recordings_that_leave_calls_out()
{
	log under --under __x64_sys_clock_nanosleep -- "$server" xray-basic $EVERY_CALL 2 160
	log one-cpu -C 1 -- "$server" xray-basic $EVERY_CALL 2 40
	log triggered --trigger 'do_nanosleep>50ms' -- "$server" xray-basic $EVERY_CALL 1 60
}

host_threads_that_are_not_always_watched()
{
	needs_counter
	assert_nested under
	joined under report --json > report.json
	assert_json report.json '[.functions[] | {(.name): [.calls, .incomplete]}] | add |
		[.serve, .handle, .nap, .do_nanosleep] == [[0, 2], [0, 4], [0, 4], [4, 0]]'
	assert_nested one-cpu
	assert_json calls -s 'map(select(.name == "schedule" and .duration_ns)) | length == 40'
	assert_nested triggered
	assert_json calls -s 'map(select(.trigger)) | length == 1 and .[0].depth == 4'
}

make_logs_that_do_not_belong()
{
	log rateless -- "$server" xray-fdr $EVERY_CALL:grace_period_ms=1 1 1
	log mono --clock mono -- "$server" xray-basic $EVERY_CALL 1 1
	log namespace -- unshare --pid --fork "$server" xray-basic $EVERY_CALL 1 1
}

host_other_clocks_and_namespaces_are_refused()
{
	needs_counter
	assert_status 1 joined rateless report
	assert_grep 'another clock .* the time of day.*tsc_freq_khz' stderr
	assert_status 1 joined mono report
	assert_grep 'by the mono clock.*--clock counter' stderr
	assert_status 1 joined namespace report
	assert_grep 'another run or pid namespace' stderr
}
