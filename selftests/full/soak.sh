# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# A flight recorder, a recording and top, under load for TEST_SOAK_SECONDS.
#
# timeout: 3600
. "$root/selftests/lib/trace.sh"

readonly seconds=${TEST_SOAK_SECONDS:-160} samples=40

resident()
{
	awk '$1 == "RssAnon:" { print $2 }' "/proc/$1/status"
}

make_soak()
{
	local sample record top end

	load_xtrace
	work load forever &
	xtracectl start -a -f '*' -m 8M
	defer xtracectl stop
	mkfifo stream
	wc -c < stream > "$out/streamed" &
	xtracectl record -a -f 'vfs_*,tcp_*,*fork*,do_exit' -o - > stream &
	record=$!
	xtracectl top -a -f 'vfs_*,kmem_cache_*' --json > "$out/top.json" &
	top=$!
	wait_until test -s "$out/top.json"

	end=$SECONDS
	for ((sample = 0; sample < samples; sample++)); do
		end=$((end + seconds / samples))
		((sample % 4)) || xtracectl snapshot -o snapshot.data
		sleep $((end > SECONDS ? end - SECONDS : 0))
		echo "$(meminfo SUnreclaim VmallocUsed Percpu) $(resident $record) $(resident $top)"
	done > "$out/memory"
	kill -TERM $record $top
	wait $record
	cp snapshot.data "$out"
}

# is_flat COLUMN KB: a leak raises the floor, which passing use does not.
is_flat()
{
	local early late

	assert_eq "$(wc -l < "$out/memory")" $samples samples
	early=$(sed -n 11,20p "$out/memory" | cut -d' ' -f"$1" | sort -n | sed -n 1p)
	late=$(sed -n 31,40p "$out/memory" | cut -d' ' -f"$1" | sort -n | sed -n 1p)
	echo "from $early kB to $late kB"
	assert_between "$late" 1 $((early + $2))
}

host_the_kernels_memory_is_flat()
{
	is_flat 1 2048
}

host_the_recorders_memory_is_flat()
{
	is_flat 2 1024
	assert_between "$(< "$out/streamed")" 100000 100000000000
}

host_tops_memory_is_flat()
{
	is_flat 3 1024
	assert_between "$(wc -l < "$out/top.json")" $((seconds / 10)) 100000
}

host_the_last_snapshot_is_whole()
{
	assert_status 0 xtracectl report --json -i "$out/snapshot.data"
	assert_json stdout '.lost_events == 0 and ([.functions[].calls] | add) > 10000'
}
