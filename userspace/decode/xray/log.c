// SPDX-License-Identifier: GPL-2.0
#include "decode/xray/log.h"

#include <unistd.h>

#include "base/message.h"
#include "base/parse.h"
#include "decode/xray/parse.h"

/* There is no magic number, but no text begins with two such small numbers. */
static bool read_header(int fd, struct xray_header *header)
{
	*header = (struct xray_header){};
	return pread(fd, header, sizeof(*header), 0) >=
		       (ssize_t)offsetof(struct xray_header, flags) &&
	       header->version && header->version <= UINT8_MAX && header->mode <= XRAY_MODE_FLIGHT;
}

bool xray_log_recognises(int fd)
{
	struct xray_header header;

	return read_header(fd, &header) || xray_yaml_recognises(fd);
}

static bool parse(struct xray_strands *strands, FILE *file, const char *name, bool joined)
{
	struct xray_header header;
	unsigned int newest;

	if (!read_header(fileno(file), &header)) {
		xray_parse_yaml(strands, fileno(file));
		return true;
	}
	newest = header.mode == XRAY_MODE_BASIC ? XRAY_BASIC_VERSION : XRAY_FLIGHT_VERSION;
	if (header.version > newest) {
		complain("%s is an XRay %s log of version %u; versions 1 to %u are known", name,
			 header.mode == XRAY_MODE_BASIC ? "basic" : "flight-recorder",
			 header.version, newest);
		return false;
	}
	strands->source.recording->info.clock_hz = header.hz;
	/*
	 * After a fork, both processes write out what the parent had buffered. Only a recording
	 * shows that all CPUs' counters agree, so that a record which is no later must be a repeat.
	 */
	strands->drops_repeats = joined && header.mode == XRAY_MODE_BASIC;
	if (fseeko(file, 0, SEEK_SET) || fread(&header, sizeof(header), 1, file) != 1)
		source_damaged(&strands->source, "it ends inside its header");
	else if (header.mode == XRAY_MODE_BASIC)
		xray_parse_basic(strands, file, &header);
	else
		xray_parse_flight(strands, file, &header);
	return true;
}

static void note_gaps(const struct xray_strands *strands, const char *name, const char *instr_map)
{
	if (strands->nr_unnamed && instr_map)
		warning("%s has no name for %zu function%s of %s; is it the binary that wrote the log?",
			instr_map, strands->nr_unnamed, plural(strands->nr_unnamed), name);
	else if (strands->nr_unnamed)
		note("%s holds only the numbers of its functions; for names, add --instr-map BINARY",
		     name);
	if (strands->nr_blind_tails)
		note("%zu call%s left by a tail jump to code that logs nothing, and end at the jump",
		     strands->nr_blind_tails, plural(strands->nr_blind_tails));
}

static struct source *convert(FILE *file, const char *name, const struct xray_map *map,
			      const char *instr_map, bool joined)
{
	struct xray_strands *strands = xray_strands_new(map);
	struct source *source = &strands->source;

	if (!parse(strands, file, name, joined)) {
		source->ops->close(source);
		return NULL;
	}
	xray_strands_finish(strands);
	if (!source->recording->info.clock_hz) {
		if (source->nr_strands && !joined)
			warning("%s does not give its clock's rate; taking a tick as 1 ns", name);
		source->recording->info.clock_hz = NSEC_PER_SEC;
	}
	note_gaps(strands, name, instr_map);
	if (joined && strands->nr_blind_tails)
		note("what such code does in the kernel counts as their callers'; to avoid that, build with -fno-optimize-sibling-calls");
	return source;
}

static struct source *open_log(int fd, const char *name, const char *instr_map, bool joined)
{
	struct xray_map *map = instr_map ? xray_map_open(instr_map) : NULL;
	struct source *source = NULL;
	FILE *file = fdopen(fd, "r");

	if (!file)
		die("cannot read %s: %m", name);
	if (map && !map->nr_functions)
		complain("%s has no XRay map: it was not built with -fxray-instrument", instr_map);
	else if (map || !instr_map)
		source = convert(file, name, map, instr_map, joined);
	xray_map_close(map);
	fclose(file);
	return source;
}

struct source *xray_log_open(int fd, const char *name, const char *instr_map)
{
	return open_log(fd, name, instr_map, false);
}

struct source *xray_log_open_joined(int fd, const char *name, const char *instr_map)
{
	return open_log(fd, name, instr_map, true);
}
