# SPDX-License-Identifier: GPL-2.0

port-objects := trampoline.o symbols.o counter.o memory.o branch.o island.o stub.o site.o init.o
port-helpers := arch/kretprobe.o log/dispatch.o
