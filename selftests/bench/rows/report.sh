# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
# machine: host
#
# Each tool's table of functions. llvm-xray reads xtrace's recording, exported; trace-cmd
# reads its own of the same job. The time is the least of three runs.

# summarize TOOL CALLS COMMAND...
summarize()
{
	local least

	for _ in 1 2 3; do
		timed "${@:3}" > "$scratch/table"
		least=$((${least:-cpu} < cpu ? ${least:-cpu} : cpu))
	done
	grep -q do_sys_openat2 "$scratch/table" || die "$1 did not report on do_sys_openat2"
	figure report-speed "$1" "1000 * $2 / $least"
	figure report-memory "$1" "$memory / 1e6"
	figure scaling-calls "$1" "$2 / 1e6"
}

if wanted xtrace || wanted llvm-xray; then
	needs usual.data find
	calls=$(calls_in "$results/usual.data")
fi

if wanted xtrace; then
	XTRACE_THREADS=1 summarize xtrace "$calls" xtracectl report -i "$results/usual.data"
fi

if wanted llvm-xray; then
	xtracectl export --to xray -i "$results/usual.data" -o "$scratch/xray"
	summarize llvm-xray "$calls" llvm-xray-19 account --instr_map "$scratch/xray.map" "$scratch/xray"
fi

if wanted trace-cmd; then
	needs trace.calls find
	calls=$(< "$results/trace.calls")
	summarize trace-cmd "$calls" trace-cmd report --profile -i "$results/trace.dat"
fi
