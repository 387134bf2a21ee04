/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_SELECT_CHECK_H
#define XTRACE_SELECT_CHECK_H

#include "select/request.h"

int xtrace_request_check_enable(const struct select_request *request, struct xtrace_reason *why);
int xtrace_request_check_disable(const struct select_request *request, struct xtrace_reason *why);

#endif
