# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# What a test file says of itself, in lines like "# timeout: ..." or " * timeout: ...".

# directive FILE NAME
directive()
{
	sed -nE "s/^(#| \*) $2: +//p" "$1"
}

# The seconds that each of a file's tests may take.
time_limit()
{
	local limit

	limit=$(directive "$1" timeout)
	echo "${limit:-${TEST_TIMEOUT:-240}}"
}
