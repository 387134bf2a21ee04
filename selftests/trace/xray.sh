# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# A module built by xtrace-make (selftests/xray/module), traced through its XRay sleds.
. "$root/selftests/lib/xray.sh"

load_xsubject()
{
	[[ -d /sys/module/xsubject ]] || insmod "$modules/xray/xsubject.ko"
}

# assert_calls RECORDING JSON: exactly these functions have exactly these calls, all complete.
assert_calls()
{
	xtracectl report --json -i "$1" > report.json
	assert_json report.json "all(.functions[]; .incomplete == 0) and
		([.functions[] | select(.calls > 0) | {(.name): .calls}] | add) == $2"
}

make_loaded_before_xtrace()
{
	unload_xtrace
	load_xsubject
	record -o "$out/xray-tree.data" -f 'xsubject:*' -- drive xsubject 'tree 100' 'untraced 5'
	xtracectl list --json 'xsubject:*' > "$out/xray-list.json"
	xtracectl list --json --refused 'xsubject:*' > "$out/xray-refused.json"
}

# These functions have fentry sites too, so this also shows that each call is logged once.
host_each_call_is_recorded_once()
{
	assert_calls "$out/xray-tree.data" '{xsubject_outer: 100, xsubject_middle: 200, xsubject_leaf: 600}'
}

host_the_file_and_the_kernel_list_the_same()
{
	local columns='[.[] | select(.name | test("^xsubject_|^xtrace_")) | [.name, .sleds, .logs_argument]] | sort'

	xtracectl list --json --binary "$modules/xray/xsubject.ko" > file.json
	assert_eq "$(jq -c "$columns" "$out/xray-list.json")" "$(jq -c "$columns" file.json)"
	assert_json "$out/xray-list.json" 'length > 10 and all(.sleds == "xray")'
}

host_a_sled_in_forbidden_text_is_refused()
{
	local list

	xtracectl list --json --refused --binary "$modules/xray/xsubject.ko" > file.json
	for list in "$out/xray-refused.json" file.json; do
		assert_json "$list" '(map({(.name): .refused}) | add) |
			.xsubject_in_noinstr == "noinstr" and .xsubject_in_kprobes == "kprobes"'
	done
}

test_what_is_refused_cannot_be_enabled()
{
	load_xtrace
	load_xsubject
	assert_status 1 xtracectl enable xsubject_in_noinstr
	assert_grep 'noinstr[^_]*$' stderr
	assert_status 1 xtracectl enable xsubject_no_profile
}

make_loaded_after_xtrace_and_during_the_recording()
{
	unload_subject xsubject
	record -o "$out/xray-late.data" --wait -f 'xsubject:*' -- \
		sh -c "insmod $modules/xray/xsubject.ko && drive xsubject 'tree 3' && rmmod xsubject"
}

# Clang keeps no other name for the init function, and __exit implies notrace.
host_a_late_module_is_traced_from_its_init()
{
	assert_calls "$out/xray-late.data" \
		'{init_module: 1, xsubject_outer: 3, xsubject_middle: 6, xsubject_leaf: 18}'
}

make_ways_out()
{
	local actions=('jump 2 0' 'jump 3 2000' 'indirect 3 2000' 'jump_out 3 2' 'call_out 3 2')

	load_xsubject
	record -o "$out/xray-with-callees.data" -f 'xsubject:*,msleep' -- drive xsubject "${actions[@]}"
	record -o "$out/xray-alone.data" -f 'xsubject_jump*' -- drive xsubject "${actions[@]}"
}

host_a_tail_call_lasts_until_its_callee_returns()
{
	local recording

	assert_calls "$out/xray-alone.data" '{xsubject_jump: 5, xsubject_jump_indirect: 3, xsubject_jump_out: 3}'
	for recording in alone with-callees; do
		xtracectl report --json -i "$out/xray-$recording.data" -f 'xsubject_jump*' > report.json
		assert_json report.json '.functions | length == 3 and all(.total_ns >= 3 * 1980000)'
	done
}

host_stock_functions_are_in_the_same_tree()
{
	xtracectl export --to folded -i "$out/xray-with-callees.data" | sed -E 's/ \[xsubject\]//g' > stacks
	assert_grep 'xsubject_jump;xsubject_busy ' stacks
	assert_grep 'xsubject_jump_indirect;xsubject_busy ' stacks
	assert_grep 'xsubject_jump_out;msleep[ ;]' stacks
	assert_grep 'xsubject_call_out;msleep[ ;]' stacks
}

make_arguments_and_events()
{
	load_xsubject
	record -o "$out/xray-values.data" -f 'xsubject:*' -- drive xsubject 'argument 1 18364758544493064720' 'events 2'
}

host_a_log_args_sled_needs_no_option()
{
	local value=0xfedcba9876543210

	[[ $arch != arm ]] || value=0x76543210
	xtracectl replay --json -i "$out/xray-values.data" > calls
	assert_grep "\"xsubject_argument\".*\"value\": ?$(printf %u "$value")," calls
	assert_grep "\"xsubject_listed\".*\"value\": ?$(printf %u $((value + 1)))," calls
}

host_events_appear_in_replay()
{
	xtracectl replay -i "$out/xray-values.data" > calls
	assert_eq "$(grep -oE '"(ours|the builtin)"' calls | xargs)" 'ours the builtin ours the builtin'
}

test_ftrace_works_beside_the_sleds()
{
	local tracing=/sys/kernel/tracing/instances/xray

	load_xsubject
	mkdir $tracing
	defer rmdir $tracing
	echo 'xsubject_leaf:mod:xsubject' > $tracing/set_ftrace_filter
	echo function > $tracing/current_tracer
	record -f xsubject_leaf -- drive xsubject 'leaf 20'
	assert_eq "$(grep -c 'xsubject_leaf <-' $tracing/trace)" 20
	assert_calls xtrace.data '{xsubject_leaf: 20}'
}

test_an_unknown_version_or_kind_is_refused_by_name()
{
	local list

	load_xtrace
	unload_subject xsubject
	insmod "$modules/xray/spoiled.ko"
	defer rmmod xsubject
	xtracectl list --json --refused 'xsubject:*' > kernel.json
	xtracectl list --json --refused --binary "$modules/xray/spoiled.ko" > file.json
	for list in kernel.json file.json; do
		assert_json $list '(map({(.name): .refused}) | add) |
			.xsubject_middle == "xray-version-7" and .xsubject_outer == "xray-kind-9"'
	done
	record -f 'xsubject:*' -- drive xsubject 'tree 2'
	assert_calls xtrace.data '{xsubject_leaf: 12}'
}

# Stock functions on all CPUs, with idle tasks, calls open at both ends, and losses.
make_recording_for_export()
{
	# shellcheck disable=SC2016 # for the inner shell, whose parent is the recorder
	record -a -m 64K -o "$out/xray-stock.data" -f "vfs_*,schedule*,tick_nohz_idle_*,${sys}*" -- \
		sh -c 'kill -STOP $PPID; dd if=/dev/zero of=/dev/null bs=1 count=5000; kill -CONT $PPID; sleep 0.2'
}

host_llvm_xray_agrees_with_a_real_recording()
{
	assert_exports_agree "$out/xray-stock.data" vfs_read
	assert_json report.json '.lost_events > 0 and any(.functions[]; .incomplete > 0)'
	assert_exports_agree "$out/xray-with-callees.data" xsubject_jump
}
