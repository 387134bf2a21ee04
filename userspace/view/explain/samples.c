// SPDX-License-Identifier: GPL-2.0
#include "view/explain/samples.h"

#include <string.h>
#include <xxhash.h>

#include "base/memory.h"
#include "view/fields.h"

/* Many functions may answer to one name. */
#define MOST_FEATURES 64

static struct feature *feature_of(struct samples *samples, const struct value *value,
				  unsigned int index)
{
	enum type_kind kind = value->type ? value->type->kind : TYPE_UNSIGNED;
	char *name = value->name && *value->name ? xstrdup(value->name) :
						   xasprintf("arg%u", index + 1);
	struct feature *feature;

	for (size_t i = 0; i < samples->nr_features; i++) {
		feature = &samples->features[i];
		if (feature->kind == kind && !strcmp(feature->name, name)) {
			free(name);
			return feature;
		}
	}
	if (samples->nr_features == MOST_FEATURES) {
		free(name);
		return NULL;
	}
	feature = ARRAY_APPEND(samples->features, samples->nr_features);
	feature->name = name;
	feature->kind = kind;
	for (enum sample_side side = 0; side < NR_SAMPLE_SIDES; side++)
		feature->samples[side] = xcalloc(MOST_SAMPLES, sizeof(struct sample));
	return feature;
}

/* It takes @text over. */
static struct sample sample_of(const struct feature *feature, const struct value *value, char *text)
{
	bool is_enum = feature->kind == TYPE_SIGNED_ENUM || feature->kind == TYPE_UNSIGNED_ENUM;

	if (!text && value->string)
		text = xstrndup(value->string, value->length);
	else if (!text && is_enum && value_symbol(value))
		text = xstrdup(value_symbol(value));
	else if (!text && feature->kind == TYPE_BOOL)
		text = xstrdup(value->bits ? "true" : "false");
	if (text && !feature_is_quantity(feature))
		return (struct sample){ true, XXH3_64bits(text, strlen(text)), text };
	free(text);
	return (struct sample){ true, feature_bits(feature, value->bits) };
}

static bool is_scalar(const struct value_type *type)
{
	return !type ||
	       (type->kind != TYPE_STRUCT && type->kind != TYPE_OPAQUE && type->kind != TYPE_VOID);
}

static void forget(struct samples *samples, enum sample_side side, size_t place)
{
	for (size_t i = 0; i < samples->nr_features; i++) {
		struct sample *sample = &samples->features[i].samples[side][place];

		free(sample->text);
		*sample = (struct sample){};
	}
}

void samples_add(struct samples *samples, enum sample_side side, const struct recording *recording,
		 const struct call *call)
{
	uint64_t place = samples->calls[side]++;
	struct fields fields;

	if (!samples->nr_features && !call->arguments && !call->planned)
		return;
	if (place >= MOST_SAMPLES)
		place = (uint64_t)(erand48(samples->random) * (double)samples->calls[side]);
	if (place >= MOST_SAMPLES)
		return;
	forget(samples, side, place);
	fields = fields_of_call(recording, call);
	for (unsigned int i = 0; i < fields.nr_arguments + fields.nr_values; i++) {
		struct value value = field_value(&fields, i);
		struct feature *feature;

		if (!value.captured || !is_scalar(value.type))
			continue;
		feature = feature_of(samples, &value, i);
		if (feature && !feature->samples[side][place].known)
			feature->samples[side][place] = sample_of(feature, &value,
								  field_text(&fields, i));
	}
}

void samples_free(struct samples *samples)
{
	for (enum sample_side side = 0; side < NR_SAMPLE_SIDES; side++)
		for (size_t place = 0; place < MIN(samples->calls[side], MOST_SAMPLES); place++)
			forget(samples, side, place);
	for (size_t i = 0; i < samples->nr_features; i++) {
		free((char *)samples->features[i].name);
		for (enum sample_side side = 0; side < NR_SAMPLE_SIDES; side++)
			free(samples->features[i].samples[side]);
	}
	free(samples->features);
}
