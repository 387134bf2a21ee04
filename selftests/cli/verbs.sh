# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# What every verb has in common. Nothing here traces.

verbs()
{
	xtracectl --help | sed -nE 's/^  ([a-z]+) .*/\1/p'
}

test_each_verb_has_help_that_fits_a_terminal()
{
	local verb

	assert_eq "$(verbs | sort | xargs)" \
		'check diff disable enable errors explain export list record replay report snapshot start status stop top'
	for verb in $(verbs); do
		xtracectl help "$verb" > said
		assert_grep "^usage: xtracectl $verb " said
		assert_no_grep '^.{101}' said
	done
}

test_wrong_usage_is_status_2()
{
	assert_status 2 xtracectl
	assert_status 2 xtracectl reprot
	assert_grep 'did you mean report' stderr
	assert_status 2 xtracectl check --jsno
	assert_grep 'check has no option --jsno' stderr
	assert_status 2 xtracectl check --json --csv
	assert_status 2 xtracectl report -i
	assert_grep '-i needs an argument' stderr
}

test_output_that_cannot_be_written_is_an_error()
{
	assert_status 1 sh -c 'xtracectl --help > /dev/full'
	assert_grep 'No space left' stderr
}

test_the_manual_explains_every_row_of_check()
{
	local names name

	names=$(grep -ohPz '(add\(\s*diagnosis, |X\([A-Z]+, |\t\{ )"\K[a-z-]+(?=",)' "$root/userspace/engine/check.c" \
		"$root"/userspace/arch/*/port.c "$root"/kmod/arch/*/shared.h | tr '\0' '\n' | sort -u)
	assert_between "$(wc -l <<< "$names")" 20 40 rows
	for name in $names; do
		assert_grep "^\| (.*, )?\`$name\`" "$root/docs/recording.md"
	done
}
