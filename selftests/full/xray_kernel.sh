# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# A kernel that xtrace-make has built whole (scripts/kernel-xray.config). It is built with
# CONFIG_WERROR, and selftests/trace/xray.sh runs on it too.
#
# timeout: 900
. "$root/selftests/lib/xray.sh"

# The boot has brought it up to date; scripts/fetch would run make again.
kernel_build()
(
	# shellcheck source=scripts/cache.sh
	. "$root/scripts/cache.sh"
	[[ $arch == x86 ]] && echo "$cache/kernel-xray/build" || echo "$cache/kernel-$arch-xray/build"
)

make_every_sled_under_load()
{
	load_xtrace
	xtracectl list --json > "$out/listed.json"
	cp /sys/kernel/tracing/available_filter_functions "$out"
	record -a -m 256M -o "$out/all.data" -f '*' -- bash -c '
		for i in 1 2 3; do cat /proc/self/maps; done > /dev/null &
		tar cf /tmp/etc.tar /etc/default &
		dd if=/dev/zero of=/dev/null bs=1 count=1000 status=none
		wait'
	unload_xtrace
}

host_calls_pair_exactly()
{
	xtracectl report --json -i "$out/all.data" > report.json
	assert_json report.json '.lost_events == 0 and (.functions | length) > 1000 and
		([.functions[].incomplete] | add) * 1000 < ([.functions[].calls] | add)'
	xtracectl replay --json -i "$out/all.data" | grep '"incomplete"' > incomplete.json
	assert_json incomplete.json -s 'all(.incomplete | IN("no-entry", "unfinished", "task-exited"))'
	assert_json report.json '.functions[] | select(.name == "read_zero") | .calls == 1000 and .incomplete == 0'
	assert_exports_agree "$out/all.data" read_zero -f 'vfs_*,read_zero,schedule*'
}

host_nearly_all_that_ftrace_lists_has_sleds()
{
	local ftrace

	ftrace=$(grep -cv -e __ftrace_invalid_address -e ']$' "$out/available_filter_functions")
	assert_between "$(jq '[.[] | select(.module == "vmlinux" and .sleds == "xray")] | length' "$out/listed.json")" \
		$((ftrace * 99 / 100)) "$ftrace"
}

test_ftrace_still_works()
{
	local tracing=/sys/kernel/tracing

	echo read_zero > $tracing/set_ftrace_filter
	echo function_graph > $tracing/current_tracer
	defer sh -c "echo nop > $tracing/current_tracer; echo > $tracing/set_ftrace_filter"
	record -f read_zero -- dd if=/dev/zero of=/dev/null bs=1 count=50 status=none
	assert_eq "$(grep -c 'read_zero()' $tracing/trace)" 50
	xtracectl report --json > report.json
	assert_json report.json '.functions[0].calls == 50'
}

host_objtool_has_nothing_to_say()
{
	local build command

	[[ $arch == x86 ]] || skip 'there is no objtool'
	build=$(kernel_build)
	# The link of vmlinux.o as kbuild made it, which ends with objtool.
	command=$(sed -n 's/^savedcmd_vmlinux.o := //p' "$build/.vmlinux.o.cmd")
	[[ $command == *objtool*--ibt*--rethunk*--noinstr* ]]
	command=${command//xtrace-ld/ld}
	assert_status 0 env -C "$build" sh -c "${command// vmlinux.o/ $PWD/vmlinux.o}"
	assert_eq "$(cat stdout stderr)" ''
}

host_forbidden_text_has_no_sled()
{
	local vmlinux

	vmlinux=$(kernel_build)/vmlinux
	xtracectl list --binary "$vmlinux" --refused --json > refused.json
	assert_json refused.json 'length > 0 and all(.refused | IN("init", "kprobes"))'
	xtracectl list --binary "$vmlinux" --json > file.json
	assert_json file.json 'any(.name == "vfs_read") and all(.sleds == "xray" and .name != "native_write_cr4")'
}

host_no_mitigation_is_lost()
{
	local vmlinux

	[[ $arch == x86 ]] || skip 'there are no thunks'
	vmlinux=$(kernel_build)/vmlinux
	xtracectl list --binary "$vmlinux" --json | jq -r '.[] | "<\(.name)>:"' > with-sleds
	objdump -d -j .text "$vmlinux" | awk '/>:$/ { name = $2 } /\tret|\t(call|jmp) +\*%/ { print name }' > bare
	assert_grep __x86_return_thunk bare
	assert_eq "$(grep -xFf with-sleds bare)" '' 'functions with a bare return or indirect branch'
}
