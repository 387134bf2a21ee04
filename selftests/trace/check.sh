# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# check, for each way of failing. Lockdown is in lockdown.sh, and the CPU in clocks.sh.

# assert_missing FEATURE REMEDY: in the CSV that check has printed.
assert_missing()
{
	assert_grep "^$1,false,.*$2" stdout
}

# check_after COMMANDS: run in a mount namespace, to hide a part of the kernel.
check_after()
{
	unshare --mount sh -ec "$1; exec xtracectl check --csv"
}

test_all_is_well()
{
	load_xtrace
	assert_status 0 xtracectl check --csv
	assert_no_grep '^(root|ftrace|kprobes|kallsyms|rethook|return|tracepoints|module|device|btf|bpf)[^,]*,false' stdout
	assert_grep '^module-version,true' stdout
}

test_not_root()
{
	assert_status 1 setpriv --reuid 65534 --inh-caps -all xtracectl check --csv
	assert_missing root sudo
}

test_no_ftrace_no_btf_and_no_headers()
{
	grep -E ' (register_kprobe|text_mutex)$' /proc/kallsyms > symbols
	assert_status 1 check_after 'mount --bind symbols /proc/kallsyms
		mount -t tmpfs none /sys/kernel/btf; mount -t tmpfs none /lib/modules'
	assert_missing ftrace CONFIG_FUNCTION_TRACER
	assert_missing btf CONFIG_DEBUG_INFO_BTF
	assert_missing headers "install linux-headers-$kernel"
	assert_missing return-thunks 'return hook'
}

slow_ftrace_switched_off()
{
	unload_xtrace
	defer sysctl -q kernel.ftrace_enabled=1
	if ! sysctl -q kernel.ftrace_enabled=0 2> said; then
		assert_grep 'not supported' said
		skip 'this kernel cannot switch ftrace off'
	fi
	assert_status 1 xtracectl check --csv
	assert_missing ftrace 'sysctl kernel.ftrace_enabled=1'
}

slow_before_insmod()
{
	unload_xtrace
	assert_status 0 xtracectl check --csv
	assert_missing module 'insmod xtrace.ko'
	assert_status 1 xtracectl enable vfs_read
	assert_grep 'not loaded.*insmod' stderr
}

slow_a_module_of_another_release()
{
	local release

	release=$(xtracectl --version | cut -d' ' -f2)
	objcopy --strip-debug "$modules/xtrace.ko" xtrace.ko
	perl -pi -e "s/\Q$release\E\0/${release//[0-9]/9}\0/g" xtrace.ko
	unload_xtrace
	insmod xtrace.ko
	defer rmmod xtrace
	assert_status 1 xtracectl check --csv
	assert_missing module-version "9\.9.*$release.*rmmod"
	assert_status 1 xtracectl enable vfs_read
	assert_grep "9\.9.*$release.*rmmod" stderr
}
