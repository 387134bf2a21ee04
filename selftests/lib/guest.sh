# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# What a test can call in a guest. Modules stay loaded from one test to the next,
# so a test says which it needs, and which it needs gone.

load_xtrace()
{
	[[ -d /sys/module/xtrace ]] || insmod "$modules/xtrace.ko"
}

unload_xtrace()
{
	[[ ! -d /sys/module/xtrace ]] || rmmod xtrace
}

# load_subject [NAME [PARAMETER...]]: selftests/kmod/NAME.c
load_subject()
{
	local name=${1:-subject}

	[[ -d /sys/module/${name//-/_} ]] || insmod "$modules/subjects/$name.ko" "${@:2}"
}

unload_subject()
{
	local name=${1:-subject}

	[[ ! -d /sys/module/${name//-/_} ]] || rmmod "$name"
}

# What a program of selftests/abi finds loaded.
with_modules()
{
	load_xtrace
	load_subject subject
	"$@"
}

# xtracectl record, with the engine under test.
record()
{
	[[ $engine != kmod ]] || load_xtrace
	xtracectl record --engine "$engine" "$@"
}

warnings=$(< /sys/kernel/warn_count)

# Ends what the test has running in the background.
tidy_jobs()
{
	local left

	left=$(jobs -p)
	# shellcheck disable=SC2086 # a list
	[[ -z $left ]] || { kill -KILL $left || true; wait $left || true; } 2> /dev/null
}

# After each test: the kernel has not complained, and the next test finds nothing patched.
tidy_guest()
{
	tidy_jobs
	[[ ! -d /sys/module/xtrace ]] || xtracectl disable --all &> /dev/null
	if [[ -e /proc/lockdep_stats ]] && ! grep -qE 'debug_locks: +1' /proc/lockdep_stats; then
		echo 'lockdep has turned itself off'
		return 1
	fi
	[[ $(< /sys/kernel/warn_count) != "$warnings" ]] || return 0
	dmesg | tac | sed '/cut here/q' | tac | head -n 40
	return 1
}
