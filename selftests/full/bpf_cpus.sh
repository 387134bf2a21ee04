# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# The BPF engine with 64 possible CPUs, of which two are online, and 512 MB.
#
# engines: bpf
. "$root/selftests/lib/trace.sh"

test_buffers_and_a_short_link_fit()
{
	assert_eq "$(< /sys/devices/system/cpu/possible)" 0-63
	record -f "${sys}get*,${sys}set*" -- work getppid 2000
	assert_counts xtrace.data "${sys}getppid=2000"
}

test_a_link_that_would_not_fit_is_refused()
{
	assert_status 1 record -f '*' -- touch ran
	assert_grep '64 possible CPUs.*free memory; select fewer' stderr
	[[ ! -e ran ]]
	assert_nothing_patched
}
