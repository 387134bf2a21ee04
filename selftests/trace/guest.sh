# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# What the other tests take for granted of scripts/guest.

test_there_is_a_second_cpu_to_race_with()
{
	assert_between "$(nproc)" 2 255
}

# warn_in_guest SET-UP: kernels word a warning differently, so this boots each once more.
warn_in_guest()
{
	assert_status 1 "$root/scripts/guest" --arch "$arch" -k "$kernel" --smp 1 -m 512M -- \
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
