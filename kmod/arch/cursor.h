/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A cursor is the address of a ring's next slot, plus CURSOR_SLACK, in units of 8 bytes. Chunks
 * are aligned to their size, so the cursor alone tells whether its chunk has room:
 *
 *   | header | records                          | slack | header | records
 *            |<--- a bit of CURSOR_OPEN is set --->|<--- the guard --->|
 *
 * A writer takes one slot by adding CURSOR_STEP, and then tests the old value. If that lay in
 * the guard, it puts it back with a compare-and-exchange, unless an interrupt has changed the
 * cursor meanwhile. The guard has a slot for each writer that can be between those two steps.
 */
#ifndef XTRACE_ARCH_CURSOR_H
#define XTRACE_ARCH_CURSOR_H

#include <xtrace/record.h>

#define CURSOR_UNIT	8
#define CURSOR_STEP	(XTRACE_SLOT_SIZE / CURSOR_UNIT)
#define CURSOR_SLACK	64
#define CURSOR_GUARD	128
#define CURSOR_OPEN	((XTRACE_CHUNK_SIZE - CURSOR_GUARD) / CURSOR_UNIT)

#define CHUNK_SLOTS	(CURSOR_OPEN / CURSOR_STEP)

#ifndef __ASSEMBLY__
#include <linux/minmax.h>

static_assert(sizeof(struct xtrace_chunk) + CURSOR_SLACK == CURSOR_GUARD);

static inline unsigned long cursor_at(const struct xtrace_record *slot)
{
	return ((unsigned long)slot + CURSOR_SLACK) / CURSOR_UNIT;
}

static inline struct xtrace_record *cursor_slot(unsigned long cursor)
{
	return (void *)(cursor * CURSOR_UNIT - CURSOR_SLACK);
}

/* In units, since the chunk's first slot. In the guard it is CURSOR_OPEN or more. */
static inline unsigned int cursor_progress(unsigned long cursor)
{
	return (cursor - CURSOR_GUARD / CURSOR_UNIT) % (XTRACE_CHUNK_SIZE / CURSOR_UNIT);
}

static inline bool cursor_has_room(unsigned long cursor, unsigned int slots)
{
	return cursor_progress(cursor) + slots * CURSOR_STEP <= CURSOR_OPEN;
}

static inline unsigned long cursor_advance(unsigned long cursor, unsigned int slots)
{
	return cursor + slots * CURSOR_STEP;
}

/* A cursor with no room, which differs for each @serial. Being odd, it is no chunk's. */
static inline unsigned long cursor_parked(unsigned long serial)
{
	return serial * (XTRACE_CHUNK_SIZE / CURSOR_UNIT) + 1;
}
#endif /* __ASSEMBLY__ */

#endif
