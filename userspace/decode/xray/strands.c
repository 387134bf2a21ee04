// SPDX-License-Identifier: GPL-2.0
#include "decode/xray/strands.h"

#include "base/hash.h"
#include "base/memory.h"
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

struct strand {
	uint64_t thread; /* pid and tid */
	struct xtrace_task task;
	struct stored_chunks chunks;
	union chunk_buffer *buffer; /* the chunk being filled, of which @room bytes exist */
	uint32_t room;
	uint64_t latest; /* the time of its last record */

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
	const struct strand *strand;
	size_t next;
	struct xtrace_chunk *chunk;
};

/*
 * The strand's chunk, which is on @cpu and has room for a record and @more bytes behind it. A log
 * may have any number of threads that do little, so the buffer grows only as it fills.
 */
static union chunk_buffer *chunk_for(struct xray_strands *strands, struct strand *strand,
				     uint64_t time, uint32_t cpu, size_t more)
{
	size_t slots = 1 + howmany(more, XTRACE_SLOT_SIZE), needed = slots * XTRACE_SLOT_SIZE;
	bool goes_on = strand->buffer && strand->buffer->chunk.cpu == cpu &&
		       chunk_free_slots(&strand->buffer->chunk) >= slots;

	if (strand->buffer && !goes_on)
		store_append(&strands->store, &strand->chunks, &strand->buffer->chunk);
	needed += goes_on ? strand->buffer->chunk.size : sizeof(struct xtrace_chunk);
	if (needed > strand->room) {
		strand->room = MIN(needed + needed / 2, XTRACE_CHUNK_SIZE);
		strand->buffer = xreallocarray(strand->buffer, strand->room, 1);
	}
	if (!goes_on)
		chunk_begin(strand->buffer,
			    &(struct xtrace_chunk){ .sequence = strand->chunks.count,
						    .time = time,
						    .cpu = cpu,
						    .task = strand->task });
	return strand->buffer;
}

static struct strand *find_strand(struct xray_strands *strands, const struct xray_record *record)
{
	uint64_t thread = (uint64_t)record->pid << 32 | record->tid;
	struct strand *strand;

	HASH_FIND(hh, strands->strands_by_thread, &thread, sizeof(thread), strand);
	if (strand)
		return strand;
	strand = xcalloc(1, sizeof(*strand));
	*ARRAY_APPEND(strands->strands, strands->source.nr_strands) = strand;
	strand->thread = thread;
	strand->task = (struct xtrace_task){ .key = strands->source.nr_strands,
					     .tid = record->tid,
					     .pid = record->pid ?: record->tid };
	HASH_ADD(hh, strands->strands_by_thread, thread, sizeof(thread), strand);
	return strand;
}

static void describe_function(struct xray_strands *strands, const struct log_function *function,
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
		strands->nr_unnamed++;
	}
	recording_add_function(strands->source.recording, &described);
	free(demangled);
	free(bare);
}

static const struct log_function *find_function(struct xray_strands *strands,
						const struct xray_record *record)
{
	uint32_t id = HASH_COUNT(strands->functions) + 1;
	struct log_function *function;

	HASH_FIND(hh, strands->functions, &record->id, sizeof(record->id), function);
	if (function)
		return function;
	if (id >= XTRACE_MAX_FUNCTIONS) {
		source_damaged(&strands->source, "it has more than %u functions", id - 1);
		return NULL;
	}
	function = xcalloc(1, sizeof(*function));
	function->xray_id = record->id;
	function->id = id;
	function->code = strands->map ? xray_map_function(strands->map, record->id) : NULL;
	HASH_ADD(hh, strands->functions, xray_id, sizeof(function->xray_id), function);
	describe_function(strands, function, record->name);
	return function;
}

/* The frame of a call made now. */
static uint32_t next_frame(const struct strand *strand)
{
	const struct open_call *top = strand->depth ? &strand->stack[strand->depth - 1] : NULL;

	if (!top)
		return TOP_FRAME;
	return top->jumped ? top->frame : top->frame - FRAME_SIZE;
}

static void log_innermost(struct xray_strands *strands, struct strand *strand, unsigned int kind,
			  uint64_t time, uint32_t cpu)
{
	const struct open_call *call = &strand->stack[strand->depth - 1];

	chunk_add_call(chunk_for(strands, strand, time, cpu, 0), time, kind, call->function->id,
		       call->frame);
}

static void end_innermost(struct xray_strands *strands, struct strand *strand, uint64_t time,
			  uint32_t cpu)
{
	log_innermost(strands, strand, XTRACE_KIND_EXIT, time, cpu);
	do
		strand->depth--;
	while (strand->depth && strand->stack[strand->depth - 1].jumped);
}

/* @next is the function that the thread enters next, or NULL if it does something else. */
static void settle_jump(struct xray_strands *strands, struct strand *strand,
			const struct log_function *next)
{
	struct open_call *call;

	if (!strand->jumping)
		return;
	strand->jumping = false;
	call = &strand->stack[strand->depth - 1];
	if (next && (!call->function->code || !next->code ||
		     xray_map_may_jump(strands->map, call->function->code, next->code))) {
		log_innermost(strands, strand, XTRACE_KIND_TAIL, strand->jump_time,
			      strand->jump_cpu);
		call->jumped = true;
	} else {
		end_innermost(strands, strand, strand->jump_time, strand->jump_cpu);
		strands->nr_blind_tails++;
	}
}

static void add_entry(struct xray_strands *strands, struct strand *strand,
		      const struct log_function *function, const struct xray_record *record)
{
	struct open_call call = { .function = function, .frame = next_frame(strand) };
	unsigned int words = record->nr_arguments;

	if (strand->depth == strand->stack_size)
		(void)ARRAY_APPEND(strand->stack, strand->stack_size);
	strand->stack[strand->depth++] = call;
	chunk_add_call(chunk_for(strands, strand, record->time, record->cpu,
				 words ? XTRACE_SLOT_SIZE + words * sizeof(uint64_t) : 0),
		       record->time, XTRACE_KIND_ENTRY, function->id, call.frame);
	if (words)
		chunk_add_sized(strand->buffer, record->time, XTRACE_KIND_ARGS, words,
				(1U << words) - 1, record->arguments, words * sizeof(uint64_t));
}

/* Makes @function's call the innermost, if it is open. Those above it have ended unseen. */
static bool unwind_to(struct strand *strand, const struct log_function *function)
{
	for (size_t depth = strand->depth; depth && strand->depth - depth < MAX_UNWIND; depth--) {
		if (strand->stack[depth - 1].function == function &&
		    !strand->stack[depth - 1].jumped) {
			strand->depth = depth;
			return true;
		}
	}
	return false;
}

static void add_exit(struct xray_strands *strands, struct strand *strand,
		     const struct log_function *function, const struct xray_record *record)
{
	if (!unwind_to(strand, function)) {
		chunk_add_call(chunk_for(strands, strand, record->time, record->cpu, 0),
			       record->time, XTRACE_KIND_EXIT, function->id, next_frame(strand));
	} else if (record->kind == XRAY_TAIL) {
		strand->jumping = true;
		strand->jump_time = record->time;
		strand->jump_cpu = record->cpu;
	} else {
		end_innermost(strands, strand, record->time, record->cpu);
	}
}

static void add_event(struct xray_strands *strands, struct strand *strand,
		      const struct xray_record *record)
{
	size_t size = MIN(record->size, XTRACE_STRING_MAX);

	chunk_add_sized(chunk_for(strands, strand, record->time, record->cpu, size), record->time,
			XTRACE_KIND_EVENT, size < record->size ? XTRACE_STRING_CUT : 0, size,
			size ? record->data : "", size);
}

void xray_strands_add(struct xray_strands *strands, const struct xray_record *record)
{
	struct recording *recording = strands->source.recording;
	const struct log_function *function = NULL;
	struct strand *strand;

	if (record->kind < XRAY_EVENT && !(function = find_function(strands, record)))
		return;
	if (!strands->source.nr_strands || record->time < recording->info.start_time)
		recording->info.start_time = record->time;
	recording->stop_time = MAX(recording->stop_time, record->time);

	strand = find_strand(strands, record);
	if (strands->drops_repeats && strand->buffer && record->time <= strand->latest)
		return;
	strand->latest = record->time;
	settle_jump(strands, strand, xray_is_entry(record) ? function : NULL);
	if (!function)
		add_event(strands, strand, record);
	else if (xray_is_entry(record))
		add_entry(strands, strand, function, record);
	else
		add_exit(strands, strand, function, record);
}

/* It lets the reader forget the thread. The time is raised to that of the last record. */
static void end_thread(struct xray_strands *strands, struct strand *strand)
{
	uint64_t time = strand->buffer->chunk.time;

	chunk_add_sized(chunk_for(strands, strand, time, strand->buffer->chunk.cpu, 0), time,
			XTRACE_KIND_LEAVE, XTRACE_LEAVE_DEAD, 0, NULL, 0);
}

void xray_strands_finish(struct xray_strands *strands)
{
	for (unsigned int i = 0; i < strands->source.nr_strands; i++) {
		struct strand *strand = strands->strands[i];

		settle_jump(strands, strand, NULL);
		if (!strand->depth)
			end_thread(strands, strand);
		store_append(&strands->store, &strand->chunks, &strand->buffer->chunk);
		free(strand->buffer);
		free(strand->stack);
		strand->buffer = NULL;
		strand->stack = NULL;
	}
	strands->map = NULL;
}

static void *open_strand(struct source *source, unsigned int strand)
{
	struct cursor *cursor = xcalloc(1, sizeof(*cursor));

	cursor->strand = container_of(source, struct xray_strands, source)->strands[strand];
	return cursor;
}

static const struct xtrace_chunk *next_chunk(struct source *source, void *place)
{
	struct xray_strands *strands = container_of(source, struct xray_strands, source);
	struct cursor *cursor = place;

	if (cursor->next == cursor->strand->chunks.count)
		return NULL;
	cursor->chunk = store_read(&strands->store, &cursor->strand->chunks, cursor->next++,
				   cursor->chunk);
	return cursor->chunk;
}

static void close_strand(struct source *source __attribute__((unused)), void *cursor)
{
	free(((struct cursor *)cursor)->chunk);
	free(cursor);
}

static void close_source(struct source *source)
{
	struct xray_strands *strands = container_of(source, struct xray_strands, source);

	HASH_FREE_ALL(strands->functions);
	HASH_CLEAR(hh, strands->strands_by_thread);
	for (unsigned int i = 0; i < source->nr_strands; i++) {
		free(strands->strands[i]->chunks.chunks);
		free(strands->strands[i]->stack);
		free(strands->strands[i]);
	}
	free(strands->strands);
	store_close(&strands->store);
	recording_free(source->recording);
	free(strands);
}

struct xray_strands *xray_strands_new(const struct xray_map *map)
{
	static const struct source_ops ops = { open_strand, next_chunk, close_strand,
					       close_source };
	static const struct recording_info info = { .arch.word_size = sizeof(uint64_t),
						    .engine = "xray",
						    .clock = "tsc" };
	struct xray_strands *strands = xcalloc(1, sizeof(*strands));

	strands->source.ops = &ops;
	strands->source.recording = recording_new(&info);
	strands->map = map;
	strands->store = store_open();
	return strands;
}
