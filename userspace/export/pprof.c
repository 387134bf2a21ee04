// SPDX-License-Identifier: GPL-2.0
/*
 * pprof's gzipped protocol buffer. Messages that follow one another read as one, with
 * their lists joined, so the profile is written a piece at a time.
 */
#include <unistd.h>
#include <zlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "export/task_tree.h"
#include "profile.pb-c.h"

/* A sample's values. */
enum {
	VALUE_CALLS,
	VALUE_TIME,
	VALUE_STATES,
	NR_VALUES = VALUE_STATES + NR_KNOWN_STATES
};

struct pprof {
	ProtobufCBuffer buffer;
	gzFile file;
	struct task_tree tree;
	json_t *strings;  /* from text to its index */
	json_t *mappings; /* from a module's name to its id */
	bool *described;  /* by function */
};

/* A failure stays with the file, and shows when that is closed. */
static void append(ProtobufCBuffer *buffer, size_t size, const uint8_t *data)
{
	gzfwrite(data, 1, size, container_of(buffer, struct pprof, buffer)->file);
}

#define WRITE_ITEM(pprof, list, item)                                     \
	do {                                                              \
		Pprof__Profile piece = PPROF__PROFILE__INIT;              \
		typeof(*piece.list) items[] = { item };                   \
                                                                          \
		piece.list = items;                                       \
		piece.n_##list = 1;                                       \
		pprof__profile__pack_to_buffer(&piece, &(pprof)->buffer); \
	} while (0)

static int64_t string_index(struct pprof *pprof, const char *text)
{
	char *printable = text_printable(text);
	json_t *index = json_object_get(pprof->strings, printable);

	if (!index) {
		index = json_integer((json_int_t)json_object_size(pprof->strings));
		json_object_set_new_nocheck(pprof->strings, printable, index);
		WRITE_ITEM(pprof, strings, printable);
	}
	free(printable);
	return json_integer_value(index);
}

static uint64_t mapping_id(struct pprof *pprof, const char *module)
{
	json_t *id = json_object_get(pprof->mappings, module);
	Pprof__Mapping mapping = PPROF__MAPPING__INIT;

	if (id)
		return json_integer_value(id);
	mapping.id = json_object_size(pprof->mappings) + 1;
	mapping.file = string_index(pprof, module);
	mapping.has_functions = true;
	json_object_set_new_nocheck(pprof->mappings, module, json_integer((json_int_t)mapping.id));
	WRITE_ITEM(pprof, mappings, &mapping);
	return mapping.id;
}

/* A function is its own location. It has no address, so that profiles of any boot merge. */
static uint64_t location_id(struct pprof *pprof, const struct tree_node *node)
{
	const struct recorded_function *recorded = node->function;
	Pprof__Function function = PPROF__FUNCTION__INIT;
	Pprof__Location location = PPROF__LOCATION__INIT;
	Pprof__Line line = PPROF__LINE__INIT, *lines = &line;
	uint64_t id = recorded->id + 1;

	if (pprof->described[recorded->id])
		return id;
	pprof->described[recorded->id] = true;

	function.id = id;
	function.name = string_index(pprof, task_tree_name(&pprof->tree, node));
	function.symbol = string_index(pprof, recorded->name);
	function.file = string_index(pprof, recorded->file ?: "");
	function.line = recorded->line;
	WRITE_ITEM(pprof, functions, &function);

	line.function = id;
	line.line = recorded->line;
	location.id = id;
	location.mapping = mapping_id(pprof, recorded->module);
	location.lines = &lines;
	location.n_lines = 1;
	WRITE_ITEM(pprof, locations, &location);
	return id;
}

static void write_sample(struct pprof *pprof, const struct tree_node *node)
{
	Pprof__Label label = PPROF__LABEL__INIT, *labels = &label;
	Pprof__Sample sample = PPROF__SAMPLE__INIT;
	uint64_t locations[CALLS_MAX_DEPTH];
	int64_t values[NR_VALUES];

	values[VALUE_CALLS] = (int64_t)node->calls;
	values[VALUE_TIME] = (int64_t)split_sum(&node->own);
	for (enum state state = 0; state < NR_KNOWN_STATES; state++)
		values[VALUE_STATES + state] = (int64_t)node->own.ns[state];

	for (; !task_tree_is_task(node); node = node->parent)
		if (sample.n_locations < ARRAY_SIZE(locations))
			locations[sample.n_locations++] = location_id(pprof, node);
	label.key = string_index(pprof, "task");
	label.text = string_index(pprof, task_tree_name(&pprof->tree, node));

	sample.locations = locations;
	sample.values = values;
	sample.n_values = NR_VALUES;
	sample.labels = &labels;
	sample.n_labels = 1;
	WRITE_ITEM(pprof, samples, &sample);
}

static Pprof__ValueType write_value_type(struct pprof *pprof, const char *name, const char *unit)
{
	Pprof__ValueType type = PPROF__VALUE_TYPE__INIT;

	type.name = string_index(pprof, name);
	type.unit = string_index(pprof, unit);
	WRITE_ITEM(pprof, value_types, &type);
	return type;
}

static void write_header(struct pprof *pprof, const struct export_job *job)
{
	const struct recording *recording = job->source->recording;
	Pprof__Profile header = PPROF__PROFILE__INIT;
	Pprof__ValueType wall;

	/* The format wants the empty string first, and the main program. */
	string_index(pprof, "");
	mapping_id(pprof, "vmlinux");

	write_value_type(pprof, "calls", "count");
	wall = write_value_type(pprof, "wall", "nanoseconds");
	for (enum state state = 0; state < NR_KNOWN_STATES; state++)
		write_value_type(pprof, state_name(state), "nanoseconds");

	header.default_value_type = wall.name;
	header.period_type = &wall;
	header.period = 1;
	if (recording->info.start_realtime)
		header.start_ns = (int64_t)(recording->info.start_realtime + job->options->from);
	header.duration_ns = (int64_t)export_duration(job);
	pprof__profile__pack_to_buffer(&header, &pprof->buffer);
}

void export_pprof(const struct export_job *job)
{
	struct pprof pprof = {
		.buffer.append = append,
		.file = gzdopen(dup(fileno(job->out)), "wb"),
		.strings = json_object(),
		.mappings = json_object(),
	};

	if (!pprof.file)
		die("cannot compress the profile: %m");
	task_tree_read(&pprof.tree, job);
	pprof.described = xcalloc(pprof.tree.nr_ids, sizeof(*pprof.described));

	write_header(&pprof, job);
	for (struct tree_node *node = pprof.tree.tree.root.child; node; node = tree_next(node))
		if (node->calls || split_sum(&node->own))
			write_sample(&pprof, node);
	if (gzclose(pprof.file) != Z_OK)
		die("cannot write %s: %m", job->path ?: "the profile");

	free(pprof.described);
	json_decref(pprof.mappings);
	json_decref(pprof.strings);
	task_tree_clear(&pprof.tree);
}
