# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# The clocks, and the CPU features that they need.
. "$root/selftests/lib/trace.sh"

has_feature()
{
	xtracectl check --csv > features
	assert_grep "^$1,$2," features
}

# times_a_sleep CLOCK OPTION...: within 1% of what the kernel's own clock says, at least.
times_a_sleep()
{
	local took

	load_subject
	record --json -f subject_sleep "${@:2}" -- drive subject 'sleep 1 500000' > summary 2> stderr
	took=$(< /proc/subject)
	assert_grep "\"clock\": ?\"$1\"" summary
	assert_counts xtrace.data subject_sleep=1
	assert_between "${cell[subject_sleep.total_ns]}" 495000000 $((took * 101 / 100))
}

test_the_default_follows_the_kernel()
{
	if grep -qwE 'tsc|arch_sys_counter' /sys/devices/system/clocksource/clocksource0/available_clocksource; then
		[[ $machine != unmitigated ]]
		times_a_sleep "$counter"
		assert_no_grep mono stderr
		times_a_sleep "$counter" --clock counter
	else
		times_a_sleep mono
		assert_grep 'mono clock' stderr
		has_feature stable-tsc false
	fi
}

# pdpe1gb, which @intel lacks, is the CPUID bit next to RDTSCP.
test_tscp_needs_rdtscp_and_a_stable_tsc()
{
	if [[ $arch != x86 ]]; then
		assert_status 2 record --clock tscp -f vfs_read -- true
		assert_grep 'takes counter or mono' stderr
	elif [[ $machine == amd ]]; then
		has_feature rdtscp false
		assert_status 1 record --clock tscp -f vfs_read -- true
		assert_grep rdtscp stderr
		assert_nothing_patched
	elif [[ $machine == unmitigated ]]; then
		assert_status 1 record --clock tscp -f vfs_read -- true
		assert_grep 'unstable.*mono' stderr
	else
		[[ $machine != intel ]] || assert_no_grep pdpe1gb /proc/cpuinfo
		times_a_sleep tscp --clock tscp
	fi
}

test_check_names_what_an_arm64_cpu_lacks()
{
	[[ $arch == arm64 ]] || skip 'this is no arm64'
	load_xtrace
	has_feature arch-timer true
	assert_grep '^stable-counter,true' features
	assert_grep "^atomics,$([[ $machine == armv8.0 ]] && echo false || echo true)" features
}

# The clock's own functions are selected too, as far as they can be.
slow_mono()
{
	times_a_sleep mono --clock mono -f 'ktime_get*,read_*,*clocksource*'
}
