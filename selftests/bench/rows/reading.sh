# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
# machine: host
#
# Wall time of the reading verbs on two CPUs, for 30 million calls. The unit is what report
# takes on one thread. Each time is the least of three runs.

wanted xtrace || return 0
needs usual.data find
data=$scratch/long.data
"$bin/repeat" "$results/usual.data" $((30000000 / $(calls_in "$results/usual.data") + 1)) > "$data"
end=$(xtracectl report --json -n 1 -i "$data" | jq .duration_ns)
late=$((end - 50000000))ns,$((end - 49000000))ns

# least THREADS VERB: prints nanoseconds.
least()
{
	local words

	read -ra words <<< "$2"
	for _ in 1 2 3; do
		XTRACE_THREADS=$1 timed xtracectl "${words[@]}" -i "$data" &> /dev/null
		echo "$elapsed"
	done | sort -n | sed -n 1p
}

unit=$(least 1 report)
figure reading-unit xtrace "$unit / 1e9"
figure reading-report xtrace "$(least 2 report) / $unit"
figure reading-min-time xtrace "$(least 2 'report --min-time 1ms') / $unit"
figure reading-explain xtrace "$(least 2 'explain do_sys_openat2') / $unit"
figure reading-replay xtrace "$(least 2 replay) / $unit"
figure reading-chrome xtrace "$(least 2 'export --to chrome') / $unit"
figure reading-perfetto xtrace "$(least 2 'export --to perfetto') / $unit"
figure reading-late 'xtrace report' "$(least 2 "report --time $late") / $unit"
figure reading-late 'xtrace replay' "$(least 2 "replay --time $late") / $unit"
