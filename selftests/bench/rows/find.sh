# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
# machine: --smp 2 -m 4G
#
# A short, dense job with every function on, default options and a real clock. The
# recordings are written to memory, and kept for the rows that read them.

job=(find /sys -fprint /dev/null)
"${job[@]}"

if wanted xtrace; then
	load_xtrace
	xtracectl record -f '*' -o "$scratch/usual.data" -- "${job[@]}"
	xtracectl record -f '*' --args -o "$scratch/args.data" -- find /sys/kernel -fprint /dev/null
	rmmod xtrace
	xtracectl report --json -i "$scratch/usual.data" > "$scratch/report"
	calls=$(jq '[.functions[].calls] | add' "$scratch/report")
	lost=$(jq .lost_events "$scratch/report")
	expect "calls > 500000" "xtrace recorded only $calls calls"
	figure lost xtrace "100 * $lost / ($lost + 2 * $calls)"
	mv "$scratch"/{usual,args}.data "$results"
fi

if wanted trace-cmd && [[ $arch == x86 ]]; then
	trace-cmd record -p function_graph -F -o "$scratch/trace.dat" "${job[@]}" > /dev/null 2>&1
	read -r events lost < <(trace-cmd report --stat -i "$scratch/trace.dat" |
		awk '/^read events:/ { events += $3 } /^overrun:/ { lost += $2 } END { print events + 0, lost + 0 }')
	expect "events > 100000" "trace-cmd recorded only $events events"
	figure lost trace-cmd "100 * $lost / ($lost + $events)"
	mv "$scratch/trace.dat" "$results"
	echo $((events / 2)) > "$results/trace.calls"
fi
