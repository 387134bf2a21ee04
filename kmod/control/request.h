/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_CONTROL_REQUEST_H
#define XTRACE_CONTROL_REQUEST_H

#include <linux/netlink.h>

#include "recording/recording.h"
#include "select/request.h"

int xtrace_request_recording(const struct nlmsghdr *message, struct recording **recording,
			     struct xtrace_reason *why);
int xtrace_request_read(struct select_request *request, const struct nlmsghdr *message,
			struct xtrace_reason *why);
void xtrace_request_free(struct select_request *request);

#endif
