# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# The guest itself, without xtrace: see scripts/qemu-int3.c.
#
# timeout: 3600
. "$root/selftests/lib/trace.sh"

test_text_can_be_rewritten_under_another_cpu()
{
	unload_xtrace
	load_subject flip
	taskset -c 1 drive flip 'pass 1000000000000' &
	taskset -c 0 drive flip 'flip 50000'
	assert_between "$(< /sys/module/flip/parameters/taken)" 1 1000000000000 'passes through rewritten text'
}
