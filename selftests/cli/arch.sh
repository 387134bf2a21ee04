# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# Reading depends on what a recording says of its machine, and not on the machine that reads it.
#
# builds: build/xtracectl-32
. "$root/selftests/lib/story.sh"

readonly sample=$root/selftests/cli/samples/version-1.data

test_a_recording_that_names_none_is_x86_64()
{
	xtracectl report --json -i "$sample" > report.json
	assert_json report.json '.arch == "x86_64"'
}

# Real recordings of Debian's 6.12. Never record them anew: add others.
test_an_arm64_recording_stays_the_same()
{
	local file=$root/selftests/cli/samples/arm64.data

	xtracectl-sanitized report --json -i "$file" > report.json
	assert_json report.json '.arch == "aarch64" and (.functions | map([.calls, .max_ns]) | sort) ==
		[[4, 128448], [20, 37350583], [22, 36294737]]'
	xtracectl-sanitized replay -i "$file" > calls
	assert_grep '"/missing", op=.* = ERR_PTR\(-ENOENT\) .*<- do_sys_openat2 <- __arm64_sys_openat <-' calls
	assert_grep 'vfs_read\(file=.* "/proc/version", .*; i_size=0\) = 214$' calls
	assert_grep 'sched:sched_process_exec\(p=.* "cat \(179\)", old_pid=179,' calls
}

test_a_32_bit_arm_recording_stays_the_same()
{
	local file=$root/selftests/cli/samples/arm.data

	xtracectl-sanitized report --json -i "$file" > report.json
	assert_json report.json '.arch == "arm" and .functions[0].max_ns == 5004106969'
	xtracectl-sanitized errors -i "$file" > origins
	assert_grep '^ENOENT from do_filp_open: 49 times' origins
	xtracectl-sanitized replay --json -f do_filp_open -i "$file" > calls.json
	assert_json calls.json -s 'map(select(.result_symbol == "ENOENT")) | length == 49'
}

test_an_architecture_without_a_port_is_read_by_its_word_size()
{
	local calls=('enter dentry_open' 'exit 4294967294')

	steps 'arch sparc 4' 'task 7 cat' 'declare pointer32 dentry_open' "${calls[@]}" | story narrow.data --args
	steps 'arch sparc64 8' 'task 7 cat' 'declare pointer dentry_open' "${calls[@]}" | story wide.data --args
	xtracectl report --json -i narrow.data > report.json
	assert_json report.json '.arch == "sparc"'
	xtracectl replay -i narrow.data > narrow
	xtracectl replay -i wide.data > wide
	assert_grep 'ERR_PTR\(-ENOENT\)' narrow
	assert_grep '0xfffffffe' wide
}

test_a_word_size_that_makes_no_sense_is_damage()
{
	steps 'arch odd 3' 'task 7 cat' 'call 100 vfs_read' | story odd.data
	assert_status 3 xtracectl report -i odd.data
	assert_grep 'odd.data is damaged' stderr
}

test_a_32_bit_tool_reads_the_same()
{
	local verb words

	assert_eq "$(od -An -tu1 -j4 -N1 "$root/build/32/xtracectl" | xargs)" 1 'the ELF class'
	for verb in 'report --json' 'report --tree' 'report --time 1ms,9ms' replay 'replay --json' \
		    errors 'explain vfs_read' 'export --to '{chrome,folded,html,dot,xray-yaml}; do
		read -ra words <<< "$verb"
		xtracectl "${words[@]}" -i "$sample" > wide
		"$root/build/xtracectl-32" "${words[@]}" -i "$sample" > narrow
		[[ -s wide ]] || fail "$verb printed nothing"
		cmp wide narrow || fail "$verb differs"
	done
}
