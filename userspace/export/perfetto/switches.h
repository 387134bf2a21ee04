/* SPDX-License-Identifier: GPL-2.0 */
/* From the scheduler's turns, which can have gaps, to the unbroken switches that Perfetto wants. */
#ifndef XTRACE_EXPORT_PERFETTO_SWITCHES_H
#define XTRACE_EXPORT_PERFETTO_SWITCHES_H

#include "calls/turn.h"
#include "export/perfetto/packets.h"
#include "export/tracks.h"

struct switches *switches_open(const struct recording *recording, struct packets *packets,
			       struct tracks *tracks);
void switches_take(struct switches *switches, const struct turn *turn);
/* @end is the last moment that the export covers. */
void switches_close(struct switches *switches, uint64_t end);

#endif
