# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
# machine: --icount
#
# What recording its entry and exit adds to a call. It is the mean over the caller's CPU
# time, so the work of beginning each new chunk or page is in it.

rounds=50000
untraced getppid $rounds
for tracer in $(call_tracers); do
	trace "$tracer" "$getppid" everyone "$bin/workload" getppid $rounds > "$scratch/times"
	expect "recorded == rounds" "$tracer recorded $recorded of $rounds calls"
	read_times
	cost=$(added $rounds)
	figure call "$tracer" "$cost"
	[[ $tracer != *bpf* ]] || figure bpf "$tracer" "$cost"
done

# Where they would be detached one by one, a call costs what it does above.
if wanted xtrace-bpf && [[ $arch == x86 && -e $tracefs/available_filter_functions_addrs ]]; then
	trace xtrace-bpf "$getppid,__ia32_sys_[a-f]*,__ia32_sys_s*,__ia32_compat_sys_*" everyone \
		"$bin/workload" getppid $rounds > "$scratch/times"
	expect "recorded == rounds" "xtrace-bpf recorded $recorded of $rounds calls"
	read_times
	cost=$(added $rounds)
	figure bpf-many xtrace-bpf "$cost"

	trace bpf-ring "$getppid" bare "$bin/workload" getppid $rounds > "$scratch/times"
	expect "recorded == rounds" "the bare programs saw $recorded of $rounds calls"
	read_times
	figure bpf-many 'bare fentry and fexit' "$(added $rounds)"
	figure bpf-many-extra xtrace-bpf "$cost - $(added $rounds)"
fi
