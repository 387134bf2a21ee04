# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# One way to drive every tracer:
#
#   trace TRACER FUNCTION WHOSE COMMAND...
#
# records the entries and exits of FUNCTION while COMMAND runs, leaves the number of
# calls that were really recorded in $recorded, and undoes everything. WHOSE is
# "command" or "everyone". xtrace always watches the command alone, as its users do;
# "everyone" spares the peers their task filters.

tracefs=/sys/kernel/tracing
# The name that every peer knows getppid's handler by.
case $arch in
x86) getppid=__do_sys_getppid ;;
arm64) getppid=__arm64_sys_getppid ;;
arm) getppid=sys_getppid ;;
esac

trace()
{
	"trace_${1//-/_}" "${@:2}"
	recorded=$(< "$scratch/recorded")
}

# The tracers to measure, of those that this kernel has.
call_tracers()
{
	local all=(xtrace xtrace-bpf function_graph kprobe fprobe bpf-ring)

	grep -q '^\s*f\[:' $tracefs/README || unset 'all[4]'
	[[ -e /sys/kernel/btf/vmlinux ]] || unset 'all[1]' 'all[5]'
	chosen "${all[@]}"
}

load_xtrace()
{
	insmod "build/$kernel/xtrace.ko"
}

# calls_in FILE [OPTIONS]: how many calls a recording holds. It must have lost nothing.
calls_in()
{
	xtracectl report --json -i "$@" |
		jq 'if .lost_events > 0 then error("\(.lost_events) events were lost")
		    else [.functions[].calls] | add // 0 end'
}

trace_xtrace()
{
	load_xtrace
	xtracectl enable "$1" > /dev/null
	xtracectl record -o "$scratch/data" -- "${@:3}"
	rmmod xtrace
	calls_in "$scratch/data" > "$scratch/recorded"
}

trace_xtrace_bpf()
{
	xtracectl record --engine bpf -f "$1" -o "$scratch/data" -- "${@:3}"
	calls_in "$scratch/data" > "$scratch/recorded"
}

trace_bpf_ring()
{
	"$bin/bpf-ring" "$scratch/recorded" "$@"
}

# tracefs_run PID-FILE WHOSE COMMAND...: nothing reads the buffer meanwhile, so the
# command pays for no wake-ups.
tracefs_run()
{
	echo 16384 > $tracefs/buffer_size_kb
	: > $tracefs/trace
	echo 1 > $tracefs/tracing_on
	(
		[[ $2 == everyone ]] || echo $BASHPID > "$tracefs/$1"
		exec "${@:3}"
	)
	echo 0 > $tracefs/tracing_on
	awk '/^(entries|overrun):/ { events += $2 } END { printf "%d\n", events / 2 }' \
		$tracefs/per_cpu/cpu*/stats > "$scratch/recorded"
	: > "$tracefs/$1"
}

trace_function_graph()
{
	echo 0 > $tracefs/tracing_on
	[[ $1 == '*' ]] || echo "$1" > $tracefs/set_ftrace_filter
	echo function_graph > $tracefs/current_tracer
	tracefs_run set_ftrace_pid "${@:2}"
	echo nop > $tracefs/current_tracer
	: > $tracefs/set_ftrace_filter
}

# trace_probes ENTRY-PROBE EXIT-PROBE WHOSE COMMAND...
trace_probes()
{
	printf '%s\n' "$1" "$2" > $tracefs/dynamic_events
	echo 1 > $tracefs/events/bench/enable
	tracefs_run set_event_pid "${@:3}"
	echo 0 > $tracefs/events/bench/enable
	: > $tracefs/dynamic_events
}

trace_kprobe()
{
	trace_probes "p:bench/entry $1" "r:bench/exit $1" "${@:2}"
}

trace_fprobe()
{
	trace_probes "f:bench/entry $1" "f:bench/exit $1%return" "${@:2}"
}
