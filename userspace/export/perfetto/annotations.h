/* SPDX-License-Identifier: GPL-2.0 */
/* The arguments of the open event, which Perfetto's table "args" has as debug.NAME. */
#ifndef XTRACE_EXPORT_PERFETTO_ANNOTATIONS_H
#define XTRACE_EXPORT_PERFETTO_ANNOTATIONS_H

#include "export/perfetto/packets.h"
#include "view/fields.h"

void annotate_number(struct packets *packets, const char *name, uint64_t number);
void annotate_text(struct packets *packets, const char *name, const char *text);
void annotate_bytes(struct packets *packets, const char *name, const char *bytes, size_t size);
/* These leave out what could not be read. */
void annotate_value(struct packets *packets, const char *name, const struct value *value);
void annotate_fields(struct packets *packets, struct fields fields);

#endif
