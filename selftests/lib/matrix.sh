# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# Reads selftests/matrix and selftests/machines.

# files_in PATH: the test files of a folder, or PATH itself.
files_in()
{
	local path=selftests/${1#selftests/} file

	[[ -d $path ]] || { echo "$path"; return; }
	for file in "${path%/}"/*.{c,sh}; do
		[[ ! -e $file ]] || echo "$file"
	done
}

# expand_tests WORD...: the FILE[:TEST] that a row's words stand for, a line each.
expand_tests()
{
	local word words tests=''

	for word; do
		case $word in
		+*)
			read -ra words < <(awk -v name="${word#+}" \
				'$1 == "set" && $2 == name { $1 = $2 = ""; printf "%s", $0 } END { print "" }' \
				selftests/matrix)
			((${#words[@]})) || die "selftests/matrix has no set called ${word#+}"
			tests+=$(expand_tests "${words[@]}")$'\n' ;;
		!*) tests=${tests/"selftests/${word#!}"$'\n'/} ;;
		*) tests+=$(files_in "$word")$'\n' ;;
		esac
	done
	printf %s "$tests"
}

# exchange KERNEL: in the plain rows of `make test`, it and 6.12 take each other's place.
exchange()
{
	awk -v kernel="$1" '$1 == "test" && $3 == "plain" {
		$2 = $2 "" == "6.12" ? kernel : $2 "" == kernel "" ? "6.12" : $2
	} { print }'
}

# The whole table, as lines of "WHEN KERNEL MACHINE FILE[:TEST]".
matrix_lines()
{
	local when kernels machines rest words tests kernel machine

	while read -r when kernels machines rest; do
		[[ $when =~ ^(test|full|kernels|soak)$ ]] || continue
		read -ra words <<< "$rest"
		tests=$(expand_tests "${words[@]}")
		for kernel in ${kernels//,/ }; do
			for machine in ${machines//,/ }; do
				echo "$when $kernel $machine ${tests//$'\n'/$'\n'$when $kernel $machine }"
			done
		done
	done < selftests/matrix
}

# The options of scripts/guest for a machine, as shell words.
machine_options()
{
	grep -qE "^$1(\s|$)" selftests/machines || die "selftests/machines has none called $1"
	sed -nE "s/^$1\s+//p" selftests/machines
}
