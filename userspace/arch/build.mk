# SPDX-License-Identifier: GPL-2.0
#
# A port's folder has a file "targets", with make patterns for the compilers that build for it.
# A tool for any other target still reads recordings, and takes the first port's BPF programs.

ports := $(patsubst userspace/arch/%/targets,%,$(wildcard userspace/arch/*/targets))
target = $(shell $(CC) -dumpmachine 2> /dev/null)
builds-for = $(if $(filter $(file < userspace/arch/$(1)/targets),$(target)),$(1))
TOOL_PORT := userspace/arch/$(firstword $(foreach port,$(ports),$(call builds-for,$(port))) $(ports))

TOOL_DEFINES += -I$(TOOL_PORT) '-DPORTS(X)=$(foreach port,$(ports),X($(port)))'
