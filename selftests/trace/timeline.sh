# shellcheck shell=bash disable=SC2016 # for jq, and for the shells that are recorded
# SPDX-License-Identifier: GPL-2.0
# engines: kmod bpf
#
# A real scheduler's work, as Perfetto's trace processor finds it in the export.
. "$root/selftests/lib/trace.sh"
. "$root/selftests/lib/perfetto.sh"

# Only cat is watched. The shell that feeds it is not, and sleeps until a timer wakes it.
make_record_a_reader_of_a_pipe()
{
	local feeder

	[[ $engine != kmod ]] || load_xtrace
	mkfifo pipe
	(
		printf feeder > /proc/self/comm
		exec > pipe
		for _ in {1..10}; do
			sleep 0.05
			echo
		done
	) &
	feeder=$!
	xtracectl record --engine "$engine" -o "$out/timeline-$engine.data" --args -f vfs_read -- cat pipe > /dev/null
	wait $feeder
}

host_perfetto_shows_who_ran_and_who_woke_whom()
{
	assert_like_chrome "$out/timeline-$engine.data"
	ask_perfetto trace.pftrace \
		"SELECT count(*) FROM arrows JOIN thread_state ON ts = woken_at AND ts + dur <= ran_at
			JOIN thread ON thread.utid = waker_utid WHERE woken = 'cat' AND waker = 'feeder' AND name = 'feeder'" \
		"SELECT count(*) FROM placed WHERE name = 'sleeping'
			AND (utid, ts, dur) NOT IN (SELECT utid, ts, dur FROM thread_state WHERE state IN ('S', 'D'))" \
		"SELECT count(*) FROM placed WHERE name = 'vfs_read' AND NOT EXISTS (SELECT 1 FROM sched
			WHERE utid = placed.utid AND placed.ts BETWEEN ts AND ts + dur)" \
		"SELECT count(DISTINCT utid) FROM thread_state JOIN thread USING (utid) WHERE name = 'sleep' AND irq_context" \
		"SELECT count(*) FROM thread_state WHERE state = 'N' AND dur > 0"
	assert_json rows 'flatten as [$arrows, $other_sleeps, $on_no_cpu, $sleepers, $unknown] |
		$arrows >= 5 and $sleepers >= 5 and [$other_sleeps, $on_no_cpu, $unknown] == [0, 0, 0]'
}
