// SPDX-License-Identifier: GPL-2.0
/*
 * Any instruction that writes pc is a branch, and any can have a condition. These are understood:
 *
 *	return		pop {..., pc}		ldr pc, [sp], #4	bx lr
 *	tail jump	b function		bx rN, with the frame seen to be gone
 *	switch		ldrls pc, [pc, rN, lsl #2]	addls pc, pc, rN, lsl #2
 */
#include "arch/arm/internal.h"

/* How far before a tail jump its epilogue can end. */
#define EPILOGUE_REACH 16

#define SWITCH_LOAD	0x0ffffff0, 0x079ff100
#define SWITCH_ADD	0x0ffffff0, 0x008ff100

#define LOAD_LIST_PC	0x0e108000, 0x08108000
#define LOAD_PC		0x0c10f000, 0x0410f000
#define COMPUTE_PC	0x0c00f000, 0x0000f000
/* These look like the last two, and have no destination in those bits. */
#define MEDIA		0x0e000010, 0x06000010
#define MULTIPLY	0x0e000090, 0x00000090
#define COMPARE		0x0d800000, 0x01000000

static bool writes_pc(u32 insn)
{
	return insn_is(insn, B) || insn_is(insn, BX) || insn_is(insn, LOAD_LIST_PC) ||
	       (insn_is(insn, LOAD_PC) && !insn_is(insn, MEDIA)) ||
	       (insn_is(insn, COMPUTE_PC) && !insn_is(insn, MULTIPLY) && !insn_is(insn, COMPARE));
}

static bool is_return(u32 insn)
{
	if (insn_is(insn, BX))
		return FIELD_GET(INSN_RM, insn) == REG_LR;
	return insn_is(insn, POP_ONE) || (insn_is(insn, POP) && !(insn & BIT(REG_LR)));
}

/* Whether straight code leads from an epilogue to @address. Else it may be a computed goto. */
static bool frame_is_gone(unsigned long address)
{
	unsigned int i;

	for (i = 0; xtrace_arm_has_frame(); i++) {
		u32 insn;

		address -= INSN_SIZE;
		if (i == EPILOGUE_REACH || xtrace_arm_is_literal(address) ||
		    get_kernel_nofault(insn, (u32 *)address))
			return false;
		if ((insn & INSN_COND) != COND_ALWAYS)
			continue;
		if (writes_pc(insn))
			return false;
		if (insn_is(insn, POP) || insn_is(insn, POP_ONE))
			break;
	}
	return true;
}

static bool can_hold_callee(unsigned int reg)
{
	return reg < ARCH_ARGUMENT_REGISTERS || reg == REG_IP;
}

static void describe(u32 insn, struct branch *branch)
{
	branch->site = branch->address;
	branch->reg = FIELD_GET(INSN_RM, insn);
	if (insn_is(insn, B)) {
		branch->flow = FLOW_JUMP;
		branch->target = insn_target(insn, branch->address);
	} else if (is_return(insn)) {
		branch->flow = FLOW_RETURN;
	} else if (insn_is(insn, BX) && can_hold_callee(branch->reg) &&
		   frame_is_gone(branch->address)) {
		branch->flow = FLOW_REGISTER;
	} else {
		branch->flow = FLOW_MEMORY;
	}
}

int xtrace_arch_next_branch(unsigned long *address, unsigned long end, struct branch *branch)
{
	while (*address < end) {
		unsigned long here = *address;
		u32 insn = insn_at(here);

		*address += INSN_SIZE;
		if (!(writes_pc(insn) || insn_is(insn, UNDEFINED)) || insn_is(insn, SWITCH_LOAD) ||
		    insn_is(insn, SWITCH_ADD) || xtrace_arm_is_literal(here))
			continue;
		*branch = (struct branch){ .flow = FLOW_TRAP, .address = here };
		if (writes_pc(insn))
			describe(insn, branch);
		return 1;
	}
	return 0;
}

/* No branch is reported as an exit unless it is. */
enum frame xtrace_arch_frame_at(unsigned long address, const struct module *mod)
{
	return FRAME_EMPTY;
}

unsigned long xtrace_arch_skip_body(unsigned long address, unsigned long end,
				    const struct module *mod)
{
	return address;
}

/* An idle sled is a branch over its own no-ops. */
bool xtrace_arch_xray_sled_is_idle(unsigned long address)
{
	return insn_at(address) ==
	       insn_branch(COND_ALWAYS | INSN_B, address, address + ARCH_XRAY_SLED_SIZE);
}

/* There are no inline static calls. */
unsigned long xtrace_arch_next_variable_tail(const struct module *mod, unsigned int *index)
{
	return 0;
}
