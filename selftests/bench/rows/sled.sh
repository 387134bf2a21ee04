# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
# machine: --icount
#
# The same function in two of the selftests' modules, one of them built by xtrace-make.

rounds=200000
wanted xtrace || return 0
declare -A cost
for sleds in fentry xray; do
	module=build/$kernel/subjects/subject.ko
	[[ $sleds == fentry ]] || module=build/$kernel/xray/xsubject.ko
	name=$(basename "$module" .ko)
	insmod "$module"
	load_xtrace
	found=$(xtracectl list --json "${name}_leaf" | jq -r '.[].sleds')
	rmmod xtrace
	[[ $found == "$sleds" ]] || die "$module should have $sleds sleds, not '$found'"

	loop=("$bin/stopwatch" "$scratch/times" "$built/build/selftests/bin/drive" "$name" "leaf $rounds")
	"${loop[@]}"
	"${loop[@]}"
	read_times
	base_cpu=$cpu
	trace xtrace "${name}_leaf" command "${loop[@]}"
	rmmod "$name"
	expect "recorded == rounds" "xtrace recorded $recorded of $rounds calls through $sleds sleds"
	read_times
	cost[$sleds]=$(added $rounds)
	figure sled "xtrace, $sleds sleds" "${cost[$sleds]}"
done
figure sled-extra xtrace "${cost[xray]} - ${cost[fentry]}"
