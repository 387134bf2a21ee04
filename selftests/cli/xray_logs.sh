# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# Logs that compiler-rt writes, read by xtracectl and by llvm-xray.
. "$root/selftests/lib/xray.sh"

FLIGHT=buffer_size=4096:buffer_max=200

# assert_rounds REPORT N
assert_rounds()
{
	# shellcheck disable=SC2016 # jq's variable
	assert_json "$1" --argjson n "$2" '.engine == "xray" and all(.functions[]; .incomplete == 0) and
		([.functions[] | {(.name): (.calls / $n)}] | add) ==
		{outer: 1, middle: 2, leaf: 7, jumper: 1, recurse: 4, with_argument: 1}'
}

report()
{
	xtracectl-sanitized report --json --instr-map program -i "$@"
}

# put FILE OFFSET BYTES
put()
{
	printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# A YAML log at 1 GHz with a record for each "KIND FUNCTION TIME".
yaml_log()
{
	local kind id time

	printf 'header: { version: 1, cycle-frequency: 1000000000 }\nrecords:\n'
	printf '%s\n' "$@" | while read -r kind id time; do
		echo "- { func-id: $id, function: f$id, thread: 5, kind: function-$kind, tsc: $time }"
	done
}

test_times_equal_llvm_xrays()
{
	local log

	build_program
	write_log basic basic '' 1 200
	write_log flight fdr $FLIGHT 1 200 events
	for log in basic flight; do
		report $log --tail-calls split > report.json
		assert_rounds report.json 200
		assert_accounts_agree $log program report.json
	done
}

# llvm-xray accounts for several threads only once it has sorted them, as YAML of version 1.
test_threads_and_yaml()
{
	local log

	build_program
	write_log basic basic '' 3 100
	write_log flight fdr $FLIGHT 3 100 events
	for log in basic flight; do
		llvm-xray-19 convert --symbolize --output-format=yaml --instr_map=program $log > log.yaml
		sed 's/^  version: .*/  version: 1/' log.yaml > first.yaml
		report $log --tail-calls split > report.json
		assert_rounds report.json 300
		assert_accounts_agree first.yaml program report.json
		xtracectl-sanitized report --json --tail-calls split -i log.yaml > yaml.json
		diff <(jq 'del(.functions[].offset)' report.json) <(jq 'del(.functions[].offset)' yaml.json)
	done
}

test_arguments_and_events()
{
	local log

	build_program
	write_log basic basic '' 1 3
	write_log flight fdr $FLIGHT 1 3 events
	llvm-xray-19 convert --output-format=yaml flight > yaml
	for log in basic flight yaml; do
		xtracectl replay --json --instr-map program -i $log > calls
		assert_eq "$(grep with_argument calls | grep -oE '"value": ?[0-9]+' | grep -oE '[0-9]+' | xargs)" \
			"$((0x7edcba9800000000)) $((0x7edcba9800000001)) $((0x7edcba9800000002))" $log
		[[ $log == basic ]] || assert_eq "$(xtracectl replay -i $log | grep -c 'a round')" 3 events
	done
}

test_a_tail_call_lasts_until_its_callee_returns()
{
	build_program
	write_log log basic '' 1 1
	xtracectl replay --json --instr-map program -i log | jq -s . > calls.json
	# shellcheck disable=SC2016 # jq's variables
	assert_json calls.json '(map(.name) | index("jumper")) as $at | .[$at] as $jumper | .[$at + 1] |
		.name == "leaf" and .depth == $jumper.depth + 1 and
		.start_ns + .duration_ns == $jumper.start_ns + $jumper.duration_ns'
}

# The log alone looks as if jumper had jumped to recurse; the binary shows that it cannot.
test_a_tail_callee_that_logs_nothing()
{
	build_program
	write_log log basic '' 1 1
	llvm-xray-19 convert --symbolize --output-format=yaml --instr_map=program log | grep -v 'function: leaf' > yaml
	assert_status 0 xtracectl replay --json --instr-map program -i yaml
	assert_grep '1 call left by a tail jump' stderr
	assert_json stdout -s 'map(select(.name == "recurse"))[0].depth == 1'
}

test_unmatched_entries_and_exits_are_incomplete()
{
	yaml_log 'exit 9 10' 'enter 1 20' 'enter 2 30' 'enter 3 40' 'exit 8 45' 'exit 2 50' 'exit 1 70' 'enter 4 80' > log
	xtracectl-sanitized report --json -i log > report.json
	assert_json report.json '([.functions[] | {(.name): [.calls, .incomplete, .total_ns]}] | add) ==
		{f1: [1, 0, 50], f2: [1, 0, 20], f3: [0, 1, 0], f4: [0, 1, 0], f8: [0, 1, 0], f9: [0, 1, 0]}'
}

test_a_flight_recorder_that_has_wrapped()
{
	build_program
	write_log log fdr buffer_size=4096:buffer_max=5 1 1000
	xtracectl replay --json --instr-map program -f with_argument -i log |
		grep -oE '"value": ?[0-9]+' | grep -oE '[0-9]+' > values
	assert_between "$(wc -l < values)" 40 100 'rounds kept'
	assert_eq "$(xargs < values)" "$(seq "$(head -n 1 values)" $((0x7edcba9800000000 + 999)) | xargs)"
}

# bytes SIZE VALUE [SIZE VALUE]...: little-endian
bytes()
{
	local i

	while (($#)); do
		for ((i = 0; i < $1; i++)); do
			printf '%b' "\\0$(printf %o $((i < 8 ? $2 >> 8 * i & 255 : 0)))"
		done
		shift 2
	done
}

# compiler-rt 19 writes only version 5. In this log, function 1 lasts 700 ns around an
# event, and calls function 2 for 200 ns.
old_flight_log()
{
	bytes 2 "$1" 2 1 4 3 8 1000000000 8 $(($1 == 1 ? 128 : 0)) 8 0
	case $1 in
	2) bytes 1 15 15 100 ;;
	3 | 4) bytes 1 15 15 116 ;;
	esac
	bytes 1 1 15 77 1 9 15 5
	(($1 < 3)) || bytes 1 19 15 70
	bytes 1 5 2 3 13 1000
	bytes 4 $((1 << 4)) 4 0 4 $((2 << 4)) 4 100 4 $((2 << 4 | 2)) 4 200
	bytes 1 11 4 4 8 1400 3 3
	printf 'ping'
	bytes 4 $((1 << 4 | 2)) 4 400
	(($1 > 1)) || bytes 1 3 15 0 12 0
}

test_flight_recorder_versions()
{
	local version

	build_program
	for version in 1 2 3 4; do
		old_flight_log $version > log
		report log > report.json
		assert_json report.json '[.functions[].max_ns] | sort == [200, 700]'
		# llvm-xray no longer passes over the padding of version 1.
		((version == 1)) || assert_accounts_agree log program report.json
		xtracectl replay -i log > calls
		assert_grep ping calls
	done
}

test_basic_versions()
{
	build_program
	write_log log basic '' 1 5
	report log > newest.json
	# Before version 3, a pid is padding that may hold anything. This one is an argument's.
	put log $((32 * 31 + 12)) '\xff\xff'
	assert_status 3 report log
	assert_grep "argument record at offset $((32 * 31)) is for process" stderr
	for version in 1 2; do
		put log 0 "\\x0$version"
		report log | cmp - newest.json
	done
	put log 0 '\x04'
	assert_status 1 report log
	assert_grep 'XRay basic log of version 4; versions 1 to 3 are known' stderr
}

test_a_stray_argument_record_is_named_by_offset()
{
	local argument=$((32 * 31))

	build_program
	write_log log basic '' 1 5
	{ head -c 32 log; dd if=log bs=32 skip=31 count=1 status=none; tail -c +33 log; } > first
	assert_status 3 report first
	assert_grep "argument record at offset 32 follows no function's entry" stderr
	assert_rounds stdout 5

	put log $((argument + 4)) '\x63'
	assert_status 3 report log
	assert_grep "argument record at offset $argument is for function 99 " stderr
}

test_a_log_cut_short_gives_what_is_whole()
{
	local log

	build_program
	write_log basic basic '' 1 50
	write_log flight fdr $FLIGHT 1 50
	llvm-xray-19 convert --output-format=yaml basic > yaml
	for log in basic flight yaml; do
		# Inside a record, in each format.
		head -c -$(($(tail -n 2 yaml | wc -c) - 25 | 1)) $log > short
		assert_status 3 report short
		assert_grep 'offset|line' stderr
		assert_json stdout '.functions[] | select(.name == "outer") | .calls == 49'
	done
}

test_yaml_as_people_save_it()
{
	local form

	yaml_log 'enter 1 10' 'exit 1 30' > clean
	xtracectl report --json -i clean > clean.json
	assert_json clean.json '.functions[0] | .name == "f1" and .total_ns == 20'
	{ printf '\xef\xbb\xbf# a comment\r\n---\r\n'; sed 's/$/\r/' clean; } > windows
	iconv -t UTF-16 clean > wide
	{ tail -n +2 clean; head -n 1 clean; } > reordered
	for form in windows wide reordered; do
		xtracectl-sanitized report --json -i $form | cmp - clean.json
	done
	xtracectl report --json -i - < <(cat clean) | cmp - clean.json

	sed '4s/tsc: 30/tsc: 3e1/' clean > wrong
	assert_status 3 xtracectl report -i wrong
	assert_grep "line 4: expected a whole number, not '3e1'" stderr
}

test_names_need_the_right_binary()
{
	build_program
	write_log log basic '' 1 1
	assert_status 0 xtracectl report --json -i log
	assert_grep 'add --instr-map' stderr
	assert_json stdout 'all(.functions[].name; test("^#[1-6]$"))'
	assert_status 1 xtracectl report -i log --instr-map /bin/sh
	assert_grep 'has no XRay map' stderr
}

# The second build has one function more, in front, so that all the numbers differ.
# Before LLVM 11 a map held addresses, which the dynamic linker filled in.
test_a_map_with_dynamic_relocations()
{
	cc -pie -fPIE -o program -xc - <<-'END'
		int main(void) { return 0; }
		asm(".section xray_instr_map, \"aw\"; .quad main, main; .byte 0, 1, 1; .zero 13");
	END
	head -c 16 /dev/zero > map
	printf '\0\1\1' >> map
	truncate -s 32 map
	objcopy --update-section xray_instr_map=map program
	perl -e 'print pack "vvVQx16", 3, 0, 3, 1e9; print pack "vCClQVVx8", 0, 0, $_, 1, 1 + $_, 5, 1 for 0, 1' > log
	report log > report.json
	assert_json report.json '.functions | map(.name) == ["main"]'
}

test_diff_takes_a_map_for_each_log()
{
	build_program
	write_log old basic '' 1 5
	mv program old-program
	echo '__attribute__((xray_always_instrument)) void first(void) {}' > first.c
	build_program first.c
	write_log new basic '' 1 10
	xtracectl diff old new --instr-map old-program --instr-map program --json > diff.json
	assert_json diff.json 'length == 6 and all(.new_calls == 2 * .old_calls)'
}

test_every_reading_verb_takes_a_log()
{
	local format

	build_program
	write_log log fdr $FLIGHT 2 20
	xtracectl explain outer -i log --instr-map program > shown.explain
	xtracectl diff log log --instr-map program --json > diff.json
	xtracectl report --tree -i log --instr-map program > shown.tree
	for format in chrome folded dot; do
		xtracectl export --to $format -i log --instr-map program > shown.$format
	done
	assert_eq "$(grep -L outer shown.*)" ''
}

test_cxx_names()
{
	local log

	clang++-19 -O1 -fxray-instrument -o program "$root/selftests/xray/names.cc"
	XRAY_OPTIONS=patch_premain=true:xray_mode=xray-basic:xray_logfile_base=written. \
		XRAY_BASIC_OPTIONS=func_duration_threshold_us=0 ./program
	mv written.* basic
	report basic > report.json
	assert_accounts_agree basic program report.json
	assert_json report.json '.functions | length == 4 and any(.name == "store::Table<int>::operator[](int)")'

	llvm-xray-19 convert --symbolize --output-format=yaml --instr_map=program basic > yaml
	for log in 'basic --instr-map=program' yaml; do
		# shellcheck disable=SC2086 # a file and an option
		xtracectl-sanitized report --json -f find,hidden -i $log > chosen.json
		assert_json chosen.json '[.functions[].name] | sort == ["(anonymous namespace)::hidden[abi:v2]()",
			"long store::Table<int>::find<char>(int, void (*)(char)) const"]'
	done
	report basic -f _ZN5store5TableIiEixEi > chosen.json
	assert_json chosen.json '.functions | length == 1'
}

test_a_hundred_thousand_threads_fit_in_100_mb()
{
	perl -e 'print pack "vvVQx16", 3, 0, 3, 1e9;
		for $thread (1 .. 100000) {
			print pack "vCClQVVx8", 0, 0, $_, 1, 10 * $thread + $_, $thread, 1 for 0, 1;
		}' > log
	prlimit --data=100000000 xtracectl report --json -i log > report.json
	assert_json report.json '.functions[0].calls == 100000'
}
