# SPDX-License-Identifier: GPL-2.0
#
# The x87's excess precision would make a 32-bit build print other digits than a 64-bit one.
TOOL_DEFINES += $(if $(filter i%,$(target)),$(if $(filter %/x86,$(TOOL_PORT)),-msse2 -mfpmath=sse))
