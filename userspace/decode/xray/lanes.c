// SPDX-License-Identifier: GPL-2.0
#include "decode/xray/lanes.h"

#include <unistd.h>

#include "base/hash.h"
#include "base/memory.h"
#include "base/outfile.h"
#include "decode/xray/demangle.h"
#include "file/builder.h"

#define TOP_FRAME 0x80000000U
#define FRAME_SIZE (2 * XTRACE_FRAME_SLACK)
/* How many calls an exit may close at once, as after a longjmp(). */
#define MAX_UNWIND 4096

struct log_function {
	int32_t xray_id;
	uint32_t id;
	const struct xray_function *code; /* or NULL */
	UT_hash_handle hh;
};

struct open_call {
	const struct log_function *function;
	bool jumped; /* it has left by a tail jump, and ends with the call above it */
	uint32_t frame;
};

struct spooled_chunk {
	off_t offset;
	uint32_t size;
};

struct lane {
	uint64_t thread; /* pid and tid */
	struct xtrace_task task;
	struct spooled_chunk *chunks;
	size_t nr_chunks;
	union chunk_buffer *buffer; /* the chunk being filled, of which @room bytes exist */
	uint32_t room;

	struct open_call *stack;
	size_t depth;
	size_t stack_size;
	/* What the innermost call's tail jump means, only the next record tells. */
	bool jumping;
	uint64_t jump_time;
	uint32_t jump_cpu;
	UT_hash_handle hh;
};

struct cursor {
	const struct lane *lane;
	size_t next;
	struct xtrace_chunk *chunk;
};

static void spool_chunk(struct xray_lanes *lanes, struct lane *lane)
{
	uint32_t size = lane->buffer->chunk.size;

	if (pwrite(fileno(lanes->spool), lane->buffer, size, lanes->spool_size) != size)
		die("cannot write a temporary file in %s: %m", scratch_directory());
	*ARRAY_APPEND(lane->chunks, lane->nr_chunks) = (struct spooled_chunk){ lanes->spool_size,
									       size };
	lanes->spool_size += size;
}

/*
 * The lane's chunk, which is on @cpu and has room for a record and @more bytes behind it. A log
 * may have any number of threads that do little, so the buffer grows only as it fills.
 */
static union chunk_buffer *chunk_for(struct xray_lanes *lanes, struct lane *lane, uint64_t time,
				     uint32_t cpu, size_t more)
{
	size_t slots = 1 + howmany(more, XTRACE_SLOT_SIZE), needed = slots * XTRACE_SLOT_SIZE;
	bool goes_on = lane->buffer && lane->buffer->chunk.cpu == cpu &&
		       chunk_free_slots(&lane->buffer->chunk) >= slots;

	if (lane->buffer && !goes_on)
		spool_chunk(lanes, lane);
	needed += goes_on ? lane->buffer->chunk.size : sizeof(struct xtrace_chunk);
	if (needed > lane->room) {
		lane->room = MIN(needed + needed / 2, XTRACE_CHUNK_SIZE);
		lane->buffer = xreallocarray(lane->buffer, lane->room, 1);
	}
	if (!goes_on)
		chunk_begin(lane->buffer, &(struct xtrace_chunk){ .sequence = lane->nr_chunks,
								  .time = time,
								  .cpu = cpu,
								  .task = lane->task });
	return lane->buffer;
}

static struct lane *find_lane(struct xray_lanes *lanes, const struct xray_record *record)
{
	uint64_t thread = (uint64_t)record->pid << 32 | record->tid;
	struct lane *lane;

	HASH_FIND(hh, lanes->lanes_by_thread, &thread, sizeof(thread), lane);
	if (lane)
		return lane;
	lane = xcalloc(1, sizeof(*lane));
	*ARRAY_APPEND(lanes->lanes, lanes->source.nr_lanes) = lane;
	lane->thread = thread;
	lane->task = (struct xtrace_task){ .key = lanes->source.nr_lanes,
					   .tid = record->tid,
					   .pid = record->pid ?: record->tid };
	HASH_ADD(hh, lanes->lanes_by_thread, thread, sizeof(thread), lane);
	return lane;
}

static void describe_function(struct xray_lanes *lanes, const struct log_function *function,
			      const char *name)
{
	struct recorded_function described = { .id = function->id,
					       .name = name,
					       .offset = function->xray_id,
					       .flags = XTRACE_FUNCTION_XRAY };
	char number[16], *demangled = NULL, *bare;
	const char *aliases[2];

	snprintf(number, sizeof(number), "#%d", function->xray_id);
	if (function->code && function->code->symbol) {
		described.name = function->code->symbol->name;
		described.offset = function->code->address;
		demangled = demangle(described.name);
	}
	if (demangled) {
		aliases[described.nr_aliases++] = described.name;
		described.name = demangled;
	}
	/* A selection cannot spell a C++ name, which has colons, commas and spaces. */
	bare = described.name ? demangled_bare_name(described.name) : NULL;
	if (bare)
		aliases[described.nr_aliases++] = bare;
	described.aliases = aliases;
	/* Without a map, llvm-xray writes the number where the name belongs. */
	if (!described.name || !*described.name || !strcmp(described.name, number + 1)) {
		described.name = number;
		lanes->nr_unnamed++;
	}
	recording_add_function(lanes->source.recording, &described);
	free(demangled);
	free(bare);
}

static const struct log_function *find_function(struct xray_lanes *lanes,
						const struct xray_record *record)
{
	uint32_t id = HASH_COUNT(lanes->functions) + 1;
	struct log_function *function;

	HASH_FIND(hh, lanes->functions, &record->id, sizeof(record->id), function);
	if (function)
		return function;
	if (id >= XTRACE_MAX_FUNCTIONS) {
		source_damaged(&lanes->source, "it has more than %u functions", id - 1);
		return NULL;
	}
	function = xcalloc(1, sizeof(*function));
	function->xray_id = record->id;
	function->id = id;
	function->code = lanes->map ? xray_map_function(lanes->map, record->id) : NULL;
	HASH_ADD(hh, lanes->functions, xray_id, sizeof(function->xray_id), function);
	describe_function(lanes, function, record->name);
	return function;
}

/* The frame of a call made now. */
static uint32_t next_frame(const struct lane *lane)
{
	const struct open_call *top = lane->depth ? &lane->stack[lane->depth - 1] : NULL;

	if (!top)
		return TOP_FRAME;
	return top->jumped ? top->frame : top->frame - FRAME_SIZE;
}

static void log_innermost(struct xray_lanes *lanes, struct lane *lane, unsigned int kind,
			  uint64_t time, uint32_t cpu)
{
	const struct open_call *call = &lane->stack[lane->depth - 1];

	chunk_add_call(chunk_for(lanes, lane, time, cpu, 0), time, kind, call->function->id,
		       call->frame);
}

static void end_innermost(struct xray_lanes *lanes, struct lane *lane, uint64_t time, uint32_t cpu)
{
	log_innermost(lanes, lane, XTRACE_KIND_EXIT, time, cpu);
	do
		lane->depth--;
	while (lane->depth && lane->stack[lane->depth - 1].jumped);
}

/* @next is the function that the thread enters next, or NULL if it does something else. */
static void settle_jump(struct xray_lanes *lanes, struct lane *lane,
			const struct log_function *next)
{
	struct open_call *call;

	if (!lane->jumping)
		return;
	lane->jumping = false;
	call = &lane->stack[lane->depth - 1];
	if (next && (!call->function->code || !next->code ||
		     xray_map_may_jump(lanes->map, call->function->code, next->code))) {
		log_innermost(lanes, lane, XTRACE_KIND_TAIL, lane->jump_time, lane->jump_cpu);
		call->jumped = true;
	} else {
		end_innermost(lanes, lane, lane->jump_time, lane->jump_cpu);
		lanes->nr_blind_tails++;
	}
}

static void add_entry(struct xray_lanes *lanes, struct lane *lane,
		      const struct log_function *function, const struct xray_record *record)
{
	struct open_call call = { .function = function, .frame = next_frame(lane) };
	unsigned int words = record->nr_arguments;

	if (lane->depth == lane->stack_size)
		(void)ARRAY_APPEND(lane->stack, lane->stack_size);
	lane->stack[lane->depth++] = call;
	chunk_add_call(chunk_for(lanes, lane, record->time, record->cpu,
				 words ? XTRACE_SLOT_SIZE + words * sizeof(uint64_t) : 0),
		       record->time, XTRACE_KIND_ENTRY, function->id, call.frame);
	if (words)
		chunk_add_sized(lane->buffer, record->time, XTRACE_KIND_ARGS, words,
				(1U << words) - 1, record->arguments, words * sizeof(uint64_t));
}

/* Makes @function's call the innermost, if it is open. Those above it have ended unseen. */
static bool unwind_to(struct lane *lane, const struct log_function *function)
{
	for (size_t depth = lane->depth; depth && lane->depth - depth < MAX_UNWIND; depth--) {
		if (lane->stack[depth - 1].function == function && !lane->stack[depth - 1].jumped) {
			lane->depth = depth;
			return true;
		}
	}
	return false;
}

static void add_exit(struct xray_lanes *lanes, struct lane *lane,
		     const struct log_function *function, const struct xray_record *record)
{
	if (!unwind_to(lane, function)) {
		chunk_add_call(chunk_for(lanes, lane, record->time, record->cpu, 0), record->time,
			       XTRACE_KIND_EXIT, function->id, next_frame(lane));
	} else if (record->kind == XRAY_TAIL) {
		lane->jumping = true;
		lane->jump_time = record->time;
		lane->jump_cpu = record->cpu;
	} else {
		end_innermost(lanes, lane, record->time, record->cpu);
	}
}

static void add_event(struct xray_lanes *lanes, struct lane *lane, const struct xray_record *record)
{
	size_t size = MIN(record->size, XTRACE_STRING_MAX);

	chunk_add_sized(chunk_for(lanes, lane, record->time, record->cpu, size), record->time,
			XTRACE_KIND_EVENT, size < record->size ? XTRACE_STRING_CUT : 0, size,
			size ? record->data : "", size);
}

void xray_lanes_add(struct xray_lanes *lanes, const struct xray_record *record)
{
	struct recording *recording = lanes->source.recording;
	const struct log_function *function = NULL;
	struct lane *lane;

	if (record->kind < XRAY_EVENT && !(function = find_function(lanes, record)))
		return;
	if (!lanes->source.nr_lanes || record->time < recording->info.start_time)
		recording->info.start_time = record->time;
	recording->stop_time = MAX(recording->stop_time, record->time);

	lane = find_lane(lanes, record);
	settle_jump(lanes, lane, xray_is_entry(record) ? function : NULL);
	if (!function)
		add_event(lanes, lane, record);
	else if (xray_is_entry(record))
		add_entry(lanes, lane, function, record);
	else
		add_exit(lanes, lane, function, record);
}

/* It lets the reader forget the thread. The time is raised to that of the last record. */
static void end_thread(struct xray_lanes *lanes, struct lane *lane)
{
	uint64_t time = lane->buffer->chunk.time;

	chunk_add_sized(chunk_for(lanes, lane, time, lane->buffer->chunk.cpu, 0), time,
			XTRACE_KIND_LEAVE, XTRACE_LEAVE_DEAD, 0, NULL, 0);
}

void xray_lanes_finish(struct xray_lanes *lanes)
{
	for (unsigned int i = 0; i < lanes->source.nr_lanes; i++) {
		struct lane *lane = lanes->lanes[i];

		settle_jump(lanes, lane, NULL);
		if (!lane->depth)
			end_thread(lanes, lane);
		spool_chunk(lanes, lane);
		free(lane->buffer);
		free(lane->stack);
		lane->buffer = NULL;
		lane->stack = NULL;
	}
	lanes->map = NULL;
}

static void *open_lane(struct source *source, unsigned int lane)
{
	struct cursor *cursor = xcalloc(1, sizeof(*cursor));

	cursor->lane = container_of(source, struct xray_lanes, source)->lanes[lane];
	return cursor;
}

static const struct xtrace_chunk *next_chunk(struct source *source, void *place)
{
	struct xray_lanes *lanes = container_of(source, struct xray_lanes, source);
	const struct spooled_chunk *chunk;
	struct cursor *cursor = place;

	if (cursor->next == cursor->lane->nr_chunks)
		return NULL;
	chunk = &cursor->lane->chunks[cursor->next++];
	cursor->chunk = xreallocarray(cursor->chunk, chunk->size, 1);
	if (pread(fileno(lanes->spool), cursor->chunk, chunk->size, chunk->offset) != chunk->size)
		die("cannot read a temporary file: %m");
	return cursor->chunk;
}

static void close_lane(struct source *source __attribute__((unused)), void *cursor)
{
	free(((struct cursor *)cursor)->chunk);
	free(cursor);
}

static void close_source(struct source *source)
{
	struct xray_lanes *lanes = container_of(source, struct xray_lanes, source);

	HASH_FREE_ALL(lanes->functions);
	HASH_CLEAR(hh, lanes->lanes_by_thread);
	for (unsigned int i = 0; i < source->nr_lanes; i++) {
		free(lanes->lanes[i]->chunks);
		free(lanes->lanes[i]->stack);
		free(lanes->lanes[i]);
	}
	free(lanes->lanes);
	fclose(lanes->spool);
	recording_free(source->recording);
	free(lanes);
}

struct xray_lanes *xray_lanes_new(const struct xray_map *map)
{
	static const struct source_ops ops = { open_lane, next_chunk, close_lane, close_source };
	static const struct recording_info info = { .engine = "xray", .clock = "tsc" };
	struct xray_lanes *lanes = xcalloc(1, sizeof(*lanes));

	lanes->source.ops = &ops;
	lanes->source.recording = recording_new(&info);
	lanes->map = map;
	lanes->spool = scratch_file();
	return lanes;
}
