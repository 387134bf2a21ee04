# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# What a traced call runs, instruction by instruction (selftests/kmod/walk.c).
. "$root/selftests/lib/trace.sh"

test_the_guest_has_the_mitigations_that_it_is_here_for()
{
	local expected

	grep -r . /sys/devices/system/cpu/vulnerabilities > state
	case $machine in
	amd) expected=('retbleed:.*untrained return thunk' 'spec_rstack_overflow:.*[Ss]afe RET' Retpolines) ;;
	zen3) expected=('spec_rstack_overflow:.*[Ss]afe RET') ;;
	intel) expected=('retbleed:.*Stuffing' Retpolines) ;;
	its) expected=('indirect_target_selection:.*Aligned') ;;
	lfence) expected=('spectre_v2:.*LFENCE') ;;
	unmitigated) expected=('spectre_v1:Vulnerable') ;;
	*) expected=('spectre_v1:Mitigation') ;;
	esac
	# To 7.3, this Zen 1 without SMT needs no safe RET. @zen3 has it there.
	[[ $machine$kernel != amd7.* ]] || unset 'expected[1]'
	for expected in "${expected[@]}"; do
		assert_grep "$expected" state
	done
}

walked()
{
	assert_between "$(< "/sys/module/walk/parameters/$1")" "$2" "${3:-$2}" "$1"
}

# check_walk UNCOUNTED-CALLS
# Untraced, the same checks show that they ask no more of xtrace than the kernel does of itself.
check_walk()
{
	dmesg -C
	act walk step
	dmesg
	walked broken 0
	case $machine in
	amd | zen3 | intel) walked returns 0; walked indirect 0 ;;
	lfence) walked returns 0 ;;
	its) walked low 0 ;;
	unmitigated) walked returns 3 1000; walked indirect 1 1000 ;;
	esac
	# A hook returns once more than it is called, as a kretprobe does. Counting too few calls
	# only refills the return stack early; counting too many would let it run dry.
	[[ $machine != intel ]] || walked depth_change $((-$1)) 0
}

# walk_while_recording HOOKED-RETURNS COUNTS OPTION...
walk_while_recording()
{
	load_subject walk
	check_walk 0
	walked ours 0
	begin_recording data -a "${@:3}"
	check_walk "$1"
	walked ours 50 10000
	end_recording data
	# shellcheck disable=SC2086 # a list
	assert_counts data $2
}

# One of the ten records may begin a chunk.
test_on_the_fast_path()
{
	walk_while_recording 0 'walk_leaf=6 walk_direct=2 walk_indirect=2' -f 'walk:walk_*'
	walked slow 0 1
}

test_on_the_quick_path()
{
	local counts='walk_leaf=6 walk_direct=2 walk_indirect=2'

	walk_while_recording 0 "$counts" -f 'walk:walk_*' --args
	# There, a function with an indirect tail jump needs a hook.
	[[ $machine == @(lfence|unmitigated) ]] || walked slow 0
	unload_subject walk
	walk_while_recording 2 'walk_direct=2 walk_indirect=2' -f walk_direct,walk_indirect
	[[ $machine == unmitigated ]] || walked slow 0 1
}

# An indirect tail jump goes to the slow path, and so may one record in each ring.
test_beside_another_recording()
{
	load_xtrace
	load_subject walk
	xtracectl start -a -m 64K -f 'walk:walk_*'
	defer xtracectl stop
	begin_recording data -a -f 'walk:walk_*'
	check_walk 0
	[[ $machine == unmitigated ]] || walked slow 1 3
	end_recording data
	assert_counts data walk_leaf=6 walk_direct=2 walk_indirect=2
}

test_with_arguments_and_hooked_returns()
{
	walk_while_recording 2 'walk_direct=2 walk_indirect=2' --clock mono --args -f walk_direct,walk_indirect
	walked slow 2 100
}

# ftrace's list function then calls the module.
test_on_a_site_that_has_a_neighbour()
{
	load_subject walk
	defer reset_ftrace
	begin_recording data -a -f walk_leaf
	echo walk_leaf > $tracefs/set_ftrace_filter
	echo function > $tracefs/current_tracer
	# The neighbour's calls nest deeper than the kernel counts, which loses one.
	check_walk 1
	[[ $machine == unmitigated ]] || walked slow 3 4
	end_recording data
	assert_counts data walk_leaf=6
}

slow_under_load()
{
	load_subject exits
	record -a -f "${sys}rename,vfs_*,tcp_*,mutex_*,schedule,*_interrupt,exits:*" -m 32M -- \
		work load 10 exec drive exits {direct,indirect,static,short,wide}' 3 100'
	assert_counts xtrace.data "${sys}rename=10" tcp_sendmsg=20 exits_callee=12 exits_wide_callee=3
}
