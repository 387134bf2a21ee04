# SPDX-License-Identifier: GPL-2.0

port-objects := trampoline.o pool.o symbols.o cpu.o frame.o branch.o static_call.o stub.o site.o \
	rethook.o init.o
