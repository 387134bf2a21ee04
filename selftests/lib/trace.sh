# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# For tests that make a recording and look at what it holds.

declare -A cell=() recorder=() recorder_input=()
readonly tracefs=/sys/kernel/tracing

# large SIZE: for -m. All recordings of a 32-bit kernel have 120M together.
large()
{
	[[ $arch == arm ]] && echo 32M || echo "$1"
}

# begin_recording FILE OPTION...: returns once it records, with its pid in ${recorder[FILE]}.
begin_recording()
{
	local input

	[[ $engine != kmod ]] || load_xtrace
	rm -f to-recorder from-recorder
	mkfifo to-recorder from-recorder
	exec {input}<> to-recorder
	xtracectl record --engine "$engine" -o "$1" "${@:2}" -- sh -c 'echo; read -r _' \
		<&"$input" > from-recorder 2> "${1##*/}.stderr" &
	recorder[$1]=$! recorder_input[$1]=$input
	read -r < from-recorder || fail "the recording did not begin: $(< "${1##*/}.stderr")"
}

end_recording()
{
	echo >&"${recorder_input[$1]}"
	wait "${recorder[$1]}" || fail "the recorder ended with status $?: $(< "${1##*/}.stderr")"
}

needs_bpf()
{
	[[ $arch != arm ]] || skip 'there is no BPF engine on 32-bit ARM'
}

# For BPF. It takes fprobes, and ftrace's addresses.
has_multi_attach()
{
	[[ -e $tracefs/available_filter_functions_addrs && $(< $tracefs/README) == *'f[:['* ]]
}

# act MODULE ACTION...: like drive, in this shell.
act()
{
	local action

	for action in "${@:2}"; do
		echo "$action" > "/proc/$1"
	done
}

# tally FILE [OPTION...]: the report, as ${cell[NAME.COLUMN]}. jq is too slow for a guest.
tally()
{
	local columns values i

	cell=()
	xtracectl report --csv -i "$@" > tally.csv
	{
		IFS=$',\r' read -ra columns
		while IFS=$',\r' read -ra values; do
			for i in "${!values[@]}"; do
				cell[${values[0]}.${columns[i]}]=${values[i]}
			done
		done
	} < tally.csv
}

# assert_counts FILE NAME=CALLS[+INCOMPLETE]...
assert_counts()
{
	local expected name

	tally "$1"
	for expected in "${@:2}"; do
		name=${expected%=*}
		[[ $expected == *+* ]] || expected+=+0
		assert_eq "$name=${cell[$name.calls]:-0}+${cell[$name.incomplete]:-0}" "$expected" "$1"
	done
}

# status_of FIELD: a number from "xtracectl status".
status_of()
{
	[[ $(xtracectl status --json) =~ \"$1\":\ *([0-9]+) ]] || fail "no $1 in the status"
	echo "${BASH_REMATCH[1]}"
}

assert_nothing_patched()
{
	[[ $engine != kmod ]] || assert_eq "$(status_of patched_sites)" 0 "patched sites"
	assert_no_grep . $tracefs/enabled_functions
}

# save_text FILE [MODULE...]: the kernel's text, then the first page of each module's.
save_text()
{
	local start end module

	if [[ ! -e /run/text-bounds ]]; then
		grep -m2 -E ' _[se]text$' /proc/kallsyms | cut -d' ' -f1 | xargs > /run/text-bounds
	fi
	read -r start end < /run/text-bounds
	[[ -e /proc/kcore ]] || load_subject kcore
	kcore "0x$start" $((0x$end - 0x$start)) > "$1"
	for module in "${@:2}"; do
		kcore "$(< "/sys/module/$module/sections/.text")" 4096 >> "$1"
	done
}

# meminfo FIELD...: their sum, in kB.
meminfo()
{
	local name size sum=0

	while read -r name size _; do
		[[ " $* " != *" ${name%:} "* ]] || sum=$((sum + size))
	done < /proc/meminfo
	echo "$sum"
}

# is_in_state PID LETTER
is_in_state()
{
	[[ $(< "/proc/$1/stat") == *") $2 "* ]]
}

# is_inside PID FUNCTION: it sleeps there. On 32-bit ARM, another task's stack is always empty.
is_inside()
{
	[[ $(< "/proc/$1/stack") == *" $2+"* || $(< "/proc/$1/wchan") == "$2" ]]
}

# is_driving PID: it has become "drive subject", and opened the module's file.
is_driving()
{
	[[ $(readlink "/proc/$1"/fd/*) == *proc/subject* ]]
}

# interrupt_calls OPTION...: the interrupts land all over xtrace's code, and unwind the stack.
interrupt_calls()
{
	local before

	before=$(< /sys/module/nmi/parameters/unwound)
	xtracectl start -a -m 64K -f subject_leaf "$@"
	act nmi start
	until (($(< /sys/module/nmi/parameters/unwound) > before + 300)); do
		(($(< /sys/module/nmi/parameters/broken) == 0)) || fail "$(dmesg | grep 'nmi: ')"
		taskset 2 drive subject 'leaf 100000'
	done
	act nmi stop
	xtracectl stop
	assert_eq "$(< /sys/module/nmi/parameters/broken)" 0 'stacks that did not unwind'
}

reset_ftrace()
{
	echo nop > $tracefs/current_tracer
	: > $tracefs/set_ftrace_filter
	: > $tracefs/set_ftrace_pid
	echo 1 > $tracefs/options/context-info
	echo 0 > $tracefs/events/enable
	: > $tracefs/kprobe_events
	: > $tracefs/trace
}
