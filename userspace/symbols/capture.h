/* SPDX-License-Identifier: GPL-2.0 */
/* What to log of a function's arguments and result, and how to read it afterwards. */
#ifndef XTRACE_SYMBOLS_CAPTURE_H
#define XTRACE_SYMBOLS_CAPTURE_H

#include "symbols/catalog.h"
#include "arch/prototype.h"

#define ALL_ARGUMENTS 255

/*
 * The running kernel's prototype of @symbol, cut to its first @arguments; the caller
 * frees it. NULL unless BTF, or without it DWARF, surely describes this very function.
 */
struct prototype *prototype_read(struct catalog *catalog, const struct symbol *symbol,
				 unsigned int alias, unsigned int arguments);
/* What logs all of @prototype or, if that is NULL, the first @arguments registers. */
struct xtrace_capture prototype_capture(const struct prototype *prototype, unsigned int arguments);
/* Marks what @capture does not log as not captured. */
void prototype_fit(struct prototype *prototype, const struct xtrace_capture *capture);

#endif
