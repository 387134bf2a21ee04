# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# check, for each way of failing. Lockdown is in lockdown.sh, and the CPU in clocks.sh.
. "$root/selftests/lib/trace.sh"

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
	assert_no_grep '^(root|ftrace,|kprobes|kallsyms|rethook|kretprobes|unwind|return|tracepoints|module|device)[^,]*,?false' stdout
	[[ $arch == arm ]] || assert_no_grep '^(ftrace|btf|bpf)[^,]*,false' stdout
	assert_grep '^module-version,true' stdout
}

make_a_check_as_nobody()
{
	assert_status 1 setpriv --reuid 65534 --inh-caps -all xtracectl check --json
	cp stdout "$out/check.json"
}

host_there_is_a_remedy_for_just_what_is_missing()
{
	assert_json "$out/check.json" '.ok == false and all(.features[]; .present == (.remedy == null))'
	assert_json "$out/check.json" '["root", "ftrace", "btf", "headers", "module"] - [.features[].name] == []'
}

test_not_root()
{
	assert_status 1 setpriv --reuid 65534 --inh-caps -all xtracectl check --csv
	assert_missing root sudo
}

test_no_ftrace_no_btf_and_no_headers()
{
	grep -E ' (register_kprobe|text_mutex)$' /proc/kallsyms > symbols
	unload_xtrace
	assert_status 1 check_after 'mount --bind symbols /proc/kallsyms
		[ ! -d /sys/kernel/btf ] || mount -t tmpfs none /sys/kernel/btf; mount -t tmpfs none /lib/modules'
	assert_missing ftrace CONFIG_FUNCTION_TRACER
	assert_missing btf CONFIG_DEBUG_INFO_BTF
	assert_missing headers "install linux-headers-$kernel"
	[[ $arch != x86 ]] || assert_missing return-thunks 'return hook'
	[[ $arch == x86 ]] || assert_missing kretprobes CONFIG_KRETPROBES
}

# agrees STATUS COMMAND...: check and record both end so, when that command runs them.
agrees()
{
	assert_status "$1" "${@:2}" xtracectl check
	assert_status "$1" "${@:2}" xtracectl record -f "${sys}getppid" -- true
}

slow_it_agrees_with_record_in_containers()
{
	# shellcheck disable=SC2016 # for that shell
	local hide=(unshare --mount sh -c 'mount -t tmpfs none "$0" && exec "$@"')

	load_xtrace
	agrees 0 unshare --pid --fork --mount-proc
	agrees 1 unshare --user --map-root-user
	agrees 0 unshare --net
	agrees 1 "${hide[@]}" /dev
	unload_xtrace
	agrees 0 unshare --net
	agrees 1 "${hide[@]}" /sys/kernel/tracing
	agrees 1 setpriv --bounding-set -sys_admin
}

test_btf_that_cannot_be_parsed_is_not_called_missing()
{
	needs_bpf
	head -c 1000 /sys/kernel/btf/vmlinux > short
	assert_status 1 unshare --mount sh -ec 'mount --bind short /sys/kernel/btf/vmlinux
		mount -t tmpfs none /lib/modules
		exec xtracectl record --engine bpf -f vfs_read -- true'
	assert_grep 'libbpf .* cannot read' stderr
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

# Unloading waits for the task that loops.
test_a_module_on_its_way_out_is_said_to_be()
{
	local looper

	load_xtrace
	load_subject
	taskset -p 1 $BASHPID
	taskset 2 drive subject loop &
	looper=$!
	wait_until is_driving $looper
	rmmod xtrace &
	wait_until grep -q going /sys/module/xtrace/initstate
	assert_status 1 xtracectl status
	assert_grep 'being unloaded' stderr
	kill -KILL $looper
	wait $!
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
