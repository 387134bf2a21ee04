/* SPDX-License-Identifier: GPL-2.0 */
/* Tells Perfetto of the tracks. Each function that gives a uuid does so, outside any packet. */
#ifndef XTRACE_EXPORT_PERFETTO_DESCRIPTORS_H
#define XTRACE_EXPORT_PERFETTO_DESCRIPTORS_H

#include "export/perfetto/packets.h"
#include "export/tracks.h"

uint64_t descriptor_of_thread(struct packets *packets, struct track *track);
uint64_t descriptor_of_interrupts(struct packets *packets, uint32_t cpu);
/* For what concerns no one thread. */
uint64_t descriptor_of_recording(struct packets *packets);

/* Once exec and renaming are over: Perfetto keeps the first name that a process is given. */
void descriptors_name_all(struct packets *packets, const struct tracks *tracks);

#endif
