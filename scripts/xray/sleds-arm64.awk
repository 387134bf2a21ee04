# SPDX-License-Identifier: GPL-2.0
#
# Makes Clang's XRay assembly fit for an arm64 kernel, a function at a time. Clang gives a
# function either sleds or an ftrace site, so the site is added here. forced.h has given each
# function that must have neither a no-op before its label, which is taken out here.
#
#   site_before, site_after   the no-ops of an ftrace site, on either side of the label
#   landing_pad               begin a function with bti c
#   sleds_only                a function with no sled gets no ftrace site either

BEGIN {
	BTI_C = "\thint\t#34"
}

function emit_nops(left)
{
	while (left-- > 0)
		print "\tnop"
}

function label_site()
{
	print ".Lxtrace_site" ++sites ":"
}

function list_site()
{
	print "\t.pushsection\t__patchable_function_entries,\"awo\",@progbits," name
	print "\t.p2align\t3\n\t.xword\t.Lxtrace_site" sites "\n\t.popsection"
}

function emit_function(   i, has_site, at_start)
{
	has_site = !marked && has_begin && (sleds || !sleds_only)
	for (i = 1; i <= count; i++) {
		if (inline_asm[i]) {
			print line[i]
		} else if (marked && i == 2) {
			i++
		} else if (marked && line[i] ~ /^\.Lxray_sled_/) {
			i += 8
		} else if (line[i] ~ /^\.Lxray_sled_/ && line[i + 1] != "\tb\t#32") {
			fail("this compiler's sled has an unknown shape; clang 19 is known to work")
		} else if (line[i] ~ /^\.Lxray_(typed_)?event_sled_/) {
			fail("XRay's typed events are not supported; use xtrace_log_event()")
		} else if (has_site && line[i] == name ":" && site_before) {
			label_site()
			emit_nops(site_before)
			print line[i]
		} else if (has_site && line[i] ~ /^\.Lfunc_begin[0-9]+:/) {
			print line[i]
			if (landing_pad)
				print BTI_C
			if (!site_before)
				label_site()
			emit_nops(site_after)
			at_start = 1
		} else if (at_start && line[i] ~ /^\t[a-z]/) {
			if (line[i] != BTI_C)
				print line[i]
			at_start = 0
		} else {
			print line[i]
		}
	}
	if (has_site)
		list_site()
	count = 0
}

$0 == "\t//APP" { in_asm = 1 }
$0 == "\t//NO_APP" { in_asm = 0 }

!in_asm && /^\t\.type\t.*,@function$/ {
	copy_lines()
	name = substr($2, 1, index($2, ",") - 1)
	marked = has_begin = sleds = 0
	in_function = 1
}

in_function && count == 2 && $0 == "\tnop" && line[2] ~ /^\.Ltmp[0-9]+:$/ { marked = 1 }
!in_asm && /^\.Lfunc_begin[0-9]+:/ { has_begin = 1 }
!in_asm && /^\.Lxray_sled_/ { sleds++ }

# The mark's own entry: the section, its alignment, and its address.
!in_asm && /^\t\.section\t__patchable_function_entries,/ { skipped = 3 }

# The kernel's linker script must not see the map. xtrace-ld gives it its name back.
/^\t\.section\txray_instr_map,/ {
	$0 = "\t.section\t.discard.xray_instr_map,\"a\",@progbits\n\t.p2align\t3"
	dropping = marked
}

skipped {
	skipped--
	next
}

dropping {
	dropping = $0 !~ /^\.Lxray_sleds_end/
	next
}

{
	line[++count] = $0
	inline_asm[count] = in_asm
}

!in_asm && /^\.Lfunc_end[0-9]+:/ {
	emit_function()
	in_function = 0
}

END {
	if (!failed)
		copy_lines()
}
