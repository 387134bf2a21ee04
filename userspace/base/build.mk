# SPDX-License-Identifier: GPL-2.0
TOOL_PACKAGES += jansson
TOOL_LIBS += -lunistring
