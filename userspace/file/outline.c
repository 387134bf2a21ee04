// SPDX-License-Identifier: GPL-2.0
/*
 * Works on a block's columns, without making its chunks. Each record is pushed on a stack,
 * unless it ends what lies on top, which is then popped. What stays on the stack is the outline.
 *
 * Few records stay, so the steps between times are summed up only at the end. Until then, the
 * decoder's time and that of an item lack the steps that are still in the columns.
 */
#include "file/outline.h"

#include <string.h>

#include "base/memory.h"

/* A block's last records all stay: a TRIGGER in the next block may refer to them. */
#define VERBATIM_RECORDS 16
/* How far down the stack any search goes. Giving up only makes the outline longer. */
#define MOST_STEPS 32
/* Half of the smallest kernel stack. A frame this close below another is on the same stack. */
#define NEAR_FRAME 4096
/* With a random offset to its stack, each system call has one of up to 256 frames. */
#define NR_FRAMES 1024

#define KIND_BITS(kind) ((uint64_t)(kind) << XTRACE_KIND_SHIFT)
#define KIND_BOTTOM 0xff

struct item {
	uint64_t word;	  /* a record's tag, and above that its value */
	uint64_t clock;	  /* once it is dated, raised to that of the record before */
	uint32_t index;	  /* in the block */
	uint32_t payload; /* its place in the extras */
};

struct outliner {
	struct decoder *decoder;
	struct outline *outline;
	struct item *bottom, *top;
	size_t verbatim;	    /* the index of the first such record */
	size_t dated;		    /* how many records' steps have been summed up */
	uint64_t clock;		    /* the latest of those records */
	struct xtrace_chunk *first; /* of the run */
	uint64_t last_sequence;

	/* Whole calls that have stayed, with nothing else between them, form a row. */
	const struct item *row_end;
	uint64_t row;
	uint64_t frames[NR_FRAMES]; /* a row's number, above a frame that occurs in it */
};

static inline unsigned int kind_of(const struct item *item)
{
	return (uint32_t)item->word >> XTRACE_KIND_SHIFT;
}

static inline uint32_t frame_of(const struct item *item)
{
	return item->word >> 32;
}

static inline bool same_call(uint64_t one, uint64_t other)
{
	return !((one ^ other) & ~KIND_BITS(0xff));
}

static inline bool is_just_below(const struct item *callee, const struct item *caller)
{
	return frame_of(caller) - frame_of(callee) - 1 < NEAR_FRAME;
}

static bool is_value(const struct item *item)
{
	return kind_of(item) == XTRACE_KIND_ARGS || kind_of(item) == XTRACE_KIND_STRING ||
	       kind_of(item) == XTRACE_KIND_VALUES || kind_of(item) == XTRACE_KIND_STACK;
}

/* The call goes on, though what it calls next may have its frame. */
static bool is_jump(const struct item *item)
{
	return kind_of(item) == XTRACE_KIND_TAIL_HOOKED || kind_of(item) == XTRACE_KIND_JUMPED;
}

/* The ENTRY of the call that @item is the latest record of, if that call is open; or NULL. */
static inline struct item *entry_of(struct item *item)
{
	struct item *entry = item - is_jump(item);

	if (kind_of(item) == XTRACE_KIND_ENTRY)
		return item;
	for (int steps = 0; is_value(entry) && steps < MOST_STEPS; steps++)
		entry--;
	if (kind_of(entry) != XTRACE_KIND_ENTRY)
		return NULL;
	if (kind_of(item) == XTRACE_KIND_TAIL_HOOKED)
		return same_call(item->word, entry->word) ? entry : NULL;
	return !is_jump(item) || frame_of(item) == frame_of(entry) ? entry : NULL;
}

static struct item *below_interrupts(struct item *item)
{
	for (int steps = 0; steps < MOST_STEPS; steps++, item--)
		if (kind_of(item) != XTRACE_KIND_IRQ_ENTER && kind_of(item) != XTRACE_KIND_IRQ_EXIT)
			break;
	return item;
}

/* Whether the calls that are known to be open around @entry have other frames. */
static bool has_caller(struct item *entry)
{
	struct item *item = below_interrupts(entry - 1), *caller = entry_of(item);

	if (!caller || is_just_below(entry, caller))
		return caller;
	if (frame_of(caller) == frame_of(entry))
		return is_jump(item);
	/* It is on another stack. */
	for (int steps = 0; caller && steps < MOST_STEPS; steps++) {
		if (frame_of(caller) == frame_of(entry))
			return false;
		caller = entry_of(below_interrupts(caller - 1));
	}
	return true;
}

static uint64_t *place_of_frame(struct outliner *outliner, const struct item *item)
{
	return &outliner->frames[frame_of(item) / sizeof(uint64_t) % NR_FRAMES];
}

/* Of the calls that end with that of @entry, because they reached it by TAIL, the outermost. */
static struct item *first_of_chain(struct item *entry)
{
	while (kind_of(entry - 1) == XTRACE_KIND_TAIL && frame_of(entry - 1) == frame_of(entry)) {
		struct item *caller = entry_of(entry - 2);

		if (!caller || !same_call(caller->word, entry[-1].word))
			break;
		entry = caller;
	}
	return entry;
}

static inline bool ends_call(uint64_t word)
{
	unsigned int kind = (uint32_t)word >> XTRACE_KIND_SHIFT;

	return kind == XTRACE_KIND_EXIT || kind == XTRACE_KIND_RETURN;
}

/*
 * @top is an EXIT or a RETURN that has just been pushed. Returns the new top.
 *
 * An ENTRY ends, or is the tail callee of, any open call that has its frame. So a call may be
 * left out only if it is known to find none: because its caller is here, or because an earlier
 * call with that frame has stayed.
 */
static __attribute__((noinline)) struct item *end_call(struct outliner *outliner, struct item *top)
{
	struct item *entry = entry_of(top - 1);
	uint64_t *place = place_of_frame(outliner, top);

	if (!entry || !same_call(entry->word, top->word))
		return top;
	entry = first_of_chain(entry);
	if (has_caller(entry))
		return entry - 1;
	if (below_interrupts(entry - 1) != outliner->row_end)
		outliner->row++;
	else if (*place == (outliner->row << 32 | frame_of(entry)))
		return entry - 1;

	*place = outliner->row << 32 | frame_of(entry);
	entry[1] = *top;
	entry[1].word = entry->word + KIND_BITS(XTRACE_KIND_EXIT);
	outliner->row_end = entry + 1;
	return entry + 1;
}

static uint64_t sum_bytes(const unsigned char *bytes, size_t count)
{
	uint64_t sum = 0;

	/* Compilers make vector code of a loop with a fixed count. */
	for (; count >= 64; count -= 64, bytes += 64) {
		uint16_t part = 0;

		for (int i = 0; i < 64; i++)
			part += bytes[i];
		sum += part;
	}
	while (count)
		sum += bytes[--count];
	return sum;
}

static uint64_t sum_steps(struct outliner *outliner, size_t end)
{
	const struct columns *columns = &outliner->decoder->columns;
	size_t at = outliner->dated;

	outliner->dated = end;
	return sum_bytes(columns->times_low + at, end - at) +
	       (sum_bytes(columns->times_high + at, end - at) << 8);
}

/* Gives the items their times, and the decoder that of the record before @end. */
static void date_items(struct outliner *outliner, size_t end)
{
	struct item *item = outliner->top;
	uint64_t steps = 0;

	while (item > outliner->bottom && item->index >= outliner->dated)
		item--;
	while (++item <= outliner->top) {
		steps += sum_steps(outliner, item->index + 1);
		item->clock = MAX(outliner->clock, item->clock + steps);
	}
	outliner->decoder->state.time += steps + sum_steps(outliner, end);
	outliner->clock = MAX(outliner->clock, outliner->decoder->state.time);
}

/* Returns false, having taken nothing, unless @code brings the shape of a call's record. */
static inline bool learn_shape(struct decoder *decoder, unsigned int code)
{
	uint64_t shape;

	if (code - CODE_NEW_SHAPE >= NR_SHAPES ||
	    decoder->header.extras_size - decoder->next_extra < sizeof(shape))
		return false;
	memcpy(&shape, decoder->columns.extras + decoder->next_extra, sizeof(shape));
	if ((uint32_t)shape >= KIND_BITS(XTRACE_KIND_SIZED))
		return false;
	decoder->state.shapes[code - CODE_NEW_SHAPE] = shape;
	decoder->next_extra += sizeof(shape);
	return true;
}

/* The time is spent here: on calls' records whose time is in the columns. Returns how many. */
static size_t take_usual(struct outliner *outliner, size_t room)
{
	struct decoder *decoder = outliner->decoder;
	size_t first = decoder->next_record, end = MIN(first + room, outliner->verbatim), at;
	const unsigned char *high = decoder->columns.times_high, *far;
	const uint16_t *codes = decoder->columns.codes;
	uint64_t frame = decoder->state.frame, time = decoder->state.time;
	struct item *top = outliner->top;

	if (first >= end || codes[first] == CODE_SIZED)
		return 0;
	far = memchr(high + first, TIME_IN_EXTRAS >> 8, end - first);
	end = far ? (size_t)(far - high) : end;

	for (at = first; at < end; at++) {
		unsigned int code = codes[at];
		uint64_t word;

		if (code >= NR_SHAPES && !learn_shape(decoder, code))
			break;
		word = decoder->state.shapes[code % NR_SHAPES] + frame;
		frame = word & FRAME_MASK;
		if (word - KIND_BITS(XTRACE_KIND_EXIT) == top->word &&
		    !((top[0].word | top[-1].word) & KIND_BITS(0xff)) &&
		    is_just_below(top, top - 1)) {
			top--;
			continue;
		}
		top++;
		top->word = word;
		top->clock = time;
		top->index = at;
		if (word & KIND_BITS(0xff) && ends_call(word))
			top = end_call(outliner, top);
	}
	decoder->state.frame = frame;
	decoder->next_record = at;
	outliner->top = top;
	return at - first;
}

/* An open call keeps its arguments. Results, costs, tracepoints and other tasks leave nothing open. */
static bool matters(const struct item *item, const struct item *top)
{
	bool follows = top->index + 1 == item->index;

	switch (kind_of(item)) {
	case XTRACE_KIND_ARGS:
		return follows && kind_of(top) == XTRACE_KIND_ENTRY;
	case XTRACE_KIND_STRING:
		return follows && is_value(top);
	case XTRACE_KIND_VALUES:
	case XTRACE_KIND_STACK:
		return follows && (kind_of(top) == XTRACE_KIND_ENTRY || is_value(top));
	case XTRACE_KIND_RESULT:
	case XTRACE_KIND_COST:
	case XTRACE_KIND_OMITTED:
	case XTRACE_KIND_TRACEPOINT:
	case XTRACE_KIND_OTHER_TASK ... XTRACE_KIND_RAISE:
		return false;
	default:
		return true;
	}
}

/* Takes one record of any kind. Returns its slots, or 0 if the block is damaged. */
static size_t take_any(struct outliner *outliner, size_t room)
{
	struct decoder *decoder = outliner->decoder;
	struct xtrace_record *record = decoder->buffer.chunk.records;
	struct item item = {
		.index = decoder->next_record,
		.payload = decoder->next_extra + offsetof(struct xtrace_record, time),
	};
	bool may_go = item.index < outliner->verbatim;
	uint64_t before = decoder->state.time, step;

	if (!decoder_take_record(decoder, record, room))
		return 0;
	decoder->columns.times_low[item.index] = decoder->columns.times_high[item.index] = 0;
	step = decoder->state.time - before;
	/* Time goes back, and later records must be raised to where it has been. */
	if ((int64_t)step < 0) {
		decoder->state.time = before;
		date_items(outliner, item.index);
		decoder->state.time += step;
	}
	memcpy(&item.word, record, sizeof(item.word));
	item.clock = decoder->state.time;

	if (may_go && kind_of(&item) == XTRACE_KIND_IRQ_EXIT &&
	    kind_of(outliner->top) == XTRACE_KIND_IRQ_ENTER)
		outliner->top--;
	else if (matters(&item, outliner->top))
		*++outliner->top = item;
	if (may_go && ends_call(item.word))
		outliner->top = end_call(outliner, outliner->top);
	return 1 + payload_slots(record);
}

static size_t payload_size(const struct item *item)
{
	const struct xtrace_record record = { .tag = (uint32_t)item->word };

	return (size_t)payload_slots(&record) * XTRACE_SLOT_SIZE;
}

/* Makes one chunk of the items, and empties the stack. */
static void end_run(struct outliner *outliner)
{
	struct outline *outline = outliner->outline;
	size_t size = sizeof(struct xtrace_chunk);
	const struct item *item;
	struct xtrace_chunk *chunk;
	void *at;

	if (!outliner->first)
		return;
	date_items(outliner, outliner->decoder->next_record);
	for (item = outliner->bottom + 1; item <= outliner->top; item++)
		size += XTRACE_SLOT_SIZE + payload_size(item);
	chunk = xreallocarray(outliner->first, size, 1);
	chunk->size = size;
	at = chunk->records;
	for (item = outliner->bottom + 1; item <= outliner->top; item++) {
		at = mempcpy(at, &item->word, sizeof(item->word));
		at = mempcpy(at, &item->clock, sizeof(item->clock));
		if (payload_size(item))
			at = mempcpy(at, outliner->decoder->columns.extras + item->payload,
				     payload_size(item));
	}
	*ARRAY_APPEND(outline->runs,
		      outline->nr_runs) = (struct chunk_run){ chunk, outliner->last_sequence };
	outline->memory += size + sizeof(*outline->runs);
	outliner->top = outliner->bottom;
	outliner->first = NULL;
	outliner->row_end = NULL;
}

static bool take_chunk(struct outliner *outliner)
{
	struct xtrace_chunk *chunk = &outliner->decoder->buffer.chunk;
	size_t room, taken = 0;
	bool follows;

	if (!decoder_take_header(outliner->decoder, chunk))
		return false;
	follows = outliner->first && chunk->sequence == outliner->last_sequence + 1 &&
		  chunk->lost == outliner->first->lost;
	if (!follows)
		end_run(outliner);
	outliner->last_sequence = chunk->sequence;

	room = chunk_end(chunk) - chunk->records;
	if (room && !(taken = take_any(outliner, room)))
		return false;
	if (!follows) {
		chunk->time = chunk_time(chunk);
		outliner->first = xmemdup(chunk, sizeof(*chunk));
	}
	/* Where it has records, they are no earlier than it is. */
	if (!room) {
		date_items(outliner, outliner->decoder->next_record);
		outliner->clock = MAX(outliner->clock, chunk->time);
	}

	for (room -= taken; room; room -= taken) {
		taken = take_usual(outliner, room) ?: take_any(outliner, room);
		if (!taken)
			return false;
	}
	return true;
}

struct outline *outline_make(struct decoder *decoder)
{
	size_t count = decoder->header.nr_records;
	struct item *items = xreallocarray(NULL, count + 2, sizeof(*items));
	struct outliner outliner = {
		.decoder = decoder,
		.outline = xcalloc(1, sizeof(struct outline)),
		.bottom = items + 1,
		.verbatim = count - MIN(count, VERBATIM_RECORDS),
	};
	bool sound = !decoder->damaged;

	items[0] = items[1] = (struct item){ KIND_BITS(KIND_BOTTOM) };
	outliner.top = outliner.bottom;
	while (sound && !decoder_is_at_end(decoder))
		sound = take_chunk(&outliner);
	end_run(&outliner);
	free(items);
	outliner.outline->last_clock = outliner.clock;
	if (sound)
		return outliner.outline;
	outline_free(outliner.outline);
	return NULL;
}

void outline_free(struct outline *outline)
{
	if (!outline)
		return;
	for (size_t i = 0; i < outline->nr_runs; i++)
		free(outline->runs[i].chunk);
	free(outline->runs);
	free(outline);
}
