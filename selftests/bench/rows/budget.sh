# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
# machine: --icount
#
# A loop of open, fstat, read and close, timed after it has run for a while. On one CPU
# the elapsed time includes all that the recorder does too.

rounds=50000 settle=3
wanted xtrace || return 0
untraced read $rounds /dev/zero
load_xtrace
xtracectl record -f '*' --max-overhead 5% -o "$scratch/data" -- \
	"$bin/workload" read $rounds /dev/zero $settle > "$scratch/times"
rmmod xtrace
calls=$(calls_in "$scratch/data")
expect "calls > 0" "xtrace recorded nothing"
read_times
figure budget xtrace "100 * ($elapsed / $base_elapsed - 1)"
