# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# What is particular to the BPF engine; conformance.sh has what it shares with the module.
#
# engines: bpf
. "$root/selftests/lib/trace.sh"

shares_trampolines()
{
	grep -qw bpf_tracing_multi_link_release /sys/kernel/btf/vmlinux
}

# links_of RECORDING TYPE-REGEX: how many its recorder has.
links_of()
{
	cat "/proc/${recorder[$1]}"/fdinfo/* | grep -cE "^link_type:.$2\$" || true
}

nothing_is_hooked()
{
	! grep -q . $tracefs/enabled_functions
}

# is_hooking COUNT: at least so many functions.
is_hooking()
{
	(($(grep -c '^[^[:space:]]' $tracefs/enabled_functions) >= $1))
}

# is_refused REGEX VERB OPTION...: with the way to get the module, and before the command runs.
is_refused()
{
	assert_status 1 xtracectl "$2" --engine bpf "${@:3}" -- touch ran
	assert_grep "$1.*modprobe xtrace" stderr
	[[ ! -e ran && ! -e xtrace.data ]]
}

test_without_the_module_top_uses_it_and_says_so()
{
	unload_xtrace
	load_subject
	xtracectl top --json -d 200ms -f subject_leaf,subject_sleep -- \
		drive subject 'leaf 300' 'sleep 1 500000' 'leaf 45' > "$out/bpf-top.json" 2> said
	assert_grep 'using the slower BPF engine.*modprobe xtrace' said
	assert_nothing_patched
}

host_the_intervals_of_top_add_up_to_every_call()
{
	assert_json "$out/bpf-top.json" -s 'length > 1 and all(.[]; .lost_events == 0) and
		([.[].functions[] | select(.name == "subject_leaf") | .calls] | add) == 345'
}

test_nothing_is_attached_while_ftrace_is_switched_off()
{
	load_subject
	unload_xtrace
	defer sysctl -q kernel.ftrace_enabled=1
	sysctl -q kernel.ftrace_enabled=0 || skip 'this kernel cannot switch ftrace off'
	assert_status 1 record -f subject_leaf -- true
	assert_grep 'kernel.ftrace_enabled' stderr
	sysctl -q kernel.ftrace_enabled=1
	record -f subject_leaf -- drive subject 'leaf 5'
	assert_counts xtrace.data subject_leaf=5
}

test_a_trigger_is_refused()
{
	is_refused '--trigger needs xtrace.ko' record -f vfs_read --trigger 'vfs_read>1ms'
}

slow_all_that_needs_the_module_is_refused()
{
	unload_xtrace
	is_refused '--max-overhead needs xtrace.ko' top -b -f vfs_read --max-overhead 1
	is_refused "--clock $counter needs xtrace.ko" record -f vfs_read --clock counter
	is_refused 'at most 256' record -f vfs_read -m 1G
	assert_status 1 xtracectl start --engine bpf -f vfs_read
	assert_grep 'BPF cannot.*modprobe xtrace' stderr
	unload_subject late-comer
	assert_status 1 xtracectl record -f 'late_comer:*' -- true
	assert_grep 'late_comer is not loaded' stderr
	assert_nothing_patched
}

test_what_cannot_be_hooked_is_skipped_and_listed()
{
	local -A sleeper=([x86]=acpi_enter_sleep_state [arm64]=psci_system_suspend)
	local patterns=migrate_disable,${sleeper[$arch]},ct_nmi_enter,s_next

	load_subject
	record -f 'subject_leaf,bpf_ktime_get_[nt]*s' -- \
		drive subject 'leaf 9' 2> said
	assert_grep 'skipped 1 function.*1 tracer.*list --refused' said
	assert_counts xtrace.data subject_leaf=9
	xtracectl list --engine bpf --refused --csv "$patterns" > refused
	assert_grep '^migrate_disable,.*tracer' refused
	assert_grep "^${sleeper[$arch]},.*stack" refused
	assert_grep '^ct_nmi_enter,.*noinstr' refused
	if has_multi_attach; then
		assert_no_grep '^s_next,.*same-name' refused
	else
		assert_grep '^s_next,.*same-name' refused
	fi
}

slow_a_function_that_the_module_holds()
{
	load_xtrace
	load_subject
	xtracectl enable subject_leaf
	record -f subject_leaf -- drive subject 'leaf 9'
	assert_counts xtrace.data subject_leaf=9
}

# With no BTF the function gets a link of its own, whose pool would have four hooks.
slow_many_tasks_sleep_in_a_lone_function_without_a_trampoline()
{
	local i sleepers=()

	has_multi_attach || skip "this kernel has no multi-attach links"
	unload_subject
	objcopy --remove-section .BTF "$modules/subjects/subject.ko" subject.ko
	insmod subject.ko
	defer wait_until unload_subject
	begin_recording data -a -f subject_wait
	assert_eq "$(links_of data 'kr?e?t?probe_multi')" 2
	for i in {1..12}; do
		act subject wait &
		wait_until is_inside $! subject_wait
		sleepers[i]=$!
	done
	act subject 'wake 12'
	wait "${sleepers[@]}"
	end_recording data
	assert_counts data subject_wait=12
}

# race FILE SELECTION: the kernel skips the hooks of a timer's calls that land inside the task's.
race()
{
	load_subject reentry
	echo 0 > /sys/module/reentry/parameters/calls
	record -m 64M -o "$out/$1.data" -f "$2" -- drive reentry 'race 1 200' 2> said
	assert_grep 'lost [0-9,]+ events.*: the kernel skips' said
	assert_no_grep 'raise -m' said
	cat /sys/module/reentry/parameters/calls > "$out/$1.calls"
}

test_an_interrupt_inside_a_hook()
{
	race bpf-race reentry_leaf
	! has_multi_attach || race bpf-race-multi "reentry_leaf,$crowd"
}

host_each_event_that_the_kernel_skips_is_counted_as_lost()
{
	local calls

	for calls in "$out"/bpf-race*.calls; do
		xtracectl report --json -i "${calls%.calls}.data" > report.json 2> said
		assert_grep 'skips a BPF hook' said
		assert_no_grep ' -m' said
		assert_json report.json --argjson made "$(< "$calls")" '.lost_events as $lost |
			.functions[] | select(.name == "reentry_leaf") |
			$lost > 0 and $lost <= 400 and 2 * .calls + .incomplete + $lost == 2 * $made'
	done
}

test_many_functions_share_one_link()
{
	has_multi_attach || skip "this kernel has no multi-attach links"
	load_subject
	load_subject exits
	begin_recording "$out/bpf-multi.data" -a --args --under subject_middle -f "subject_leaf,$crowd"
	is_hooking 40
	if shares_trampolines; then
		assert_eq "$(links_of "$out/bpf-multi.data" tracing_multi)" 4 'links, for the core and a module'
		assert_eq "$(links_of "$out/bpf-multi.data" 'kr?e?t?probe_multi')" 2 'links, for --under'
	else
		assert_eq "$(links_of "$out/bpf-multi.data" 'kr?e?t?probe_multi')" 2
		assert_no_grep 'direct-->' $tracefs/enabled_functions
	fi
	act subject 'leaf 11' 'tree 2'
	end_recording "$out/bpf-multi.data"
	assert_nothing_patched
	xtracectl replay --csv -i "$out/bpf-multi.data" -f subject_leaf > calls
	assert_eq "$(grep -c subject_leaf calls)" 12
	assert_counts "$out/bpf-multi.data" subject_middle=4 subject_leaf=12
}

# No trampoline can take a function that never returns.
test_one_function_that_the_kernel_refuses_costs_the_others_nothing()
{
	has_multi_attach || skip "this kernel has no multi-attach links"
	record -f "${sys}getppid,do_group_exit,$crowd" -- work getppid 100
	assert_counts xtrace.data "${sys}getppid=100" do_group_exit=0+1
}

# Without multi-attach links, it is interrupted at about the fortieth of them.
test_ctrl_c_with_thousands_of_functions()
{
	local pid

	env --default-signal=INT xtracectl record --engine bpf -a -f 'tcp_*,ip*,acpi_*,pci*' 2> said &
	pid=$!
	wait_until is_hooking 40
	kill -INT $pid
	if has_multi_attach; then
		wait $pid || assert_grep 'interrupted before' said
	else
		assert_status 1 wait $pid
		assert_grep 'interrupted before' said
		assert_grep 'process [0-9]+ is removing the last' said
		[[ ! -e xtrace.data ]]
		wait_until nothing_is_hooked
	fi
	assert_nothing_patched
}

slow_a_terminal_shows_progress()
{
	TERM=xterm script -qec "xtracectl record --engine bpf -f '${sys}setr*' -- true" said
	assert_grep 'attaching: [0-9]+ of [0-9]+ functions' said
	assert_grep 'detaching: [0-9]+ of [0-9]+' said
}

slow_a_killed_recorder_leaves_nothing()
{
	load_subject
	begin_recording data -a -f 'subject:*'
	kill -KILL "${recorder[data]}"
	wait "${recorder[data]}" || true
	assert_nothing_patched
	wait_until unload_subject
}

slow_locks_rcu_and_idle_under_load_and_nmis()
{
	local patterns='*spin_lock*,*rcu_read_*,preempt_*,*idle*'

	has_multi_attach || patterns='_raw_spin_lock*,*rcu_read_*,preempt_*,*_idle_*_tick'
	load_subject nmi
	defer unload_subject nmi
	act nmi start
	work load forever &
	record -a -f "$patterns,nmi_leaf" -- work load 20
	tidy_jobs
	act nmi stop
	assert_nothing_patched
	tally xtrace.data
	((${cell[_raw_spin_lock.calls]} > 100))
}

# With no more load than this: an emulated CPU then has little time left between its ticks.
slow_every_function()
{
	has_multi_attach || skip "this kernel would take an hour to detach"
	record -f '*' -- work getppid 50
	assert_nothing_patched
	xtracectl report --csv -f "${sys}getppid" > calls
	assert_grep 'sys_getppid,vmlinux,50,0,' calls
}
