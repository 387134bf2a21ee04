# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# scripts/guest fails a run in which the kernel warns. Kernels word a warning differently,
# so this boots each once more.

# warn_in_guest SET-UP
warn_in_guest()
{
	assert_status 1 "$root/scripts/guest" -k "$kernel" --smp 1 -m 512M -- \
		sh -ec "$1; insmod '$modules/subjects/subject.ko'; echo warn > /proc/subject; echo done"
	assert_grep '^done$' stdout
}

host_a_warning_on_the_console()
{
	warn_in_guest true
	assert_grep 'the kernel complained: .*WARNING: .*subject' stderr
}

host_a_warning_that_is_not_printed()
{
	warn_in_guest 'echo 1 > /proc/sys/kernel/printk'
	assert_grep 'the kernel complained, in words that the console does not show' stderr
}
