# SPDX-License-Identifier: GPL-2.0
#
# The programs in kernel/ are compiled to BPF, and embedded through a skeleton each.

BPF_CLANG ?= clang
BPFTOOL ?= $(firstword $(wildcard /usr/sbin/bpftool) bpftool)

BPF_DIR := userspace/engine/bpf
BPF_CFLAGS = -target bpf -mcpu=v3 -O2 -g -Wall $(if $(WERROR),-Werror) -I$(TOOL_PORT) -Iuserspace -Iuapi -I. \
	-idirafter /usr/include/$(shell gcc -print-multiarch)

TOOL_PACKAGES += libbpf
TOOL_GENERATED += build/generated/recording.skel.h build/generated/kallsyms.skel.h

build/generated/%.skel.h: $(BPF_DIR)/kernel/%.bpf.c \
		$(wildcard $(BPF_DIR)/kernel/*.h $(TOOL_PORT)/bpf.h common/*.h uapi/xtrace/*.h)
	@echo "  BPF     $<"
	@mkdir -p $(@D)
	@$(BPF_CLANG) $(BPF_CFLAGS) -c -o $(@D)/$*.debug.o $<
	@$(BPFTOOL) gen object $(@D)/$*.bpf.o $(@D)/$*.debug.o
	@echo '/* NOLINTBEGIN(clang-analyzer-unix.Malloc): libbpf frees what this allocates */' > $@
	@$(BPFTOOL) gen skeleton $(@D)/$*.bpf.o name $*_bpf >> $@
	@echo '/* NOLINTEND(clang-analyzer-unix.Malloc) */' >> $@
