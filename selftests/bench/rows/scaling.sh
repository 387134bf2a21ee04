# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
# machine: host
#
# Every verb that reads, on the usual recording and on ten times as much; and report's
# memory on 100 million calls. The longer ones are the usual one, repeated.

wanted xtrace || return 0
needs usual.data find
cp "$results"/{usual,args}.data "$scratch"
calls=$(calls_in "$scratch/usual.data")
"$bin/repeat" "$scratch/usual.data" 10 > "$scratch/tenfold.data"
# "errors" needs results.
mv "$scratch/args.data" "$scratch/usual-args.data"
"$bin/repeat" "$scratch/usual-args.data" 10 > "$scratch/tenfold-args.data"
"$bin/repeat" "$scratch/usual.data" $((100000000 / calls + 1)) > "$scratch/long.data"

most=0
for size in usual tenfold; do
	data=$scratch/$size.data suffix=${size/tenfold/-tenfold}
	figure scaling-calls "$size recording" "$(calls_in "$data") / 1e6"
	for verb in report 'report --tree' replay 'explain do_sys_openat2' errors diff \
		'export --to '{chrome,perfetto,folded,pprof,dot,html,xray,xray-yaml}; do
		read -ra command <<< "$verb"
		case $verb in
		errors) command+=(-i "$scratch/$size-args.data") ;;
		diff) command+=("$data" "$data") ;;
		*xray) command+=(-i "$data" -o "$scratch/export") ;;
		*) command+=(-i "$data") ;;
		esac
		timed xtracectl "${command[@]}" > /dev/null
		rm -f "$scratch"/export*
		figure "scaling-time${suffix#usual}" "$verb" "$cpu / 1e9"
		figure "scaling-memory${suffix#usual}" "$verb" "$memory / 1e6"
		most=$((memory > most ? memory : most))
	done
done
figure most-memory xtrace "$most / 1e6"

timed xtracectl report --json -i "$scratch/long.data" > "$scratch/report"
calls=$(jq '[.functions[].calls] | add' "$scratch/report")
expect "calls >= 100000000" "the long recording has only $calls calls"
figure scaling-calls 'long recording' "$calls / 1e6"
figure report-memory-long xtrace "$memory / 1e6"
