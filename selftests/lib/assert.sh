# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# What every shell test can call.

fail()
{
	local frame

	echo "$*" >&2
	for ((frame = 1; frame < ${#FUNCNAME[@]} - 1; frame++)); do
		echo "  in ${FUNCNAME[frame]}, ${BASH_SOURCE[frame]##*/}:${BASH_LINENO[frame - 1]}" >&2
	done
	exit 1
}

skip()
{
	echo "$*"
	exit 4
}

# Runs a command when the test ends, however it does; the last deferred runs first.
defer()
{
	deferred=("${*@Q}" "${deferred[@]}")
}

# assert_eq ACTUAL EXPECTED [WHAT]
assert_eq()
{
	[[ $1 == "$2" ]] || fail "${3:+$3: }got '$1', expected '$2'"
}

# assert_between ACTUAL LEAST MOST [WHAT]
assert_between()
{
	if [[ ! $1 =~ ^-?[0-9]+$ ]] || (($1 < $2 || $1 > $3)); then
		fail "${4:+$4: }got '$1', expected $2 to $3"
	fi
}

# assert_grep EXTENDED-REGEX FILE
assert_grep()
{
	grep -qE -- "$1" "$2" || fail "no '$1' in $2:"$'\n'"$(head -n 30 "$2")"
}

assert_no_grep()
{
	[[ -r $2 ]] || fail "cannot read $2"
	! grep -E -m 10 -- "$1" "$2" >&2 || fail "'$1' is in $2"
}

# assert_json FILE JQ-ARGUMENT...: the filter gives true, and nothing else, at least once.
# jq's own -e judges only the last output, and in 1.6 passes if there is no input.
assert_json()
{
	local outputs

	if ! outputs=$(jq -c "${@:2}" < "$1") || [[ -z $outputs ]] || grep -qvx true <<< "$outputs"; then
		fail "not true of $1: ${*:2}"$'\n'"it gave: ${outputs::200}"$'\n'"$(head -c 1500 "$1")"
	fi
}

# assert_status STATUS COMMAND...: leaves what it printed in the files stdout and stderr.
assert_status()
{
	local status=0

	"${@:2}" > stdout 2> stderr || status=$?
	((status == $1)) || fail "status $status, expected $1: ${*:2}"$'\n'"$(tail -n 20 stderr)"
}

# Polls until a command succeeds. The test's time limit is the deadline.
wait_until()
{
	until "$@"; do
		sleep 0.1
	done
}
