# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
# machine: host
#
# The files that "find" recorded. trace-cmd's size leaves out the symbols and event
# formats that its file begins with; xtrace's is that of the whole file.

if wanted xtrace; then
	needs usual.data find
	calls=$(xtracectl report --json -i "$results/usual.data" | jq '[.functions[].calls] | add')
	figure disk xtrace "$(stat -c %s "$results/usual.data") / $calls"
fi

if wanted trace-cmd; then
	needs trace.calls find
	for compression in none zstd; do
		bytes=$(trace-cmd convert --compression $compression -i "$results/trace.dat" -o "$scratch/copy" 2>&1 |
			awk '/bytes in size/ { bytes += $1 } END { print bytes + 0 }')
		expect "bytes > 0" "trace-cmd's file holds no events"
		figure disk "trace-cmd, compression $compression" "$bytes / $(< "$results/trace.calls")"
	done
fi
