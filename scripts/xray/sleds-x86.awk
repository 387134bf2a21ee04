# SPDX-License-Identifier: GPL-2.0
#
# Makes Clang's XRay assembly fit for the kernel, a function at a time. Afterwards
# every sled is a 2-byte jump over a 9-byte nop, and what follows it is the code
# that the function would have had without it.
#
#   function_return   "thunk-extern" to return through the kernel's thunk
#   trap_return       put int3 after a return, against straight-line speculation
#   trap_jump         and after an indirect jump
#   cs_prefix         leave room to patch a retpoline into lfence and a jump
#   record_mcount     list fentry sites in __mcount_loc, as gcc does
#   sleds_only        a function with no sled gets no fentry site either

BEGIN {
	FENTRY = "\tcallq\t__fentry__"
	SKIP = "\t.ascii\t\"\\353\\t\""
	NOP = "\tnopw\t512(%rax,%rax)"
}

function emit_fentry()
{
	if (record_mcount) {
		print ".Lxtrace_fentry" ++sites ":"
		print "\t.pushsection\t__mcount_loc,\"a\",@progbits"
		print "\t.p2align\t3\n\t.quad\t.Lxtrace_fentry" sites "\n\t.popsection"
	}
	print FENTRY
}

function emit_return()
{
	if (function_return == "thunk-extern")
		print "\tjmp\t__x86_return_thunk"
	else
		print "\tretq" (trap_return ? "\n\tint3" : "")
}

# Clang leaves the mitigations off a tail jump that has a sled.
function emit_tail_jump(text)
{
	if (cs_prefix && text ~ /__x86_indirect_thunk_r11$/)
		print "\tcs"
	print text
	if (trap_jump && text ~ /\*|__x86_indirect_thunk_/)
		print "\tint3"
}

# Clang gives sleds to notrace functions, but no fentry call: that tells them apart.
function emit_sled(label)
{
	if (has_fentry)
		print "\t.p2align\t1, 0x90\n" label "\n" SKIP "\n" NOP
}

function emit_function(   i, sleds, in_tail)
{
	for (i = 1; i <= count; i++) {
		if (inline_asm[i]) {
			print line[i]
		} else if (line[i] ~ /^\t\.p2align\t1/ && line[i + 1] ~ /^\.Lxray_sled_/) {
			if (line[i + 2] == "\tretq" && line[i + 3] ~ /^\tnopw/) {
				emit_sled(line[i + 1])
				emit_return()
			} else if (line[i + 2] == SKIP && line[i + 3] == NOP) {
				# ftrace looks for its site at the start of the function.
				if (!sleds && has_fentry)
					emit_fentry()
				emit_sled(line[i + 1])
				in_tail = sleds
			} else {
				fail("this compiler's sled has an unknown shape; clang 19 is known to work")
			}
			sleds++
			i += 3
		} else if (line[i] ~ /^\.Lxray_(typed_)?event_sled_/) {
			fail("XRay's typed events are not supported; use xtrace_log_event()")
		} else if (line[i] == FENTRY) {
			if (!sleds && !sleds_only)
				emit_fentry()
		} else if (line[i] == "\tretq") {
			print "\tretq" (trap_return ? "\n\tint3" : "")
		} else if (in_tail && line[i] ~ /^\tjmp/) {
			emit_tail_jump(line[i])
			in_tail = 0
		} else {
			print line[i]
		}
	}
	count = 0
}

$0 == "\t#APP" { in_asm = 1 }
$0 == "\t#NO_APP" { in_asm = 0 }

!in_asm && /^\t\.type\t.*,@function$/ {
	copy_lines()
	name = substr($2, 1, index($2, ",") - 1)
	has_fentry = 0
}

!in_asm && $0 == FENTRY { has_fentry = 1 }

# Under IBT, objtool takes the map for a table of function pointers unless its name
# says otherwise. xtrace-ld names it back before the kernel's script can discard it.
/^\t\.section\txray_instr_map,/ {
	$0 = "\t.section\t.discard.xray_instr_map,\"a\",@progbits\n\t.p2align\t3"
	dropping = !has_fentry
}

dropping {
	dropping = $0 !~ /^\.Lxray_sleds_end/
	next
}

{
	line[++count] = $0
	inline_asm[count] = in_asm
}

!in_asm && /^\.Lfunc_end[0-9]+:/ { emit_function() }

END {
	if (!failed)
		copy_lines()
}
