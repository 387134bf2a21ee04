/* SPDX-License-Identifier: GPL-2.0 */
/* Gives the map its usual name back (see sleds-*.awk), and symbols to find it by. */
SECTIONS {
	xray_instr_map 0 : ALIGN(8) {
		__start_xray_instr_map = .;
		KEEP(*(.discard.xray_instr_map))
		__stop_xray_instr_map = .;
	}
}
