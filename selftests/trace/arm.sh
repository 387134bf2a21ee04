# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# What is particular to 32-bit ARM: literals in the text, the unwinder, small boards, and 32 bits.
. "$root/selftests/lib/trace.sh"

test_literals_stay_and_conditional_returns_are_patched()
{
	load_subject pools
	begin_recording data -a -f 'pools:*'
	assert_eq "$(status_of hooked)" 0 'functions on a return hook'
	act pools 'all 9'
	end_recording data
	assert_counts data pools_ahead=9 pools_behind=9 pools_pair=9 pools_conditional=9
}

test_every_way_out_is_patched()
{
	load_xtrace
	load_subject exits
	xtracectl enable exits_{plain,direct,indirect,conditional,short,cold,labelled}
	assert_eq "$(status_of hooked)" 0 'functions on a return hook'
}

test_the_stack_unwinds_from_each_path()
{
	load_xtrace
	load_subject
	load_subject nmi period_us=2000
	defer unload_subject nmi
	interrupt_calls
	interrupt_calls --args
}

# Both are more than 2^32: of nanoseconds, and on the Cortex-A9 of its sched_clock's too.
test_a_call_and_a_pause_of_five_seconds()
{
	load_subject
	record -f subject_sleep,subject_leaf -- sh -c 'drive subject leaf "sleep 1 5000000" leaf'
	assert_counts xtrace.data subject_sleep=1 subject_leaf=2
	assert_between "${cell[subject_sleep.total_ns]}" 4990000000 9000000000
}

test_the_clock_is_the_counter_or_a_note_says_why_not()
{
	load_subject
	assert_status 0 record -f subject_leaf -- drive subject leaf
	xtracectl report --json > report.json
	assert_grep '"arch": "arm"' report.json
	if [[ $machine != a9 ]]; then
		assert_grep '"clock": "counter"' report.json
		return
	fi
	assert_grep 'architected' stderr
	assert_grep '"clock": "mono"' report.json
	assert_status 1 record --clock counter -f subject_leaf -- true
	assert_grep 'arch-timer' stderr
	xtracectl check > rows
	assert_grep 'arch-timer +(no|missing)' rows
}

test_check_says_why_there_is_no_bpf_engine()
{
	load_xtrace
	assert_status 0 xtracectl check
	assert_grep '32-bit ARM has neither BPF trampolines nor fprobe' stdout
	assert_status 1 xtracectl record --engine bpf -f vfs_read -- true
	assert_grep 'the BPF engine cannot work here: 32-bit ARM' stderr
}

test_the_default_buffers_fit_with_every_function_on()
{
	load_xtrace
	assert_status 0 record -f '*' -- work getppid 5000
	assert_no_grep lost stderr
	assert_counts xtrace.data sys_getppid=5000
}

test_text_that_runs_without_the_mmu_or_takes_a_fault_is_refused()
{
	local name

	load_xtrace
	for name in do_DataAbort do_PrefetchAbort user_exit_callable secondary_start_kernel; do
		assert_status 1 xtracectl enable $name
	done
}
