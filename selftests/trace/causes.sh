# shellcheck shell=bash disable=SC2016 # for the shell that is recorded
# SPDX-License-Identifier: GPL-2.0
#
# explain finds what selftests/kmod/causes.c has planted. The guest only records: the
# explaining is done on the host, from the files alone.

# Far longer than a busy host keeps a guest's CPU waiting, which looks like running time.
plant_stalls_of()
{
	load_subject causes
	echo "$1" > /sys/module/causes/parameters/stall_ms
}

make_record_each_cause()
{
	plant_stalls_of 100
	record -o "$out/causes.data" -f 'causes:*' -- bash -c '
		for cause in sleep spin storm queue; do
			drive causes "$cause 500 100" &
			wait $! && echo $! > "$out/$cause.pid"
		done'
}

# assert_first_cause PLANTED STATE
assert_first_cause()
{
	local explain=(xtracectl explain causes_request --json -i "$out/causes.data" -p "$(< "$out/$1.pid")")

	"${explain[@]}" > json
	assert_json json '.calls == 500 and .slow_calls == 5'
	assert_json json ".causes[0] | .state == \"$2\" and .extra_ns > 70e6 and
		.path == [\"causes_request\", \"causes_commit\", \"causes_$1\"]"
}

host_a_rare_sleep()
{
	assert_first_cause sleep sleeping
	assert_json json '.causes[0].woken_by | test("^interrupt .*timer")'
}

host_a_rare_branch()
{
	assert_first_cause spin running
}

host_an_interrupt_storm()
{
	assert_first_cause storm interrupt
	assert_json json '.causes[0].interrupt | test("^interrupt .*timer")'
}

host_a_run_queue_delay()
{
	assert_first_cause queue runnable
	assert_json json '.causes[0].ran_instead[0] | (.task | startswith("hog/")) and .extra_ns > 70e6'
	assert_json json '.differs == []'
}

make_record_one_function()
{
	plant_stalls_of 100
	record -o "$out/one-function.data" -f causes_request -- drive causes 'sleep 300 100'
}

host_one_function_is_enough_for_the_state()
{
	xtracectl explain causes_request --json -i "$out/one-function.data" > json
	assert_json json '.causes[0] | .path == ["causes_request"] and .state == "sleeping"'
}

# The load has a CPU of its own, whose ring it goes round many times on a fast machine.
# The stall's is quiet while it sleeps, so its entry stays there however fast the machine is.
make_record_a_stall_in_flight()
{
	load_xtrace
	plant_stalls_of 1000
	# A task that cancels a timer spins, in traced calls, for as long as the host has stopped
	# the CPU that runs that timer.
	defer sysctl -q kernel.timer_migration=1
	sysctl -q kernel.timer_migration=0
	xtracectl start -p $BASHPID -f '*' -m 8M --trigger 'causes_request>900ms'
	defer xtracectl stop
	taskset -c 1 work load forever &
	taskset -c 0 drive causes 'sleep 10000 10000'
	kill $!
	xtracectl snapshot -o "$out/stall.data"
}

host_a_stall_once_in_10000_calls()
{
	xtracectl report --json -i "$out/stall.data" > summary
	assert_json summary '.lost_events == 0 and (.triggers | map(.name)) == ["causes_request"]'
	assert_json summary '.functions | length > 200 and any(.name == "causes_request")'

	xtracectl explain --json -i "$out/stall.data" > json
	assert_json json '.function == "causes_request" and .slow_calls == 1 and .typical_calls > 10'
	assert_json json '.causes[0] | .state == "sleeping" and .extra_ns > 900e6 and
		.path[:4] == ["causes_request", "causes_commit", "causes_sleep", "usleep_range_state"]'
	xtracectl explain -i "$out/stall.data" > text
	assert_between "$(wc -l < text)" 8 23 lines
}
