# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# compiler-rt and llvm-xray as peers.

# Builds ./program from selftests/xray/program.c, and any files given.
# shellcheck disable=SC2120 # most callers give none
build_program()
{
	clang-19 -O2 -fxray-instrument -pthread -o program "$@" "$root/selftests/xray/program.c"
}

# write_log FILE MODE OPTIONS THREADS ROUNDS [events]
write_log()
{
	XRAY_OPTIONS=xray_logfile_base=written. ./program "xray-$2" "func_duration_threshold_us=0:$3" "${@:4}" 2> /dev/null
	mv written.* "$1"
}

# assert_accounts_agree LOG MAP REPORT: llvm-xray finds the counts, minima and maxima of the JSON report.
assert_accounts_agree()
{
	llvm-xray-19 account --format=csv --instr_map="$2" "$1" > account.csv
	# It prints seconds, to seven digits; and a time of ours is cut to whole nanoseconds.
	# shellcheck disable=SC2016 # jq's variables
	assert_json "$3" --rawfile csv account.csv '
		def near($seconds): ($seconds | tonumber * 1e9) as $ns | (. - $ns | fabs) <= 1 + $ns / 1e6;
		([$csv | split("\n")[1:-1][] | split(",") | [(.[9:] | join(",") | .[1:-1]), (.[1, 2, 6] | tonumber)]]
		 | sort) as $theirs |
		([.functions[] | select(.calls > 0) | [.name, .calls, .min_ns, .max_ns]] | sort) as $ours |
		($ours | length) > 0 and ($ours | length) == ($theirs | length) and
		all([$ours, $theirs] | transpose[]; . as [$a, $b] |
		    $a[:2] == $b[:2] and ($a[2] | near($b[2])) and ($a[3] | near($b[3])))'
}

# assert_exports_agree RECORDING NAME [OPTION...]: every command of llvm-xray takes both
# exports, and shows the function NAME.
assert_exports_agree()
{
	local format log

	xtracectl report -i "$1" --json --no-compensate "${@:3}" > report.json
	for format in xray xray-yaml; do
		log=export.$format
		xtracectl export -i "$1" --to $format -o $log "${@:3}"
		assert_accounts_agree $log $log.map report.json
		llvm-xray-19 stack --all-stacks --stack-format=flame --instr_map=$log.map $log > shown.stack
		llvm-xray-19 graph --instr_map=$log.map $log > shown.graph
		# It ignores its map, whoever wrote that.
		llvm-xray-19 graph-diff $log $log > difference
		assert_grep 'label="#1"' difference
		llvm-xray-19 convert --symbolize --output-format=trace_event --instr_map=$log.map $log > shown.convert
		assert_eq "$(grep -lF -- "$2" shown.* | wc -l)" 3 "commands that show $2"
	done
}
