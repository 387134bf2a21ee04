/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_VIEW_EXPLAIN_DIFFERS_H
#define XTRACE_VIEW_EXPLAIN_DIFFERS_H

#include "view/explain/explain.h"

void differences_find(struct explanation *explanation);

#endif
