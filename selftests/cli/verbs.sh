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
