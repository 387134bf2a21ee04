# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# The barriers that docs/ordering.md pairs are in the object code. An emulator would not miss one.
#
# builds: build/arm64-6.12/xtrace.ko arm64:xtracectl build/arm-6.12/xtrace.ko arm:xtracectl

# functions_with OBJECT INSTRUCTION: those that have it, or a relocation of that name, inlined or not.
functions_with()
{
	local section

	llvm-objdump-19 -dr --no-show-raw-insn "$1" | tr '\t' ' ' |
		awk -v wanted="$2" '$0 ~ "^ *[0-9a-f]+: +" wanted "( |$)" || ($2 ~ /^R_/ && $3 ~ wanted "($|\\+)") {
			print "0x" $1
		}' | tr -d : > addresses
	# An init function lies in a section of its own, whose addresses start at 0 again.
	for section in .text .init.text; do
		"${tools}addr2line" -fi -j $section -e "$1" < addresses 2> /dev/null || true
	done
}

# has_barrier ARCH FILE FUNCTION INSTRUCTION
has_barrier()
{
	local objects

	case $2 in
	*.bpf.c)
		llvm-objdump-19 -d --mattr=+alu32 "$root/build/$1/build/generated/recording.debug.o" |
			awk -v wanted="<$3>:" '/^0/ && $2 !~ /^<LBB/ { name = $2 } name == wanted' > found
		grep -q "= $4(" found ;;
	*)
		[[ $2 == kmod/* ]] && objects=$root/build/$1-6.12/kmod || objects=$root/build/$1/build/tool
		functions_with "$objects/${2%.c}.o" "$4" > found
		grep -qx "$3" found ;;
	esac
}

# check_table ARCH TRIPLET
check_table()
{
	local file function instruction rows=0

	tools=$("$root/scripts/fetch" --arch "$1" gcc-12)/root/usr/bin/$2-
	awk -F' *[|] *' -v arch="$1" '{ gsub(/`/, "") }
		$2 == "Pair" { for (i = 1; i <= NF; i++) if ($i == arch) column = i }
		$3 ~ /^(writes|reads|both)$/ && $column != "-" { print $4, $5, $column }' \
		"$root/docs/ordering.md" > rows
	while read -r file function instruction; do
		has_barrier "$1" "$file" "$function" "$instruction" || fail "$file: $function() has no $instruction"
		rows=$((rows + 1))
	done < rows
	assert_between $rows 20 100 'rows of the table'
}

test_arm64()
{
	check_table arm64 aarch64-linux-gnu
}

test_arm()
{
	check_table arm arm-linux-gnueabihf
}
