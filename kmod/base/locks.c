// SPDX-License-Identifier: GPL-2.0
#include "base/locks.h"

DEFINE_MUTEX(xtrace_mutex);
DEFINE_MUTEX(xtrace_catalog_mutex);
