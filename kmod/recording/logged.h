/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORDING_LOGGED_H
#define XTRACE_RECORDING_LOGGED_H

#include "recording/recording.h"
#include "select/request.h"

/* Attaches all the tracepoints of a request that has been checked, or none. */
int xtrace_logged_attach(struct select_request *request, struct xtrace_reason *why);
/* The second comes a grace period after the first. */
void xtrace_logged_detach(struct recording *recording);
void xtrace_logged_free(struct recording *recording);

#endif
