# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
# machine: --icount
#
# What an expression adds to a call of vfs_read(), beside a BPF program that does the same.

rounds=10000

# measure FIGURE WANTED PEERS-MODE OPTION...: WANTED is a condition on $recorded.
measure()
{
	if wanted xtrace; then
		load_xtrace
		xtracectl record -o "$scratch/data" "${@:4}" -- "$bin/workload" read $rounds > "$scratch/times"
		rmmod xtrace
		recorded=$(calls_in "$scratch/data")
		expect "$2" "xtrace recorded $recorded of $rounds calls with ${*:4}"
		read_times
		figure "$1" xtrace "$(added $rounds)"
	fi
	if wanted bpf-ring; then
		trace bpf-ring vfs_read "$3" "$bin/workload" read $rounds > "$scratch/times"
		expect "$2" "bpf-ring recorded $recorded of $rounds calls"
		read_times
		figure "$1" bpf-ring "$(added $rounds)"
	fi
}

untraced read $rounds
measure value 'recorded >= rounds' inode --value 'vfs_read: file->f_inode->i_ino'
measure rejected 'recorded == 0' large --where 'vfs_read: count > 1M'
