# SPDX-License-Identifier: GPL-2.0
#
# Makes Clang's XRay assembly fit for a 32-bit ARM kernel, a function at a time. A function
# that has no ftrace site must not be traced, and loses its sleds.
#
#   sleds_only   a function with no sled loses its ftrace site

BEGIN {
	SLED_NOPS = 6
	MCOUNT = "\tbl\t__gnu_mcount_nc"
}

function emit_lines(   i)
{
	for (i = 1; i <= count; i++) {
		if (inline_asm[i] || !in_function)
			print line[i]
		else if (line[i] ~ /^\.Lxray_sled_/ && line[i + 1] != "\tb\t#20")
			fail("this compiler's sled has an unknown shape; clang 19 is known to work")
		else if (line[i] ~ /^\.Lxray_sled_/ && !has_site)
			i += 1 + SLED_NOPS
		else if (i < count && line[i + 1] == MCOUNT && sleds_only && !sleds)
			i++
		else
			print line[i]
	}
	count = in_function = 0
}

$0 == "\t@APP" { in_asm = 1 }
$0 == "\t@NO_APP" { in_asm = 0 }

!in_asm && /^\t\.type\t.*,%function$/ {
	emit_lines()
	name = substr($2, 1, index($2, ",") - 1)
	has_site = sleds = 0
	in_function = 1
}

!in_asm && $0 == MCOUNT { has_site = 1 }
!in_asm && /^\.Lxray_sled_/ { sleds++ }

# The kernel's linker script must not see the map. xtrace-ld gives it its name back. Without
# CONFIG_KALLSYMS_ALL, a module keeps only the symbols of executable sections.
/^\t\.section\txray_instr_map,/ {
	$0 = "\t.section\t.discard.xray_instr_map,\"ax\",%progbits\n\t.p2align\t2"
	dropping = !has_site
}

dropping {
	dropping = $0 !~ /^\.Lxray_sleds_end/
	next
}

{
	line[++count] = $0
	inline_asm[count] = in_asm
}

!in_asm && /^\.Lfunc_end[0-9]+:/ { emit_lines() }

END {
	if (!failed)
		emit_lines()
}
