# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# Functions of modules, which come and go.
. "$root/selftests/lib/trace.sh"

test_loaded_before_xtrace_and_named_with_a_dash()
{
	unload_xtrace
	load_subject late-comer
	defer unload_subject late-comer
	record -f late-comer:late_step -- drive late_comer 'step 12'
	assert_counts xtrace.data late_step=12
	assert_eq "${cell[late_step.module]}" late_comer
}

test_enabled_before_it_loads_and_each_time_that_it_does()
{
	load_xtrace
	defer unload_subject late-comer
	assert_status 0 xtracectl enable --wait 'late_comer:*'
	assert_grep 'not loaded' stderr
	begin_recording "$out/late.data" -a
	load_subject late-comer
	act late_comer 'step 100'
	unload_subject late-comer
	load_subject late-comer
	act late_comer 'step 20'
	end_recording "$out/late.data"
	unload_subject late-comer
	assert_nothing_patched
}

host_the_init_function_is_traced_under_its_own_name()
{
	xtracectl report --json -i "$out/late.data" > report.json
	assert_json report.json 'def calls(name): [.functions[] | select(.name == name).calls] | add;
		calls("late_init") == 2 and calls("late_step") == 134 and all(.functions[]; .incomplete == 0)'
}

test_its_own_addresses_reused_by_another_module()
{
	load_subject late-comer
	unload_subject
	begin_recording data -a --wait -f 'late_comer:late_step,subject:subject_other'
	act late_comer 'step 9'
	unload_subject late-comer
	load_subject
	act subject 'other 4' 'leaf 5'
	end_recording data
	assert_counts data late_step=9 subject_other=4 subject_leaf=0
}

test_debians_own_unloaded_during_a_recording()
{
	modinfo -n dm-mod || skip "this kernel has no modules of its own"
	defer modprobe -r dummy dm-mod
	modprobe dm-mod
	load_xtrace
	xtracectl list --csv 'dm-mod:*' > dash
	xtracectl list --csv 'dm_mod:*' > underscore
	cmp dash underscore
	assert_grep '^dm_submit_bio,dm_mod,' dash

	begin_recording data -a -f 'dm-mod:*,dummy:*'
	: < /dev/mapper/control
	rmmod dm-mod
	modprobe dummy numdummies=2
	end_recording data
	assert_counts data dm_open=1 dm_release=1 dummy_init_module=1 dummy_setup=2
	assert_eq "${cell[dm_open.module]} ${cell[dummy_setup.module]}" 'dm_mod dummy'
	assert_nothing_patched
}
