/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All that the tool asks of an architecture. Each folder here defines one struct arch, called
 * FOLDER_arch, and all are linked. Reading a recording needs none: see struct recording_info.
 */
#ifndef XTRACE_ARCH_ARCH_H
#define XTRACE_ARCH_ARCH_H

#include <stdbool.h>
#include <stddef.h>
#include <xtrace/device.h>

#include "arch/prototype.h"

/*
 * The port that this build's BPF programs are for supplies port.h, which defines
 * ARCH_CLOCK_CHOICES, _HELP and _NAMES for --clock; and bpf.h, for engine/bpf/kernel.
 */
#include "port.h"

/* The argument words that a function's parameters have taken so far. */
struct placement {
	int registers, stack;
	bool stack_unknown; /* a parameter there may have been aligned further than is known */
	bool by_reference;  /* the last one's word holds only the address of a copy */
};

enum result_place {
	RESULT_IN_REGISTERS,
	RESULT_POINTED_TO, /* by the first result register */
	RESULT_LOST,	   /* nothing at the return tells where it is */
};

#define CLOCK_SOURCES "/sys/devices/system/clocksource/clocksource0/available_clocksource"

/* A row of "xtracectl check". */
struct arch_feature {
	const char *name;
	const char *needed_by;
	const char *remedy;
	bool (*is_present)(const char *name); /* for a feature of the CPU */
	const char *symbol;		      /* else the global symbol that a kernel with it has */
	bool required;			      /* the module cannot load without it */
	bool asks_module;		      /* it is present if the module grants the counter */
};

#define KALLSYMS_ALL_FEATURE                                                     \
	{ "kallsyms-all", "the module", "use a kernel with CONFIG_KALLSYMS_ALL", \
	  .symbol = "text_mutex", .required = true }

/* Arrays end with an empty element. */
struct arch {
	const char *name;	     /* as a recording has it */
	const char *title;	     /* as people write it */
	const char *const *machines; /* globs for what uname() gives, under any personality */
	unsigned int word_size;
	unsigned int argument_registers, result_registers;

	/* The kernel's calling convention. Returns the first word, or WORD_NOT_CAPTURED. */
	int (*place_argument)(struct placement *placement, const struct value_type *type);
	enum result_place (*place_result)(struct placement *placement,
					  const struct value_type *type);

	/* ELF files. */
	unsigned int elf_machine;
	unsigned int relative_relocation; /* the type that stores a word, less its own address */
	const char *entry_table;	  /* the section that lists a module's fentry sites */
	unsigned int entry_table_lead;	  /* how far before its function an item can point */
	unsigned int max_entry_offset;	  /* of an fentry site in its function */
	unsigned int xray_sled_size;
	unsigned int max_jump_size;
	/* Where the direct jump in @code leads, which lies at @address; 0 if it is none. */
	uint64_t (*jump_target)(const uint8_t *code, uint64_t address);

	/* The running kernel. */
	const char *syscall_prefix;	       /* of the function that begins a system call */
	const char *counter;		       /* what users call the CPU's counter */
	const char *clocks[XTRACE_CLOCK_MONO]; /* their names, by enum xtrace_clock */
	const struct arch_feature *features;
	const char *const *vectors; /* the CPU's own interrupts that have tracepoints */
	const char *(*vector_name)(uint32_t number); /* gives one of those, or NULL; may be NULL */

	/* For the BPF engine. The two arrays hold globs, for name_is_among(). */
	const char *bpf_obstacle;	     /* why it cannot work at all, or NULL */
	const char *const *tracer_functions; /* a hook or the clock runs through them */
	const char *const *stack_switchers;
	const char *return_hook; /* the function to which a call with a pooled hook returns */
};

/* The size of the largest scalar in @type. A packed struct has less. */
uint32_t natural_alignment(const struct value_type *type);

/* These two return NULL for an architecture that has no port. */
const struct arch *arch_named(const char *name);
const struct arch *arch_of_elf(unsigned int machine);

/* The titles of all ports, as in "A, B or C". The caller frees it. */
char *arch_titles(void);

/* That of the running kernel, which a 32-bit tool's own need not be. It dies if there is none. */
const struct arch *arch_running(void);
/* That of a recording which names none. */
const struct arch *arch_default(void);

/* As in --clock; NULL for a number that is no clock of @arch. */
const char *arch_clock_name(const struct arch *arch, enum xtrace_clock clock);

#endif
