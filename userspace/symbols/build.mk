# SPDX-License-Identifier: GPL-2.0
TOOL_PACKAGES += libbpf libdw libelf libkmod libxxhash libzstd
