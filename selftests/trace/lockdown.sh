# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# Kernels that boot locked down, as under Secure Boot.
. "$root/selftests/lib/trace.sh"

test_the_module_is_refused_and_check_says_why()
{
	assert_status 1 insmod "$modules/xtrace.ko"
	xtracectl check > said || true
	assert_grep 'lockdown.*sign' said
	assert_status 1 xtracectl enable vfs_read
	assert_grep lockdown stderr
	assert_grep sign stderr
}

test_bpf_serves_until_confidentiality()
{
	if [[ $machine == integrity ]]; then
		assert_status 0 xtracectl record -f "${sys}getppid" -- work getppid 5000
		assert_grep BPF stderr
		assert_counts xtrace.data "${sys}getppid=5000"
		echo confidentiality > /sys/kernel/security/lockdown
	fi
	assert_status 1 xtracectl record -f "${sys}getppid" -- touch ran
	assert_grep lockdown stderr
	[[ ! -e ran ]]
	assert_status 1 xtracectl check
}
