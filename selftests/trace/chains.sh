# shellcheck shell=bash disable=SC2016 # for the shells that are recorded
# SPDX-License-Identifier: GPL-2.0
#
# explain follows a wait to its root. The guest only records, and mostly just one command.
#
# engines: kmod bpf

# as NAME PROGRAM ARGUMENT...: a task of that name.
as()
{
	ln -sf "$(type -P "$2")" "$1"
	"./$1" "${@:3}"
}

# contend mutex|rwsem FILE OPTION...: the command is the last of three that wait for the holder.
contend()
{
	load_subject held
	as holder drive held "$1_hold 1 3" &
	as first drive held "$1_queue 1 1" &
	as second drive held "$1_queue 1 2" &
	record -o "$out/$2-$engine.data" -f 'held:*' "${@:3}" -- \
		sh -c 'echo $$ > "$0"; exec drive held "$1_take 20" "$1_queue 1 3"' "$out/$2-$engine.pid" "$1"
	wait
}

# explain NAME FILE OPTION...: into "json" and "text". Its numbers must add up.
explain()
{
	local command=(xtracectl-sanitized explain "$1" -i "$out/$2-$engine.data" "${@:3}")

	"${command[@]}" --json > json
	"${command[@]}" > text
	cat text
	assert_between "$(wc -l < text)" 6 23 lines
	assert_json json '([.causes[].extra_ns] | add) + .other_ns == .slow_ns - .typical_ns and .other_ns >= 0'
	assert_json json '.causes | all(.extra_ns >= ([(.chain // .ran_instead // [])[].extra_ns] | add // 0))'
}

make_record_a_mutex()
{
	contend mutex mutex
}

host_the_holder_of_a_mutex_that_runs()
{
	explain held_take_mutex mutex
	assert_json json '.causes[0] | .state == "sleeping" and (.woken_by | startswith("second")) and
		.chain[0].task == "second" and (.chain | any(.task == "first")) and
		(.chain[-1] | .task == "holder" and .state == "running" and .path == [] and .extra_ns > 200e6)'
	assert_grep '^1\. .* sleeping, waiting for holder \([0-9]+\)$' text
	assert_grep 'passed on by first \([0-9]+\), second' text
}

make_record_an_rwsem_with_every_task()
{
	contend rwsem rwsem -a
}

host_the_holder_of_an_rwsem_with_its_calls_though_p_names_another()
{
	explain held_take_rwsem rwsem -p "$(< "$out/rwsem-$engine.pid")"
	assert_json json '.calls == 21'
	assert_json json '.causes[0].chain | (max_by(.extra_ns) | .task == "holder" and
		.state == "sleeping" and .path == ["held_doze"] and .extra_ns > 350e6) and
		any(.task == "first" and .path == ["held_take_rwsem"] and .through_ns > 350e6) and
		(.[-1] | .tid == null and .state == "interrupt" and (.task | test("timer"; "i")))'
	assert_grep '^ +until (interrupt .*timer|softirq HRTIMER)' text
}

make_record_a_pipe_through_three_processes()
{
	mkfifo go
	as producer bash -c 'read -r < go; read -rt 0.4 <> go; echo' | as relay cat |
		record -o "$out/pipe-$engine.data" -f vfs_read -- bash -c 'echo > go; read -r'
}

host_the_start_of_a_pipe()
{
	explain vfs_read pipe
	assert_json json '.causes[0].chain | .[0].task == "relay" and
		(max_by(.extra_ns) | .task == "producer" and .state == "sleeping" and .extra_ns > 200e6)'
}

make_record_an_fsync()
{
	[[ -d /scratch ]] || return 0
	record -o "$out/fsync-$engine.data" -f jbd2_log_wait_commit -- \
		dd if=/dev/zero of="/scratch/synced-$engine" bs=1M count=8 conv=fsync
}

host_an_fsync_behind_the_journal_and_its_disk()
{
	[[ -e $out/fsync-$engine.data ]] || skip 'this kernel has no disk'
	explain jbd2_log_wait_commit fsync
	assert_json json '.causes | map(select(.state == "sleeping"))[0].chain | map(.task) |
		(.[0] | startswith("jbd2/")) and any(startswith("interrupt virtio"))'
}

make_record_beside_a_hog()
{
	load_subject causes
	ln -s "$(type -P bash)" burner
	taskset 2 ./burner -c 'while :; do :; done' &
	record -o "$out/hog-$engine.data" -f vfs_write -- taskset 2 nice -n 10 drive causes 'sleep 2000 0'
}

host_who_had_the_cpu()
{
	explain vfs_write hog
	assert_json json '.causes[0] | .state == "runnable" and .ran_instead[0].task == "burner" and
		.ran_instead[0].extra_ns > .extra_ns / 2'
	assert_grep 'burner \([0-9]+\) had the CPU' text
}

# The timer must not land on the recorder, in which nothing is recorded.
make_record_a_slow_connect()
{
	defer sysctl -q kernel.timer_migration=1
	sysctl -q kernel.timer_migration=0
	taskset -p 2 $BASHPID
	record -o "$out/connect-$engine.data" -a -f inet_stream_connect,tcp_retransmit_timer,tcp_v4_rcv \
		-- taskset 1 slow-connect
}

host_the_timer_behind_the_softirq_that_woke_it()
{
	explain inet_stream_connect connect
	assert_json json '.causes[0] | .woken_by == "softirq NET_RX" and
		(.chain | map([.task, .path[0]])) ==
		[["softirq NET_RX", "tcp_v4_rcv"], ["softirq TIMER", "tcp_retransmit_timer"]] and
		.chain[1].extra_ns > 900e6'
	assert_grep '^ +tcp_retransmit_timer$' text
}

make_record_without_other_tasks()
{
	contend mutex alone --no-other-tasks
}

host_no_chain_is_made_up_without_them()
{
	explain held_take_mutex alone
	assert_json json '.causes[0] | (.woken_by | startswith("second")) and .chain == []'
}
