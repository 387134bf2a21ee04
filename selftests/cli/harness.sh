# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# The harness itself: a test that goes wrong in any way is counted as failed.

test_counts_every_way_of_failing()
{
	mkdir -p selftests/cli out
	ln -s "$root/selftests/lib" selftests
	sed 's/^| //' > selftests/cli/planted.sh <<-'END'
	| # timeout: 3
	| test_passes() { defer touch "$out/deferred"; }
	| test_command() { false; true; }
	| test_pipe() { false | cat; true; }
	| test_substitution() { x=$(false; echo); true; }
	| test_assertion() { assert_between '' 0 1; }
	| test_status_of_a_skip() { sh -c 'exit 4'; }
	| test_hangs() { sleep 100; }
	| test_skips() { skip no reason; }
	| make_a_file() { touch "$out/made"; }
	| make_no_file() { false; }
	END
	selftests/lib/run-files host out selftests/cli/planted.sh > results
	assert_eq "$(grep -c '^not ok' results)" 7
	assert_grep '^ok .*:passes' results
	assert_grep '^ok .*:skips .* SKIP no reason' results
	assert_eq "$(grep -c '^ok' results)" 2
	assert_grep '^made .*:a_file' results
	[[ -e out/deferred && -e out/made ]]
}

# judges STATUS INPUT FILTER
judges()
{
	printf %s "$2" > input
	assert_status "$1" "$root/selftests/lib/run-test" /dev/null assert_json input "$3"
}

test_assert_json_wants_only_true_and_at_least_once()
{
	judges 0 '{"calls": 1}' '.calls == 1'
	judges 0 '[1, 1]' '.[] == 1'
	judges 1 '{"calls": 2}' '.calls == 1'
	judges 1 '' '.calls == 1'
	judges 1 '[]' '.[] == 1'
	judges 1 '[2, 1]' '.[] == 1'
	judges 1 '2 1' '. == 1'
	judges 1 '{"calls": 0}' .calls
	judges 1 '"true"' .
	judges 1 '1 {' '. == 1'
	echo 1 > input
	assert_status 1 "$root/selftests/lib/run-test" /dev/null assert_json input '. == 2' --args word
}

test_the_table_of_boots_has_every_guest_test()
{
	local file

	cd "$root"
	# shellcheck source=selftests/lib/matrix.sh
	. selftests/lib/matrix.sh
	matrix_lines | awk '{ sub(/:.*/, "", $4); print $1, $4 }' | sort -u > "$OLDPWD/planned"
	for file in selftests/{trace,abi}/*.{sh,c}; do
		[[ ! -e $file ]] || assert_grep "^test $file\$" "$OLDPWD/planned"
	done
	while read -r _ file; do
		[[ -e $file ]] || fail "the table names $file, which is not there"
	done < "$OLDPWD/planned"
}
