// SPDX-License-Identifier: GPL-2.0
#include "export/perfetto/packets.h"

#include <string.h>
#include <zlib.h>

#include "base/hash.h"
#include "base/memory.h"
#include "base/parallel.h"

/* So many bytes of packets are compressed into one. */
#define BATCH_SIZE (2 << 20)
/* A small trace can afford to be compressed well. */
#define SMALL_BATCH (64 << 10)

#define SEQUENCE 1
/* Each of its readings is the time since the one before. */
#define DELTA_CLOCK FIRST_SEQUENCE_CLOCK

struct interned {
	UT_hash_handle hh;
	uint32_t iid;
	char name[];
};

/* Turns a batch into the one packet that holds it. */
static void *compress_batch(void *context)
{
	struct wire *batch = context;
	uLongf size = compressBound(batch->length);
	void *compressed = xmalloc(size);
	size_t packet;

	if (compress2(compressed, &size, batch->data, batch->length,
		      batch->length < SMALL_BATCH ? Z_BEST_COMPRESSION : Z_BEST_SPEED) != Z_OK)
		die("out of memory");
	batch->length = 0;
	packet = wire_open(batch, TRACE_PACKET);
	wire_bytes(batch, PACKET_COMPRESSED_PACKETS, compressed, size);
	wire_close(batch, packet);
	free(compressed);
	return NULL;
}

/* A failure stays with the file, and shows when that is closed. */
static void write_batch(struct packets *packets, struct batch *batch)
{
	if (batch->is_compressing)
		pthread_join(batch->compressor, NULL);
	batch->is_compressing = false;
	if (batch->wire.length)
		fwrite(batch->wire.data, 1, batch->wire.length, packets->out);
	batch->wire.length = 0;
}

static struct batch *oldest_batch(struct packets *packets)
{
	return &packets->batches[packets->nr_batches++ % ARRAY_SIZE(packets->batches)];
}

/* Compressing takes two thirds of the time, so other threads do it while the next batch is made. */
static void end_batch(struct packets *packets)
{
	struct batch *batch = oldest_batch(packets);
	struct wire full = packets->wire;

	write_batch(packets, batch);
	packets->wire = batch->wire;
	batch->wire = full;
	batch->is_compressing = parallel_threads(2) > 1 &&
				!pthread_create(&batch->compressor, NULL, compress_batch,
						&batch->wire);
	if (!batch->is_compressing)
		compress_batch(&batch->wire);
}

static inline void open_packet(struct packets *packets)
{
	if (packets->wire.length >= BATCH_SIZE)
		end_batch(packets);
	packets->packet = wire_open(&packets->wire, TRACE_PACKET);
}

void packet_begin(struct packets *packets, unsigned int field)
{
	open_packet(packets);
	wire_number(&packets->wire, PACKET_SEQUENCE_ID, SEQUENCE);
	packets->message = wire_open(&packets->wire, field);
}

void packet_begin_event(struct packets *packets, uint64_t time, uint64_t track,
			enum event_type type)
{
	struct wire *wire = &packets->wire;

	open_packet(packets);
	if (time >= packets->time) {
		wire_number(wire, PACKET_TIMESTAMP, time - packets->time);
		packets->time = time;
	} else {
		wire_number(wire, PACKET_TIMESTAMP, time);
		wire_number(wire, PACKET_TIMESTAMP_CLOCK_ID, BUILTIN_CLOCK_BOOTTIME);
	}
	wire_number(wire, PACKET_SEQUENCE_ID, SEQUENCE);
	packets->message = wire_open(wire, PACKET_TRACK_EVENT);
	wire_number(wire, EVENT_TRACK_UUID, track);
	wire_number(wire, EVENT_TYPE, type);
}

void packet_end(struct packets *packets)
{
	struct wire *names = &packets->new_names;

	wire_close(&packets->wire, packets->message);
	if (names->length) {
		wire_bytes(&packets->wire, PACKET_INTERNED_DATA, names->data, names->length);
		names->length = 0;
	}
	wire_close(&packets->wire, packets->packet);
}

uint32_t packet_intern(struct packets *packets, unsigned int table, const char *name)
{
	size_t length = strlen(name), entry;
	struct interned *interned;

	HASH_FIND(hh, packets->names[table], name, length, interned);
	if (interned)
		return interned->iid;
	interned = xmalloc(sizeof(*interned) + length);
	interned->iid = HASH_COUNT(packets->names[table]) + 1;
	memcpy(interned->name, name, length);
	HASH_ADD(hh, packets->names[table], name, length, interned);

	entry = wire_open(&packets->new_names, table);
	wire_number(&packets->new_names, INTERNED_IID, interned->iid);
	wire_text(&packets->new_names, INTERNED_NAME, name);
	wire_close(&packets->new_names, entry);
	return interned->iid;
}

static void write_clock(struct wire *wire, unsigned int id)
{
	size_t clock = wire_open(wire, SNAPSHOT_CLOCKS);

	wire_number(wire, SNAPSHOT_CLOCK_ID, id);
	wire_number(wire, SNAPSHOT_CLOCK_TIMESTAMP, 0);
	wire_number(wire, SNAPSHOT_CLOCK_IS_INCREMENTAL, id == DELTA_CLOCK);
	wire_close(wire, clock);
}

/* Scheduler events can only be by the boot clock, so that is what counts from the recording's start. */
static void write_header(struct packets *packets)
{
	struct wire *wire = &packets->wire;
	size_t message;

	open_packet(packets);
	wire_number(wire, PACKET_SEQUENCE_ID, SEQUENCE);
	wire_number(wire, PACKET_SEQUENCE_FLAGS, INCREMENTAL_STATE_CLEARED);
	message = wire_open(wire, PACKET_DEFAULTS);
	wire_number(wire, DEFAULTS_TIMESTAMP_CLOCK_ID, DELTA_CLOCK);
	wire_close(wire, message);
	message = wire_open(wire, PACKET_CLOCK_SNAPSHOT);
	write_clock(wire, BUILTIN_CLOCK_BOOTTIME);
	write_clock(wire, DELTA_CLOCK);
	wire_number(wire, SNAPSHOT_PRIMARY_TRACE_CLOCK, BUILTIN_CLOCK_BOOTTIME);
	wire_close(wire, message);
	wire_close(wire, packets->packet);
}

void packets_open(struct packets *packets, FILE *out)
{
	*packets = (struct packets){ .out = out };
	write_header(packets);
}

void packets_close(struct packets *packets)
{
	end_batch(packets);
	for (size_t i = 0; i < ARRAY_SIZE(packets->batches); i++) {
		struct batch *batch = oldest_batch(packets);

		write_batch(packets, batch);
		free(batch->wire.data);
	}
	for (size_t table = 0; table < ARRAY_SIZE(packets->names); table++)
		HASH_FREE_ALL(packets->names[table]);
	free(packets->new_names.data);
	free(packets->wire.data);
}
