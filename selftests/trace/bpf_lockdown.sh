# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# The BPF engine under lockdown. It runs before lockdown.sh, which raises that for good.
#
# engines: bpf
. "$root/selftests/lib/trace.sh"

# The crowd takes the selection to a multi-attach link, where the kernel has those.
test_integrity_allows_arguments_and_strings()
{
	local more=''

	[[ $machine == integrity ]] || skip "not in integrity lockdown"
	! has_multi_attach || more=,$crowd
	assert_status 1 xtracectl record --args -f "do_sys_openat2$more" -- cat /no/such/file
	assert_grep 'BPF engine.*lockdown.*signing' stderr
	xtracectl replay > calls
	assert_grep 'do_sys_openat2.*"/no/such/file".*ENOENT' calls
}

test_confidentiality_is_named()
{
	local verb

	[[ $machine == confidentiality ]] || skip "not in confidentiality lockdown"
	for verb in record top; do
		assert_status 1 xtracectl $verb --engine bpf -f vfs_read -- touch ran
		assert_grep 'lockdown=confidentiality.*lockdown=integrity.*signing' stderr
	done
	[[ ! -e ran && ! -e xtrace.data ]]
}
