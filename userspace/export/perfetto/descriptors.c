// SPDX-License-Identifier: GPL-2.0
#include "export/perfetto/descriptors.h"

/* A thread's uuid is its track's number. */
#define PROCESS_UUID(pid) (1ULL << 32 | (pid))
#define INTERRUPTS_UUID(cpu) (2ULL << 32 | (cpu))
#define RECORDING_UUID (3ULL << 32)

static void write_thread(struct packets *packets, const struct track *track)
{
	struct wire *wire = &packets->wire;
	size_t thread;

	packet_begin(packets, PACKET_TRACK_DESCRIPTOR);
	wire_number(wire, TRACK_UUID, track->number);
	thread = wire_open(wire, TRACK_THREAD);
	wire_number(wire, THREAD_PID, track->pid);
	wire_number(wire, THREAD_TID, track->tid);
	wire_text(wire, THREAD_NAME, track->thread.name);
	wire_close(wire, thread);
	packet_end(packets);
}

static void write_process(struct packets *packets, uint32_t pid, const char *name)
{
	struct wire *wire = &packets->wire;
	size_t process;

	packet_begin(packets, PACKET_TRACK_DESCRIPTOR);
	wire_number(wire, TRACK_UUID, PROCESS_UUID(pid));
	process = wire_open(wire, TRACK_PROCESS);
	wire_number(wire, PROCESS_PID, pid);
	wire_text(wire, PROCESS_NAME, name);
	wire_close(wire, process);
	packet_end(packets);
}

static uint64_t write_plain(struct packets *packets, uint64_t uuid, const char *name)
{
	packet_begin(packets, PACKET_TRACK_DESCRIPTOR);
	wire_number(&packets->wire, TRACK_UUID, uuid);
	wire_text(&packets->wire, TRACK_NAME, name);
	packet_end(packets);
	return uuid;
}

uint64_t descriptor_of_thread(struct packets *packets, struct track *track)
{
	if (!track->announced)
		write_thread(packets, track);
	track->announced = true;
	return track->number;
}

uint64_t descriptor_of_interrupts(struct packets *packets, uint32_t cpu)
{
	char name[32];

	snprintf(name, sizeof(name), "interrupts on CPU %u", cpu);
	return write_plain(packets, INTERRUPTS_UUID(cpu), name);
}

uint64_t descriptor_of_recording(struct packets *packets)
{
	return write_plain(packets, RECORDING_UUID, "recording");
}

void descriptors_name_all(struct packets *packets, const struct tracks *tracks)
{
	for (const struct track *track = tracks->newest; track; track = track->older) {
		/* The CPUs' tracks have idle tasks as pid 0. */
		if (!track->announced && !track->thread.tid)
			continue;
		write_thread(packets, track);
		if (track_process_name(track))
			write_process(packets, track->pid, track_process_name(track));
	}
}
