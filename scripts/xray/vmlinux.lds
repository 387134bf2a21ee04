/* SPDX-License-Identifier: GPL-2.0 */
/* As module.lds, and places the map among the kernel's read-only data. */
SECTIONS {
	xray_instr_map : ALIGN(8) {
		__start_xray_instr_map = .;
		KEEP(*(.discard.xray_instr_map))
		__stop_xray_instr_map = .;
	}
} INSERT AFTER .rodata;
