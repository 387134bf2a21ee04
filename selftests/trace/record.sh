# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# The recorder: its command, its file, and how it ends.
#
# builds: build/xtracectl-32 arm:xtracectl
. "$root/selftests/lib/trace.sh"

test_the_commands_status_and_the_old_file()
{
	load_subject
	echo earlier > xtrace.data
	assert_status 127 record -f subject_leaf -- no-such-command
	assert_eq "$(< xtrace.data)" earlier
	assert_status 42 record --json -f subject_leaf -- sh -c 'echo leaf 9 > /proc/subject; exit 42'
	assert_grep '"calls": 9,' stdout
	assert_eq "$(< xtrace.data.old)" earlier
}

test_the_file_is_the_sudo_users_and_no_link_is_followed()
{
	load_subject
	echo precious > victim
	ln -s victim xtrace.data
	SUDO_UID=1234 SUDO_GID=56 record -f subject_leaf -- true
	assert_eq "$(stat -c '%u %g %a %F' xtrace.data) $(< victim)" '1234 56 600 regular file precious'
}

test_a_failure_loses_no_earlier_recording()
{
	load_xtrace
	load_subject
	echo earlier > xtrace.data
	echo earliest > xtrace.data.old
	assert_status 1 prlimit --fsize=4096 xtracectl record -f subject_leaf -- drive subject 'leaf 100000'
	assert_eq "$(cat xtrace.data xtrace.data.old | xargs)" 'earlier earliest'
	assert_grep 'xtrace.data.partial' stderr
	assert_status 1 prlimit --fsize=4096 xtracectl record -f subject_leaf -- drive subject 'leaf 100000'
	assert_eq "$(echo xtrace.data.p*)" 'xtrace.data.partial xtrace.data.partial.2'
}

test_options_as_people_type_them()
{
	load_subject
	record --clock MONO -m 1Mi --duration 100 -f 'kprobe:subject_leaf' --count 2 \
		--trigger 'subject_fail=EWOULDBLOCK,ENOENT' --trigger 'subject_leaf>=1m30s' -- \
		drive subject 'fail 1 5' 'fail 1 11' 'fail 1 2'
	assert_counts xtrace.data subject_fail=3
	assert_status 2 record -f subject_leaf --trigger 'vfs_read>5M' -- true
	assert_grep ambiguous stderr
}

slow_every_function_without_cap_net_admin()
{
	load_xtrace
	setpriv --bounding-set -net_admin --inh-caps -net_admin xtracectl record -f '*' -- work getsid 5
	tally xtrace.data
	assert_eq "${cell[${sys}getsid.calls]}" 5
}

slow_source_lines_of_another_build_are_not_used()
{
	load_subject
	record -f subject_leaf -- drive subject leaf
	objcopy --dump-section .note.gnu.build-id=id "$modules/subjects/subject.ko" subject.ko
	printf other | dd of=id bs=1 seek=16 conv=notrunc status=none
	objcopy --update-section .note.gnu.build-id=id subject.ko
	assert_grep 'subject\.c' <(xtracectl report --source="$modules/subjects/subject.ko")
	assert_status 0 xtracectl report --source=subject.ko
	assert_grep 'not the build that was recorded' stderr
	assert_no_grep 'subject\.c' stdout
}

test_a_full_disk_ends_the_recording_and_not_the_command()
{
	load_subject
	mkdir small
	mount -t tmpfs -o size=512K none small
	defer umount "$PWD/small"
	assert_status 1 record -o small/data -f subject_leaf -- \
		sh -c 'for _ in 1 2 3 4 5 6 7 8; do echo leaf 100000 > /proc/subject; done; touch finished'
	assert_grep 'cannot write small/data: No space left' stderr
	[[ -e finished ]]
	assert_status 3 xtracectl report -i small/data
	assert_grep subject_leaf stdout
}

slow_a_reader_that_does_not_read_holds_nobody_up()
{
	load_subject
	record -o - -m 64K -f subject_leaf -- \
		sh -c 'echo chatter; echo leaf 3000000 > /proc/subject; touch finished' 2> said |
		{ wait_until test -e finished && cat > data; }
	assert_grep '^chatter$' said
	assert_grep 'lost [0-9,]+ events' said
	assert_status 0 xtracectl report -i data
}

slow_duration()
{
	load_subject
	record --csv --duration 700ms -f subject_leaf > summary
	assert_between "$(sed 1d summary | cut -d, -f4)" 700000000 10000000000
	# The command is not cut short.
	assert_status 5 record --duration 100ms -f subject_leaf -- \
		sh -c 'until grep -q "has ended" stderr; do sleep 0.1; done; echo leaf > /proc/subject; exit 5'
	assert_counts xtrace.data subject_leaf=0
}

slow_a_signal_reaches_the_command_and_the_file_is_whole()
{
	local status=0

	load_xtrace
	load_subject
	xtracectl record -f subject_leaf -- sh -c 'echo leaf 4 > /proc/subject; touch ready; exec sleep 1000' &
	wait_until test -e ready
	kill -TERM $!
	wait $! || status=$?
	assert_eq $status 143
	assert_counts xtrace.data subject_leaf=4
}

# The module is patching while the recorder has the device open and no file yet.
slow_ctrl_c_while_patching_leaves_nothing()
{
	local status=0

	unload_xtrace
	load_xtrace
	xtracectl record -f '*' -m 1M -- touch ran 2> said &
	until [[ $(readlink /proc/$!/fd/*) == */dev/xtrace* ]]; do :; done
	kill -INT $!
	wait $! || status=$?
	assert_eq $status 1
	assert_grep 'interrupted before the recording began' said
	[[ ! -e ran && ! -e xtrace.data ]]
	assert_nothing_patched
	rmmod xtrace
}

slow_the_default_buffer_grows_with_the_selection()
{
	local few many

	load_xtrace
	few=$(xtracectl record -f vfs_read -- xtracectl status --csv | sed 1d | cut -d, -f12)
	many=$(xtracectl record -f 'vfs_*,ext4_*' -- xtracectl status --csv | sed 1d | cut -d, -f12)
	assert_between "$few" $((1 << 20)) $((many / 2))
}

slow_default_options_lose_nothing_of_a_dense_job()
{
	assert_status 0 record --json -f '*' -- find /sys -fprint /dev/null
	assert_grep '"calls": [0-9]{6}' stdout
	assert_grep '"lost_events": 0,' stdout
}

# refused STATUS REGEX ARGUMENT...
refused()
{
	assert_status "$1" xtracectl "${@:3}"
	assert_grep "$2" stderr
}

slow_wrong_options_are_named_and_change_nothing()
{
	local run=(-- touch ran)

	load_xtrace
	refused 1 'no functions are enabled' record "${run[@]}"
	refused 2 '-m takes 64K to 2G' record -f vfs_read -m 3G "${run[@]}"
	refused 2 'time with its unit' record -f vfs_read --duration 5x "${run[@]}"
	refused 2 "'vfs_write' is neither" record -f vfs_read vfs_write "${run[@]}"
	refused 2 'in quotes' record --trigger vfs_read "${run[@]}"
	refused 2 'not an errno' record --trigger vfs_read=EWHAT "${run[@]}"
	refused 1 'returns void' record --trigger kfree=EINVAL "${run[@]}"
	refused 1 'no process 999999' record -f vfs_read -p 999999 "${run[@]}"
	refused 1 'no CPU 99' record -f vfs_read -C 99 "${run[@]}"
	refused 1 "no cgroup '/tmp'" record -f vfs_read -G /tmp "${run[@]}"
	refused 1 'cannot write missing/data' record -f vfs_read -o missing/data "${run[@]}"
	refused 1 'no flight recorder' snapshot
	refused 1 'no flight recorder' stop
	refused 1 'xtrace.ko' record --engine bpf --trigger 'vfs_read>1s' "${run[@]}"
	[[ ! -e ran && ! -e xtrace.data ]]
	assert_nothing_patched
}

slow_a_32_bit_tool_drives_a_64_bit_kernel()
{
	local engine tool=("$root/build/xtracectl-32")

	[[ $arch != arm ]] || skip 'this kernel has 32 bits too'
	if [[ $arch == arm64 ]]; then
		tool=("$XTRACE_CACHE/arm-root/root/usr/lib/arm-linux-gnueabihf")
		tool=("${tool[0]}/ld-linux-armhf.so.3" --library-path "${tool[0]}" "$root/build/arm/xtracectl")
	fi
	load_xtrace
	for engine in kmod bpf; do
		"${tool[@]}" record --engine $engine --args -f "${sys}getppid" -- work getppid 100
		assert_counts xtrace.data "${sys}getppid=100"
		xtracectl report --json > report.json
		assert_json report.json --arg arch "$HOSTTYPE" '.arch == $arch'
	done
	# So many functions share links, and --under takes kprobes.
	"${tool[@]}" record --engine bpf -f "${sys}[f-g]*" --under "${sys}getppid" -- work getppid 100
	assert_counts xtrace.data "${sys}getppid=100"
}
