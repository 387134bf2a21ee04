# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# Suspend to RAM with every function on. 9p does not outlive that, so the guest works from a
# copy in memory, writes to its console and ends itself. The verdict is the host's.
#
# timeout: 600

enter_memory()
{
	local folder libraries

	mkdir -p ram/{bin,dev,proc,sys}
	mapfile -t libraries < <(ldd "$root/xtracectl" | grep -o '/[^ ]*')
	cp --parents "${libraries[@]}" ram
	cp "$root/xtracectl" /bin/busybox ram/bin
	for folder in dev proc sys; do
		mount --rbind /$folder ram/$folder
	done
	chroot ram /bin/busybox sh -c "busybox --install -s /bin; $1; reboot -nf" &> /dev/ttyS0
}

make_suspend()
{
	load_xtrace
	load_subject
	echo 0 > /sys/power/sync_on_suspend
	echo deep > /sys/power/mem_sleep
	enter_memory "
		xtracectl record -a -f '*' --args -m 256M -- sh -ec '
			echo leaf 100 > /proc/subject
			echo +30 > /sys/class/rtc/rtc0/wakealarm
			echo mem > /sys/power/state
			echo leaf 23 > /proc/subject' &&
		xtracectl report --csv -f subject_leaf,state_store,pm_suspend &&
		rmmod xtrace && dmesg | grep 'PM: ' && sleep 1"
}

host_the_machine_wakes_and_the_recording_goes_on()
{
	assert_grep 'Waking up from system sleep state S3' "$out/console"
	assert_no_grep '^(\[[^]]*\] *)*WARNING: |BUG:|Oops|Kernel panic' "$out/console"
	assert_grep '^subject_leaf,subject,123,0,' "$out/console"
}

host_no_call_is_timed_across_the_sleep()
{
	assert_grep '^pm_suspend,vmlinux,0,[1-9]' "$out/console"
}
