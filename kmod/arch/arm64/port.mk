# SPDX-License-Identifier: GPL-2.0

port-objects := trampoline.o symbols.o memory.o branch.o stub.o text.o init.o
port-helpers := $(addprefix arch/common/, arch_timer.o island.o kretprobe.o meeting.o site.o) \
	log/dispatch.o
