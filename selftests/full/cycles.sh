# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# Patching and unpatching under load, on a kernel with KASAN, lockdep, PROVE_RCU and kmemleak.
#
# timeout: 14400
. "$root/selftests/lib/trace.sh"

readonly loads=${TEST_LOADS:-1} cycles_a_load=10
readonly selections=('vfs_*' 'tcp_*,ip_*' '*lock*' 'exits:*' '*sched*,*switch*' '*alloc*,*free*'
		     '*nmi*,*irq*,*interrupt*' '*rcu*,preempt_count_*' '*fork*,*exit*,copy_*' '*timer*,*tick*')
readonly options=('' --args '--clock mono' '--under vfs_write' '--trigger vfs_write>1ms'
		  '--max-overhead 5%')

# The load has the other CPUs, and little of the one that patches. It must leave the kernel
# now and then, or no grace period of Tasks RCU would end.
start_load()
{
	nice work load forever &
	while nice drive exits 'indirect 2000 20'; do :; done &
	nice drive exits 'sleeping 1000000000 20000' &
	act nmi start
}

stop_load()
{
	act nmi stop
	tidy_jobs
}

# One cycle in fifty has every function on. A recording runs in the first of each load.
one_load()
{
	local load=$1 cycle selection

	load_xtrace
	for ((cycle = 0; cycle < cycles_a_load; cycle++)); do
		selection=${selections[(load + cycle) % ${#selections[@]}]}
		((cycle || load % 5)) || selection='*'
		xtracectl enable "$selection"
		# shellcheck disable=SC2086 # words
		((cycle)) || xtracectl record -a -m 4M ${options[load % ${#options[@]}]} --duration 1s
		# The last is left for rmmod to undo.
		((cycle == cycles_a_load - 1)) || xtracectl disable "$selection"
	done
	xtracectl report > /dev/null
	wait_until rmmod xtrace
}

test_enables_and_loads()
{
	local load

	unload_xtrace
	load_subject exits
	load_subject nmi period_us=10000
	defer unload_subject nmi
	work load 1
	save_text before exits
	start_load
	for ((load = 0; load < loads; load++)); do
		echo "<3>cycles: load $((load + 1)) of $loads" > /dev/kmsg
		one_load $load
	done
	assert_eq "$(jobs -rp | wc -l)" 3 "loads still running"
	stop_load
	assert_between "$(< /sys/module/nmi/parameters/handled)" 100 1000000000 NMIs
	assert_eq "$(< /sys/module/nmi/parameters/broken)" 0 "stacks that did not unwind"
	save_text after exits
	cmp before after
}

# kmemleak reports only what is five seconds old, and unchanged since its last scan.
test_no_leak_and_lockdep_still_watches()
{
	sleep 6
	echo scan > /sys/kernel/debug/kmemleak
	echo scan > /sys/kernel/debug/kmemleak
	cat /sys/kernel/debug/kmemleak > leaks
	[[ ! -s leaks ]] || fail "$(head -n 50 leaks)"
	assert_grep 'debug_locks: +1' /proc/lockdep_stats
}
