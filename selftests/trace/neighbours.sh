# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# Others that patch the same functions, before xtrace does or after.
. "$root/selftests/lib/trace.sh"

# add_probe p|r NAME PLACE
add_probe()
{
	echo "$1:test/$2 $3" >> $tracefs/kprobe_events
	echo 1 > "$tracefs/events/test/$2/enable"
}

hits_of()
{
	awk -v name="$1" '$1 == name { print $2 }' $tracefs/kprobe_profile
}

# The return of exits_probed(), which xtrace patches; or that many no-ops on.
return_site()
{
	local nop=4

	[[ $arch != x86 ]] || nop=1
	echo "exits:exits_probed+$(($(< /sys/module/exits/parameters/return_offset) + nop * ${1:-0}))"
}

watch_with_ftrace_and_kprobes()
{
	echo subject_middle > $tracefs/set_ftrace_filter
	echo function_graph > $tracefs/current_tracer
	add_probe p entry subject:subject_leaf
	add_probe r exit subject:subject_outer
	add_probe r tail exits:exits_direct
}

assert_the_others_saw()
{
	assert_eq "$(grep -cE 'subject_middle.*\(\)( \{|;)' $tracefs/trace)" $((2 * $1)) function_graph
	assert_eq "$(hits_of entry) $(hits_of exit) $(hits_of tail)" "$((6 * $1)) $1 $1" kprobes
}

call_subjects()
{
	act subject "tree $1"
	act exits "direct $1 100"
}

prepare()
{
	load_xtrace
	load_subject
	load_subject exits
	defer reset_ftrace
}

test_ftrace_and_kprobes_come_first_and_stay_longer()
{
	prepare
	watch_with_ftrace_and_kprobes
	begin_recording data -a -f 'subject_*,exits_direct'
	call_subjects 10
	end_recording data
	call_subjects 3
	assert_the_others_saw 13
	assert_counts data subject_outer=10 subject_middle=20 subject_leaf=60 exits_direct=10
}

test_ftrace_and_kprobes_come_second_and_leave_first()
{
	prepare
	begin_recording data -a -f 'subject_*,exits_direct'
	watch_with_ftrace_and_kprobes
	call_subjects 10
	assert_the_others_saw 10
	reset_ftrace
	call_subjects 3
	end_recording data
	assert_counts data subject_outer=13 subject_middle=26 subject_leaf=78 exits_direct=13
	assert_nothing_patched
}

test_a_kprobe_that_is_on_a_return_site_already()
{
	prepare
	add_probe p site "$(return_site)"
	record -f exits_probed -- drive exits 'probed 10 500'
	assert_counts xtrace.data exits_probed=10
	assert_eq "$(hits_of site)" 10
}

# Once optimized, a kprobe on x86 is a jump of five bytes, so this one overlaps the site.
test_a_kprobe_just_before_a_return_site()
{
	prepare
	save_text before exits
	add_probe p near "$(return_site -1)"
	sleep 0.5
	record -f exits_probed -- drive exits 'probed 10 500'
	assert_counts xtrace.data exits_probed=10
	assert_eq "$(hits_of near)" 10
	reset_ftrace

	begin_recording data -a -f exits_probed
	add_probe p near "$(return_site -1)"
	sleep 0.5
	act exits 'probed 10 500'
	end_recording data
	act exits 'probed 5 500'
	assert_counts data exits_probed=10
	assert_eq "$(hits_of near)" 15
	reset_ftrace
	wait_until is_restored
	act exits 'probed 5 500'
	rmmod xtrace
	save_text after exits
	cmp <(tail -c 4096 before) <(tail -c 4096 after)
}

is_restored()
{
	[[ $(status_of stuck) == 0 ]]
}

test_a_kprobe_on_a_patched_site_pins_the_module_until_it_goes()
{
	prepare
	save_text before exits
	begin_recording data -a -f exits_probed
	add_probe p site "$(return_site)"
	act exits 'probed 10 500'
	end_recording data
	assert_counts data exits_probed=10

	assert_eq "$(status_of stuck)" 1
	assert_status 1 rmmod xtrace
	act exits 'probed 5 500'
	assert_eq "$(hits_of site)" 15
	reset_ftrace
	act exits 'probed 5 500'
	wait_until is_restored
	rmmod xtrace
	act exits 'probed 5 500'
	save_text after exits
	cmp <(tail -c 4096 before) <(tail -c 4096 after)
}

has_settled()
{
	[[ $(< /sys/kernel/livepatch/diversion/transition) == 0 ]]
}

divert()
{
	[[ $arch == x86 ]] || skip 'this kernel has no livepatch'
	load_subject diversion
	wait_until has_settled
}

undivert()
{
	[[ -d /sys/module/diversion ]] || return 0
	echo 0 > /sys/kernel/livepatch/diversion/enabled
	wait_until rmmod diversion 2> /dev/null
}

test_a_livepatch_comes_first()
{
	prepare
	defer undivert
	divert
	begin_recording data -a -f subject_other,subject_leaf
	act subject 'other 10' 'leaf 7'
	assert_eq "$(< /sys/module/diversion/parameters/calls)" 10
	undivert
	act subject 'other 3'
	end_recording data
	assert_counts data subject_other=3+10 subject_leaf=7
}

test_a_livepatch_comes_second()
{
	prepare
	defer undivert
	begin_recording data -a -f subject_other,subject_leaf
	act subject 'other 3'
	divert
	act subject 'other 10' 'leaf 7'
	end_recording data
	act subject 'other 5'
	assert_eq "$(< /sys/module/diversion/parameters/calls)" 15
	assert_counts data subject_other=3+10 subject_leaf=7
}

# The kernel may yet write relocations into a livepatch's text.
test_a_livepatchs_own_exits_are_left_alone()
{
	prepare
	defer undivert
	divert
	begin_recording data -a -f diverted_other
	assert_eq "$(status_of hooked)" 1 'functions on a return hook'
	act subject 'other 10'
	end_recording data
	assert_counts data diverted_other=10
}

attach_bpf()
{
	[[ -e /sys/kernel/btf/vmlinux ]] || skip "this kernel has no BPF"
	coproc counting { bpf-count "${1:-${sys}getsid}"; }
	read -r <&"${counting[0]}"
}

assert_bpf_saw()
{
	local counts output pid=$counting_PID

	exec {output}<&"${counting[0]}"
	echo >&"${counting[1]}"
	read -r counts <&"$output"
	wait "$pid"
	assert_eq "$counts" "$1 $1" "fentry and fexit"
}

test_bpf_comes_first()
{
	attach_bpf
	record -f "${sys}getsid" -- work getsid 100
	work getsid 11
	assert_bpf_saw 111
	assert_counts xtrace.data "${sys}getsid=100"
}

test_bpf_comes_second()
{
	begin_recording data -a -f "${sys}getsid"
	attach_bpf
	work getsid 100
	assert_bpf_saw 100
	work getsid 11
	end_recording data
	assert_counts data "${sys}getsid=111"
}

test_a_security_agent_loads_its_policy_second()
{
	begin_recording data -a -f '*task_setnice*'
	attach_bpf bpf_lsm_task_setnice
	nice nice nice true
	assert_bpf_saw 3
	end_recording data
	assert_counts data security_task_setnice=3 bpf_lsm_task_setnice=3
}

has_nothing_patched()
{
	(($(status_of patched_sites) == 0))
}

test_a_task_that_loops_in_the_kernel_holds_up_no_module()
{
	[[ $arch != arm ]] || skip "ftrace's own stop_machine() waits for such a task"
	load_subject
	unload_subject late-comer
	taskset -p 1 $BASHPID
	begin_recording data -a -f subject_leaf
	taskset 2 drive subject loop &
	wait_until is_driving $!
	kill -KILL "${recorder[data]}"
	wait_until has_nothing_patched
	load_subject late-comer
	is_in_state $! R
}

# On 7.3, the fentry site of a function with an fexit program is a jump.
test_bpf_leaves_no_function_on_a_return_hook()
{
	load_xtrace
	attach_bpf
	xtracectl enable "${sys}getsid"
	assert_bpf_saw 0
	assert_eq "$(status_of hooked)" 0 'functions on a return hook'
}
