# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# --args: values named and typed from the BTF of the kernel and of selftests/kmod/values.c, or from
# the module's DWARF.
. "$root/selftests/lib/trace.sh"

debug_information=()
[[ $arch != arm ]] || debug_information=("--source=$modules/subjects/values.ko")
# The upper half of a negative pointer.
ones=ffffffff
[[ $arch != arm ]] || ones=''

# pick RECORDING NAME: its calls, in call.json as [{"args": {NAME: VALUE}, "result", "call"}].
pick()
{
	xtracectl replay --json -i "$out/values-$1.data" -f "$2" |
		jq -s 'map({args: (.args // [] | map({(.name): .value}) | add), result, call: .})' > call.json
}

# assert_call RECORDING NAME ARGUMENTS RESULT
assert_call()
{
	pick "$1" "$2"
	assert_json call.json "length == 1 and .[0].args == $3 and .[0].result == $4"
}

test_record()
{
	load_subject values
	assert_status 0 record -o "$out/values-all.data" --args -f 'values:values_*,do_sys_openat2,s_next' \
		"${debug_information[@]}" -- sh -c 'echo all > /proc/values; read -r _ < /proc/kallsyms; read -r _ < /no/such/file; true'
	assert_grep 'functions will show raw registers' stderr
}

check_scalars()
{
	assert_call "$1" values_integers \
		'{tiny: -5, small: 65535, negative: -70000, big: 4000000000, wide: -1099511627776, flag: true}' -5
	assert_json call.json '.[0].call.args | map(.type) == ["s8", "u16", "int", "u32", "s64", "bool"]'
	assert_call "$1" values_enums '{mood: -3, of_core: 2}' 7
	assert_json call.json '.[0].call | [.args[].symbol, .result_symbol] ==
		["VALUES_SAD", "PIDTYPE_PGID", "VALUES_GLAD"]'
}

host_scalars()
{
	check_scalars all
}

host_pointers_and_errnos()
{
	assert_call all values_pointer "{head: \"0x${ones}ffffedcc\"}" "\"0x${ones}fffffff4\""
	assert_json call.json '.[0].call | .args[0].type == "struct list_head *" and .result_symbol == "ENOMEM"'
	assert_call all values_errno null -22
	assert_json call.json '.[0].call.result_symbol == "EINVAL"'
}

host_strings_of_the_kernel_and_of_users()
{
	pick all values_names
	assert_json call.json '.[0] | .result == "result" and (.args | .name == "a \"name\"\n" and
		.absent_name == "0x0" and .wild_name == null and (.endless_name | test("^x{255,256}$")))'
	[[ $arch != arm ]] || return 0 # the kernel's own functions have no types there
	pick all do_sys_openat2
	assert_json call.json 'any(.args.filename == "/no/such/file" and .args.dfd == -100 and .result == -2)'
}

host_only_a_name_is_read_and_not_beyond_its_length()
{
	pick all values_private
	assert_json call.json '.[0] | .args.name == "dir" and ([.args.secret, .result] | all(test("^0x[bf]")))'
	unpack "$out/values-all.data" > parts
	assert_no_grep 'hunter2|dir/rest' parts
}

# On ARM, nothing at the return tells where a result in memory is.
check_structs()
{
	local small='{first: 101, second: -201}' large='{a: 4, b: 3, c: 2}'

	[[ $arch == x86 ]] || large=null
	[[ $arch != arm ]] || small=null
	assert_call "$1" values_small \
		'{bits: {low: 5, negative: -2, array: [10, -20]}, pair: {first: 100, second: -200}}' "$small"
	if [[ $arch == arm64 ]]; then
		pick "$1" values_large
		assert_json call.json '.[0] | .args.after == 5 and .result == null and
			.call.args[1].type == "struct values_large *"'
	else
		assert_call "$1" values_large '{before: 1, large: {a: 2, b: 3, c: 4}, after: 5}' "$large"
	fi
	assert_call "$1" values_stack \
		'{a: 1, b: 2, c: 3, d: 4, e: 5, pair: {first: 6, second: 7}, f: 8, g: 9, h: 10}' 10
}

host_structs_by_value_and_the_stack()
{
	check_structs all
}

host_a_clone_and_a_shared_name_get_raw_registers()
{
	pick all values_cloned
	assert_json call.json '.[0].call | (.name | test("\\.(constprop|isra)\\.")) and
		.args[0].value == 42 and all(.args[]; .type == null) and .result == 126'
	pick all s_next
	assert_json call.json 'length > 0 and all(.[].call.args[]; .type == null)'
}

# "With BTF gone" is a mount over it.
test_without_btf()
{
	load_xtrace
	load_subject values
	assert_status 0 unshare --mount sh -c "[ ! -d /sys/kernel/btf ] || mount -t tmpfs none /sys/kernel/btf
		xtracectl record -o $out/values-raw.data --args=2 -f values_stack -- drive values all &&
		xtracectl record -o $out/values-dwarf.data --args -f 'values:values_*' \
			--source=$modules/subjects/values.ko -- drive values all"
	assert_grep 'this kernel has no BTF' stderr
}

host_without_btf_debug_information_gives_the_types()
{
	check_scalars dwarf
	check_structs dwarf
	pick dwarf values_names
	assert_json call.json '.[0] | .result == "result" and .call.args[0].type == "const char *"'
	pick dwarf values_cloned
	assert_json call.json 'all(.[0].call.args[]; .type == null)'
}

host_without_btf_there_are_registers()
{
	pick raw values_stack
	assert_json call.json '.[0].call | (.args | map([.type, .value])) == [[null, 1], [null, 2]] and .result == 10'
}

make_a_module_that_loads_later_and_only_the_first_arguments()
{
	unload_subject values
	record -o "$out/values-later.data" --args=2 --wait -f values:values_integers \
		"${debug_information[@]}" -- sh -c "insmod $modules/subjects/values.ko && echo all > /proc/values"
}

host_a_later_module_is_typed_too()
{
	assert_call later values_integers '{tiny: -5, small: 65535}' -5
}

slow_a_list_asks_for_one_functions_first_argument()
{
	load_subject values
	printf 'fun:values_enums=arg1\nfun:values_integers\n' > list
	record --list list "${debug_information[@]}" -- drive values all
	xtracectl replay > calls
	assert_grep 'values_enums\(mood=VALUES_SAD\)' calls
	assert_no_grep tiny calls
}

slow_bpf_is_right_or_says_not_captured()
{
	needs_bpf
	load_subject values
	xtracectl record --engine bpf --args -f 'values:values_*' -- drive values all
	xtracectl replay > calls
	assert_grep 'values_integers\(tiny=-5, small=65535, negative=-70000, big=[0-9a-fx]+, wide=-1099511627776, flag=true\)' calls
	assert_grep 'values_errno.*-EINVAL' calls
	assert_grep 'values_names\(name="a \\"name\\"\\n", absent_name=NULL' calls
}

slow_what_clang_built_is_typed_only_with_its_debug_information()
{
	local module=$modules/xray/xsubject.ko

	[[ -d /sys/module/xsubject ]] || insmod "$module"
	[[ -e /sys/kernel/btf/xsubject ]] || skip "these headers give modules no BTF"
	record --args=1 -f xsubject_leaf -- drive xsubject leaf
	xtracectl replay > calls
	assert_grep xsubject_leaf calls
	assert_no_grep 'value=' calls
	record --args=1 --source="$module" -f xsubject_leaf -- drive xsubject leaf
	xtracectl replay > calls
	assert_grep 'xsubject_leaf\(value=0\)' calls
}
