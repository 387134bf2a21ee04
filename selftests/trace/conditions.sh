# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# Both engines in hard conditions: calls that are open at the start, losses, signals,
# namespaces, and the functions that a tracer itself depends on.
#
# engines: kmod bpf
# timeout: 400
. "$root/selftests/lib/trace.sh"

readonly tree=subject_outer,subject_middle,subject_leaf

test_a_process_that_sleeps_inside_a_function_at_the_start()
{
	local sleeper

	load_subject
	drive subject wait 'tree 10' wait &
	sleeper=$!
	wait_until is_inside $sleeper subject_wait
	begin_recording data -p $sleeper -f "subject_wait,$tree"
	act subject 'tree 7' wake wake
	wait $sleeper
	end_recording data
	tally data
	assert_eq "${cell[subject_wait.calls]} ${cell[subject_outer.calls]}" '1 10'
	assert_eq "${cell[subject_leaf.calls]} ${cell[subject_leaf.incomplete]}" '62 0'
	# The return of a call that began before a BPF hook is not seen at all.
	[[ $engine == bpf ]] || assert_eq "${cell[subject_wait.incomplete]}" 1
}

test_a_stopped_recorder_with_the_smallest_buffer()
{
	local file=$out/loss-$engine.data

	load_subject
	begin_recording "$file" -a -m 64K -f "$tree,subject_wait"
	kill -STOP "${recorder[$file]}"
	wait_until is_in_state "${recorder[$file]}" T
	# The first wait ends, and the second begins, while records are being lost.
	taskset 2 drive subject wait 'tree 20000' wait &
	wait_until is_inside $! subject_wait
	taskset 2 drive subject 'tree 20000' wake
	sleep 2
	wait_until is_inside $! subject_wait
	kill -CONT "${recorder[$file]}"
	sleep 1
	act subject wake
	wait $!
	end_recording "$file"
	assert_grep 'lost [0-9,]+ events' "${file##*/}.stderr"
}

host_the_loss_is_counted_and_no_call_spans_it()
{
	assert_status 0 xtracectl report --json -i "$out/loss-$engine.data"
	assert_grep 'lost' stderr
	assert_json stdout '.lost_events + 2 * ([.functions[] | .calls + .incomplete] | add) >= 2 * 9 * 40000'
	assert_json stdout '.duration_ns as $all | all(.functions[]; (.max_ns // 0) <= $all)'
	assert_json stdout '.functions[] | select(.name == "subject_wait") | .calls == 0 and .incomplete > 0'
}

# Nothing but the recorder calls ppoll() here, and it waits in it.
test_ctrl_c_ends_cleanly_and_the_recorder_is_left_out()
{
	local pid

	[[ $engine != kmod ]] || load_xtrace
	load_subject
	env --default-signal=INT xtracectl record --engine "$engine" -a -f subject_other,do_sys_poll,vfs_write &
	pid=$!
	wait_until test -e xtrace.data
	act subject 'other 77'
	sleep 1.2
	kill -INT $pid
	wait $pid
	assert_counts xtrace.data subject_other=77
	xtracectl replay --json > replay.json
	assert_grep "\"tid\": ?$BASHPID," replay.json
	assert_no_grep "\"tid\": ?$pid," replay.json
	assert_eq "$(stat -c %a xtrace.data)" 600
	assert_nothing_patched
}

# Attaching them all would take BPF on 6.1 many times the test's limit.
test_ctrl_c_while_attaching_3000_functions()
{
	[[ $engine != kmod ]] || load_xtrace
	env --default-signal=INT xtracectl record --engine "$engine" -a -f 'tcp_*,ip*,dev*,pci*' &
	wait_until grep -q . $tracefs/enabled_functions
	kill -INT $!
	wait $! || assert_eq $? 1
	assert_nothing_patched
	unload_xtrace
}

slow_a_second_user_and_its_kill_cost_the_first_nothing()
{
	load_subject
	begin_recording first -a -f subject_leaf,subject_other
	act subject 'leaf 100'
	begin_recording second -a -f subject_leaf,subject_outer
	act subject 'leaf 20' 'other 3'
	kill -KILL "${recorder[second]}"
	wait "${recorder[second]}" || true
	act subject 'leaf 4000'
	end_recording first
	assert_counts first subject_leaf=4120 subject_other=3
}

test_in_a_pid_namespace_with_kernel_pointers_hidden()
{
	load_subject
	[[ $engine != kmod ]] || load_xtrace
	defer sysctl -q kernel.kptr_restrict=0
	sysctl -q kernel.kptr_restrict=2
	# Apart, since the kernel skips a BPF program while it is preempted on that CPU.
	taskset -p 1 $BASHPID
	taskset 2 work getppid forever &
	unshare --pid --fork --mount-proc \
		xtracectl record --engine "$engine" -f "${sys}getppid" -- work getppid 5000
	assert_counts xtrace.data "${sys}getppid=5000"
	xtracectl replay --json > replay.json
	assert_no_grep '"tid": ?[0-9]{2}' replay.json
}

make_what_a_tracer_itself_depends_on()
{
	local patterns='*spin_lock*,*rcu_read_*,preempt_*,*idle*'

	# BPF on 6.1 detaches a few functions a second.
	[[ $engine$kernel$TEST_FULL != bpf6.1 ]] || patterns='_raw_spin_lock*,*rcu_read_*,preempt_*,*_idle_*_tick'
	record -a -f "$patterns" -o "$out/hazards-$engine.data" -- work load 20
	xtracectl list --engine "$engine" --refused --json "$patterns" > "$out/hazards-$engine.json"
}

host_the_machine_lived_and_each_refusal_has_a_reason()
{
	xtracectl report --json -i "$out/hazards-$engine.data" > report.json
	assert_json report.json '.functions[] | select(.name == "_raw_spin_lock") | .calls > 100'
	assert_json "$out/hazards-$engine.json" 'length > 0 and all(.[]; .refused | length > 0)'
}

test_a_cgroup_that_is_removed_and_made_again()
{
	local group=/sys/fs/cgroup/service calls

	load_subject
	mkdir $group
	begin_recording data -G $group -f subject_leaf
	for calls in 10 500; do
		mkdir -p $group
		(echo $BASHPID > $group/cgroup.procs && exec drive subject "leaf $calls")
		rmdir $group
		[[ $engine != kmod ]] || assert_grep 'watches nothing' <(xtracectl status)
		act subject 'leaf 3'
	done
	end_recording data
	assert_counts data subject_leaf=510
}

test_a_task_that_is_moved_into_the_cgroup_while_it_runs()
{
	local group=/sys/fs/cgroup/joined

	load_subject
	mkdir $group
	defer rmdir $group
	defer tidy_jobs
	taskset -p 1 $BASHPID
	begin_recording data -G $group -f subject_busy
	taskset 2 chrt -f 1 drive subject 'busy 1000000 1000' &
	wait_until is_driving $!
	echo $! > $group/cgroup.procs
	sleep 0.2
	kill -KILL $!
	end_recording data
	tally data
	assert_between "${cell[subject_busy.calls]:-0}" 1 1000000
}

# The rest of the selection takes BPF from trampolines to one link, where there is such a thing.
test_functions_that_tail_call_each_other()
{
	local more=

	load_subject exits
	! has_multi_attach || more=,$crowd
	record -f "exits_p[io]ng$more" -- drive exits 'ping 1 4'
	assert_counts xtrace.data exits_ping=3 exits_pong=2
}

test_tracing_ends_on_time_whatever_the_output_does()
{
	local pid

	[[ $engine != kmod ]] || load_xtrace
	load_subject
	mkfifo unread
	exec 3<> unread
	dd if=/dev/zero of=unread bs=4096 count=15 status=none
	xtracectl record --engine "$engine" -a -f subject_leaf --duration 2s -o - > unread &
	pid=$!
	wait_until grep -q subject_leaf $tracefs/enabled_functions
	while grep -q subject_leaf $tracefs/enabled_functions; do
		act subject 'leaf 20000'
	done
	kill $pid
	assert_status 1 wait $pid
}

test_more_processes_than_descriptors()
{
	local pids=()

	load_subject
	mkfifo silent
	while ((${#pids[@]} < 130)); do
		read -r _ <> silent &
		pids+=($!)
	done
	ulimit -n 128
	begin_recording data -p "${pids[*]} $BASHPID" -f subject_leaf
	act subject 'leaf 5'
	end_recording data
	assert_counts data subject_leaf=5
}

slow_buffers_fit_the_cgroups_memory()
{
	local group=/sys/fs/cgroup/small

	[[ $engine != kmod ]] || load_xtrace
	load_subject
	echo +memory > /sys/fs/cgroup/cgroup.subtree_control
	mkdir $group
	defer rmdir $group
	echo 128M > $group/memory.max
	(
		echo $BASHPID > $group/cgroup.procs
		record -f subject_leaf -- drive subject 'leaf 5'
		[[ $engine == bpf ]] || exit 0
		assert_status 1 record -m 128M -f subject_leaf -- true
		assert_grep '-m.*memory\.max|memory\.max.*-m' stderr
	)
	assert_counts xtrace.data subject_leaf=5
}
