# shellcheck shell=bash disable=SC2016 # for jq, and for the shell that is recorded
# SPDX-License-Identifier: GPL-2.0
#
# --value, --where, --stack, -e and --min-time on selftests/kmod/queries.c, and the verbs that read them.
#
# engines: kmod bpf
. "$root/selftests/lib/trace.sh"

debug_information=()
[[ $arch != arm ]] || debug_information=("--source=$modules/subjects/queries.ko")

# query NAME OPTION... -- COMMAND...
query()
{
	load_subject queries
	record -o "$out/query-$1-$engine.data" "${debug_information[@]}" "${@:2}"
}

# read_back VERB NAME OPTION...: as JSON, into "json".
read_back()
{
	xtracectl "$1" --json -i "$out/query-$2-$engine.data" "${@:3}" > json
}

readonly by_name='map(.values | map({(.name): .value}) | add)'

make_values()
{
	query values --args -f 'queries_files,queries_network,queries_block' --stack queries_leaf \
		--value 'queries_visit: outer->id, outer->colour, outer->inner->count, outer->inner->flag' \
		--value 'queries_visit: outer->inner->small, port = ntohs(outer->inner->port), outer->inner->name,
			 third = outer->inner->array[2], str(outer->inner->label),
			 cast = ((struct queries_inner *)opaque)->count, low = outer->id & 0xf, current->pid' \
		-- drive queries 'visit 10' nowhere known
}

host_values_follow_fields_bits_arrays_and_casts()
{
	read_back replay values -f queries_visit
	assert_json json -s "$by_name"' | .[:2] | map(del(.pid)) == [
		{id: 1099511627776, colour: 1, count: -7, flag: 1, small: -3, port: 443, name: "even",
		 third: 30, label: "a \"label\"", cast: -7, low: 0},
		{id: 1099511627777, colour: 2, count: 9, flag: 0, small: 5, port: 80, name: "odd",
		 third: 31, label: null, cast: 9, low: 1}]'
	assert_json json -s 'all(.values[-1].value == .tid)'
}

host_a_bad_pointer_and_a_devices_memory_are_unread()
{
	read_back replay values -f queries_visit
	assert_json json -s "$by_name"' | .[10:] | map([.low, .count, .name, .cast]) ==
		[range(4) | [., null, null, null]]'
}

host_well_known_types_explain_themselves()
{
	local path=/proc/sys/kernel/ostype

	# The debug information of a module has no struct mount.
	[[ $arch != arm ]] || path=ostype
	read_back replay values -f queries_files,queries_network,queries_block
	assert_json json -s --arg path "$path" '.[0] | .tid as $tid | .args | map(.text) |
		.[:2] == [$path, "ostype"] and (.[2] | test("^0:[0-9]+ inode [0-9]+$")) and .[3] == "drive (\($tid))"'
	assert_json json -s '.[1:] | map(.args[].text) == ["192.0.2.1:40000 -> 198.51.100.2:443", "eth7",
		"1500 bytes", "8:16 sector 2048, 4096 bytes", "8:16 sector 64, 512 bytes"]'
}

host_a_stack_has_the_callers_that_are_not_selected()
{
	read_back replay values -f queries_leaf
	assert_json json -s '.[:2] | map(.stack[:2]) == [["queries_visit", "queries_even"], ["queries_visit", "queries_odd"]]'
	# With the tracer's cost taken out, so short a call can have no time left, and then no line.
	xtracectl export --to folded --no-compensate -f queries_leaf -i "$out/query-values-$engine.data" |
		sed 's/ \[queries\]//g' > stacks
	assert_grep 'queries_odd;queries_visit;queries_leaf ' stacks
	read_back report values -f queries_leaf --by stack
	assert_json json '.functions | map(select(.by.stack | tostring | test("queries_odd")).calls) == [5]'
}

host_a_call_names_its_parent()
{
	read_back replay values
	assert_json json -s '(map(.id) | unique | length) == length and .[0].parent == null and .[1].parent == .[0].id'
	read_back report values -f queries_leaf,queries_visit --by caller
	assert_json json '.functions | map(select(.name == "queries_leaf") | [.by.caller, .calls]) == [["queries_visit", 14]]'
}

host_report_groups_and_sums()
{
	read_back report values -f queries_visit --by name --sum size
	assert_json json '.functions | map([.by.name, .calls, .sum]) | sort ==
		[[null, 4, 6144], ["even", 5, 20480], ["odd", 5, 25600]]'
}

host_the_reading_verbs_take_where()
{
	read_back replay values -f queries_visit --where 'queries_visit: result < 0 || name ~ "o*" && size > 6K'
	assert_json json -s 'map(.args[1].value / 1024) == [0, 7, 9, 0]'
}

make_conditions()
{
	query where --args -f queries_leaf --under queries_visit \
		--where 'queries_visit: size >= 4K && outer->colour == QUERIES_BLUE || outer->inner->name ~ "ev?n" && !size' \
		-- drive queries 'visit 10' nowhere
}

host_only_matching_calls_and_what_is_beneath_them_are_kept()
{
	read_back replay where
	assert_json json -s 'map([.name[8:], .depth, .duration_ns != null]) == [range(4) | ["visit", 0, true], ["leaf", 1, true]]'
	assert_json json -s 'map(select(.depth == 0).args[1].value / 1024) == [0, 5, 7, 9]'
}

make_tracepoints()
{
	query events -f "${sys}execve" -e 'sched:sched_process_ex[e]*' -- sh -c 'drive queries visit; true'
}

host_a_tracepoint_lies_in_the_call_that_it_fires_in()
{
	read_back replay events
	assert_json json -s '(map(select(.tracepoint)) | last) as $fired | $fired.name == "sched:sched_process_exec" and
		any(.[]; .id == $fired.parent and (.name | endswith("execve")))'
	[[ $arch == arm ]] || assert_json json -s 'map(select(.tracepoint)) | last |
		.args[0].text == "drive (\(.tid))" and .args[1].value == .tid'
	xtracectl export --to chrome -i "$out/query-events-$engine.data" > json
	assert_json json 'any(.traceEvents[]; .name == "sched:sched_process_exec")'
}

make_long_calls()
{
	load_subject
	query long -f subject_leaf,subject_sleep --min-time 300ms -- drive subject 'leaf 500' 'sleep 1 400000'
}

host_short_calls_stay_out_of_the_file_and_report_says_so()
{
	read_back report long 2> said
	assert_json json '.functions | map([.name, .calls]) == [["subject_sleep", 1]]'
	assert_grep 'min-time' said
}

test_a_mistake_is_pointed_at()
{
	assert_status 1 query mistake --value 'queries_visit: outer->iner->count' -- touch ran
	assert_grep "no field iner.*inner" stderr
	assert_grep '^ {24}\^$' stderr
	[[ ! -e ran ]] || fail 'the command ran'
}

slow_rejected_calls_fill_no_buffer()
{
	query few -m 64K --where 'queries_visit: size == 70000K' -- drive queries 'visit 100000'
	read_back report few
	assert_json json '.lost_events == 0 and (.functions | map([.calls, .incomplete]) == [[1, 0]])'
}

slow_a_hooked_call_has_its_stack_and_its_end()
{
	query hooked -C 0 --under queries_visit --where 'queries_visit: size == 1K' --stack queries_visit -- \
		taskset 1 drive queries 'visit 3'
	read_back replay hooked
	assert_json json -s 'map([.stack[0], .duration_ns != null]) == [["queries_odd", true]]'
}

slow_tracepoints_at_a_switch_and_atop_an_interrupts_stack()
{
	local entry

	load_subject
	[[ $arch == x86 ]] && entry='irq_vectors:*' || entry='ipi:*'
	[[ $engine != kmod ]] || { load_xtrace && xtracectl start -a -f subject_other && defer xtracectl stop; }
	query all -a -f subject_sleep -e "sched_switch,$entry" -- drive subject 'sleep 20 2000'
	read_back replay all
	assert_json json -s 'map(select(.name == "subject_sleep").id) as $sleeps |
		map(select(.name == "sched:sched_switch" and IN(.parent; $sleeps[]))) | length >= 20'
}

slow_a_budget_refuses_what_it_cannot_measure()
{
	[[ $engine == kmod ]] || skip 'a budget needs the module'
	assert_status 1 query budget --max-overhead 5% --where 'queries_visit: size' -- true
	assert_grep 'cannot measure' stderr
}

slow_a_trigger_heeds_the_condition()
{
	[[ $engine == kmod ]] || skip 'triggers need the module'
	query trigger --args --trigger 'queries_visit>0ns' --where 'queries_visit: size == 3K' -- drive queries 'visit 10'
	read_back replay trigger
	assert_json json -s 'map([.args[1].value, .trigger]) == [[3072, true]]'
}

slow_a_flight_recorders_snapshot_has_the_values()
{
	[[ $engine == kmod ]] || skip 'a flight recorder needs the module'
	load_xtrace
	load_subject queries
	xtracectl start "${debug_information[@]}" --value 'queries_visit: outer->inner->count'
	defer xtracectl stop
	drive queries 'visit 2'
	xtracectl snapshot "${debug_information[@]}" -o "$out/query-flight-$engine.data"
	read_back replay flight
	assert_json json -s "$by_name"' == [{count: -7}, {count: 9}]'
}

slow_top_groups()
{
	load_subject queries
	[[ $engine != kmod ]] || load_xtrace
	xtracectl top --engine "$engine" "${debug_information[@]}" --value 'queries_visit: outer->inner->name' \
		--by name --sum size --json -- drive queries 'visit 10' > json
	assert_json json -s '[.[].functions[] | select(.by.name == "odd").sum] | add == 25600'
}

slow_fields_complete()
{
	[[ $arch != arm && $engine == kmod ]] || skip 'it takes BTF'
	load_xtrace
	xtracectl --complete record --value 'vfs_read: file->f_ino' > offers
	assert_grep 'file->f_inode$' offers
}

slow_a_module_that_is_yet_to_load_is_refused()
{
	unload_subject queries
	assert_status 1 record --wait --value 'queries:queries_visit: size' -- true
	assert_grep 'load' stderr
}

# The cases of docs/guide.md.
slow_which_files_have_the_slowest_reads()
{
	[[ $arch != arm ]] || skip 'it takes BTF'
	record --args -f vfs_read -- cat /proc/version > /dev/null
	xtracectl report --json --by file > json
	assert_json json 'any(.functions[]; .by.file == "/proc/version" and .calls == 2)'
}

slow_which_callers_allocate_more_than_64_kib()
{
	[[ $arch != arm ]] || skip 'it takes BTF'
	load_subject queries
	record --where '*kvmalloc_node*: size > 64K' --stack '*kvmalloc_node*' -- \
		drive queries 'allocate 3 65537' 'allocate 2 4096'
	xtracectl report --json --by stack > json
	assert_json json '.functions | length == 1 and .[0].calls == 3 and any(.[0].by.stack[]; . == "run_allocate")'
}

slow_what_happens_beneath_a_connect_to_one_port()
{
	[[ $arch != arm ]] || skip 'it takes BTF'
	ip link set lo up
	record -f tcp_connect --under tcp_v4_connect \
		--where 'tcp_v4_connect: ntohs(((struct sockaddr_in *)uaddr)->sin_port) == 5432' -- \
		bash -c 'for port in 80 5432 443; do : < /dev/tcp/127.0.0.1/$port; done 2> /dev/null; true'
	assert_counts xtrace.data tcp_v4_connect=1 tcp_connect=1
}
