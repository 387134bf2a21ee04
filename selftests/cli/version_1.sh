# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# A file of version 1 stays readable. The sample is a real recording, of Debian's 6.12 in an
# emulated guest, and holds the command that made it. Never record it anew: add another.

sample=$root/selftests/cli/samples/version-1.data

test_its_numbers_stay_the_same()
{
	xtracectl-sanitized report --json -i "$sample" > report.json
	assert_json report.json '.compensated and .functions[0].total_ns == 140507538'
	xtracectl-sanitized report --json --no-compensate -i "$sample" > report.json
	assert_json report.json 'contains({engine: "kmod", clock: "tsc", kernel: "6.12.122+deb12-amd64",
		command: "count=20 oflag=dsync", duration_ns: 234749464, lost_events: 0, call_cost_ns: 907})'
	assert_json report.json '[.functions[].calls] | length == 15 and add == 290'
	assert_json report.json '.functions[0] | contains({name: "vfs_write", calls: 25, incomplete: 0,
		total_ns: 140647018, self_ns: 4147510, min_ns: 56945, max_ns: 21977746,
		sleeping_ns: 50225022, runnable_ns: 3197288, interrupt_ns: 17255744})'
	assert_json report.json '.functions[-1] | .name == "__x64_sys_exit_group" and .incomplete == 3'
}

test_its_values_stay_the_same()
{
	xtracectl-sanitized replay -i "$sample" > calls
	assert_grep ' cat .* do_sys_openat2\(dfd=-100, filename="/scratch/missing", .* = -ENOENT \{$' calls
	assert_grep 'do_filp_open\(.* = ERR_PTR\(-ENOENT\)$' calls
	assert_grep 'slept uninterruptibly, woken by jbd2/vda-8 \(178\)$' calls
	assert_eq "$(grep -c ' dd .* ext4_sync_file(.*datasync=1) = 0 {  \[tail call]$' calls)" 20
	xtracectl-sanitized replay --json -f vfs_fsync_range -i "$sample" > calls.json
	assert_json calls.json -s 'map(.args[1].value) == [range(20) * 4096]'
}

# A function's description is lost with its section, and so reading meets an id that is new.
test_damaged_beside_the_original()
{
	local offset

	cp "$root/selftests/cli/samples/version-1.data" original
	cp original damaged
	for offset in 500 12560; do
		printf x | dd of=damaged bs=1 seek=$offset conv=notrunc status=none
	done
	assert_status 3 xtracectl-sanitized diff damaged original
	assert_grep warning stderr
	assert_status 3 xtracectl-sanitized diff original damaged
}
