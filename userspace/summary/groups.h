/* SPDX-License-Identifier: GPL-2.0 */
/* --by and --sum: a profile with a row for each function and key. */
#ifndef XTRACE_SUMMARY_GROUPS_H
#define XTRACE_SUMMARY_GROUPS_H

#include "summary/profile.h"

#define GROUPS_MAX_KEYS 8
#define GROUPING_CHOICES "result task pid tid cpu caller stack"
/* Beyond this many, the lightest of each function share one. */
#define GROUPS_MAX_ROWS 10000

/* Zeroed, it asks for nothing. */
struct grouping {
	const char *keys[GROUPS_MAX_KEYS];
	char *csv_keys[GROUPS_MAX_KEYS]; /* "by_NAME", since another column may have the name */
	size_t nr_keys;
	const char *sum;
};

/* For the argument of --by. */
void grouping_add_keys(struct grouping *grouping, const char *list);
void grouping_free(struct grouping *grouping);
/* Ends the program if no function of @recording has one of the names. */
void grouping_check(const struct grouping *grouping, const struct recording *recording);

static inline bool grouping_is_wanted(const struct grouping *grouping)
{
	return grouping->nr_keys || grouping->sum;
}

/* Set the first three, and zero the rest. */
struct groups {
	const struct grouping *grouping;
	const struct recording *recording;
	struct profile *profile; /* each of its rows is that of a struct group */

	struct group *by_key;
	bool prunes; /* when it is full; otherwise it takes no new key then */
	bool pruned;
};

struct group {
	struct profile_row row;
	int64_t sum;
	char *json;		      /* {"ino":12}, as its key among those of its function */
	char *texts[GROUPS_MAX_KEYS]; /* the same for people; NULL where a call has none */

	/* Private. */
	char *key;
	UT_hash_handle hh;
};

static inline const struct group *group_of(const struct profile_row *row)
{
	return (const struct group *)row;
}

/* Of all but its row. */
struct group *group_copy(const struct group *group);
void group_free_copy(struct group *copy);

/* Fills the struct groups that is its context. */
extern const struct calls_ops groups_ops;

/* Reads the source, twice if it takes that to count the heaviest keys exactly. */
void groups_read(struct groups *groups, struct source *source, const struct calls_options *options);
/* Before profile_clear(). */
void groups_clear(struct groups *groups);

#endif
