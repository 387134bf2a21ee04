// SPDX-License-Identifier: GPL-2.0
#include "log/watch.h"

void xtrace_census_note(struct writer *writer, const struct tracee *tracee, bool shared)
{
	unsigned int route = READ_ONCE(xtrace_routes[tracee->id]);
	struct cpu_state *state = writer->state;
	struct lane *lane;

	for_each_lane_in(lane, state->census & ~state->watched) {
		struct census *census = &buffer_of(lane, writer->cpu)->census;
		unsigned int size = READ_ONCE(census->size);

		if (size == CENSUS_SIZE) {
			state->census &= ~BIT(lane->number);
			xtrace_watch_update_modes(state);
		} else if (route == lane->number || route == LANE_GENERAL) {
			census->seen[size].id = tracee->id;
			census->seen[size].weight = shared ? SHARED_WEIGHT : 1;
			/* Pairs with xtrace_census_sample(). */
			smp_store_release(&census->size, size + 1);
		}
	}
}
