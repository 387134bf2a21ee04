/* SPDX-License-Identifier: GPL-2.0 */
/* Gathers from the running kernel what a recording needs to be read elsewhere. */
#ifndef XTRACE_RECORD_DESCRIBE_H
#define XTRACE_RECORD_DESCRIBE_H

#include "file/recording.h"
#include "record/options.h"

struct describer {
	const struct engine *engine;
	const struct record_options *options;
	const struct query *query;	  /* resolved; or NULL */
	struct catalog *catalog;	  /* borrowed; may be NULL */
	struct catalog *newer_catalog;	  /* its own, once modules have come */
	bool catalog_is_fresh;		  /* to be cleared whenever modules may have come */
	size_t functions, typed, located; /* how many have been described, and how well */

	/* Of the last function. */
	char *module, *build_id;
	uint32_t offset;
};

struct recording *describe_recording(const struct describer *describer);
void describe_function(struct describer *describer, struct recording *recording,
		       const struct choice *function);
/* Says what was asked for and could not be found, and frees what it holds. */
void describer_finish(struct describer *describer);

#endif
