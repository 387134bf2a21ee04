/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * The generic netlink family: what can be traced, what is, and by whom.
 *
 * Functions are named by the ids that GET_FUNCTION gives, never by address.
 * Every command needs CAP_SYS_ADMIN in the initial user namespace, and is refused
 * under confidentiality lockdown. A refusal gives its reason in the extended
 * acknowledgement, and changes nothing.
 */
#ifndef _UAPI_XTRACE_NETLINK_H
#define _UAPI_XTRACE_NETLINK_H

#include <linux/types.h>

#define XTRACE_GENL_NAME	"xtrace"
#define XTRACE_GENL_VERSION	1

#define XTRACE_RELEASE		"0.1.0"

#define XTRACE_MAX_FUNCTIONS	(1 << 19)	/* ids are below this, and never 0 */
#define XTRACE_MAX_RULES	4096		/* of one selection */
#define XTRACE_MAX_PATTERN	512		/* bytes, with the NUL */
#define XTRACE_MAX_TRIGGERS	64		/* of one recording */

enum xtrace_command {
	XTRACE_CMD_UNSPEC,
	/*
	 * A dump, with a message for each function: ID, NAME for each of its names,
	 * OFFSET, FLAGS, and where they apply MODULE, REFUSED, ALIAS, CAPTURE and DROPPED.
	 * Given RECORDING, only those that it has ever held, unloaded ones too.
	 */
	XTRACE_CMD_GET_FUNCTION,
	/*
	 * Adds CHOICES and RULEs to the global selection or, given RECORDING, to that
	 * recording's, and patches the functions. It takes SHARE, and TRIGGERs for a
	 * recording that has not started. A signal ends it with EINTR. Such a recording
	 * also takes TRACEPOINTs, and PLANs for functions that earlier messages have chosen.
	 */
	XTRACE_CMD_ENABLE,
	/*
	 * Takes CHOICES, or ALL, out of the same. A RULE removes the rule that equals
	 * it, or else holds back from modules what it matches.
	 */
	XTRACE_CMD_DISABLE,
	/*
	 * Replies with RELEASE, ENABLED, PATCHED_SITES, HOOKED, STUCK, and an OWNER for
	 * each recording.
	 */
	XTRACE_CMD_GET_STATUS,
	/* A dump, with a message for each RULE of the global selection or of RECORDING. */
	XTRACE_CMD_GET_RULE,
	__XTRACE_CMD_MAX
};

enum xtrace_attribute {
	XTRACE_A_UNSPEC,
	XTRACE_A_PAD,
	XTRACE_A_RECORDING,	/* u32: xtrace_info.id */
	XTRACE_A_ID,		/* u32 */
	XTRACE_A_NAME,		/* string; the first is the function's own */
	XTRACE_A_MODULE,	/* string; absent for vmlinux */
	XTRACE_A_OFFSET,	/* u32: from _stext, or from the start of the module's text */
	XTRACE_A_FLAGS,		/* u32: XTRACE_FUNCTION_* */
	/*
	 * string: the text that it lies in ("noinstr", "entry", "cpuidle", "kprobes",
	 * "hypervisor", "idmap", "xtrace"); "notrace", for no sled; "tracer", if tracing
	 * itself runs through it; "out-of-range", if no branch leads from there to xtrace;
	 * "xray-version-N" or "xray-kind-N", for a sled that is not understood.
	 */
	XTRACE_A_REFUSED,
	XTRACE_A_ALIAS,		/* u8: which NAME it was chosen by */
	XTRACE_A_CAPTURE,	/* struct xtrace_capture */
	XTRACE_A_CHOICES,	/* array of struct xtrace_choice; may repeat */
	XTRACE_A_RULE,		/* nest of enum xtrace_rule_attribute; may repeat */
	XTRACE_A_TRIGGER,	/* struct xtrace_trigger; may repeat */
	XTRACE_A_SHARE,		/* flag: lets others attach too, as is the default */
	XTRACE_A_ALL,		/* flag */
	XTRACE_A_RELEASE,	/* string: the module's XTRACE_RELEASE */
	XTRACE_A_ENABLED,	/* u32: functions in the global selection */
	XTRACE_A_PATCHED_SITES,	/* u32: entries and exits, for whatever selection */
	XTRACE_A_STUCK,		/* u32: functions that a kprobe or ftrace keeps patched */
	XTRACE_A_OWNER,		/* nest of enum xtrace_owner_attribute; repeats */
	XTRACE_A_DROPPED,	/* u64: RECORDING's clock when it gave the function up, for max_overhead */
	XTRACE_A_HOOKED,	/* u32: patched functions whose exits need a return hook */
	XTRACE_A_PLAN,		/* struct xtrace_plan; may repeat */
	XTRACE_A_TRACEPOINT,	/* nest of a NAME, without the system's, and a PLAN; may repeat */
	__XTRACE_A_MAX
};

#define XTRACE_FUNCTION_ENABLED		(1U << 0)	/* in the global selection */
#define XTRACE_FUNCTION_SELECTED	(1U << 1)	/* by RECORDING, or without one by any */
#define XTRACE_FUNCTION_XRAY		(1U << 2)	/* has compiler sleds */
#define XTRACE_FUNCTION_LOGS_ARG	(1U << 3)	/* its sled logs the first argument */
#define XTRACE_FUNCTION_INIT		(1U << 4)	/* in a module's init text */
#define XTRACE_FUNCTION_GONE		(1U << 5)	/* its text has been freed */
#define XTRACE_FUNCTION_HOOKED		(1U << 6)	/* patched, and closed by a return hook */
#define XTRACE_FUNCTION_SHARED		(1U << 7)	/* a neighbour has made its entry slower */

#define XTRACE_REGISTER_WORDS	6	/* argument registers on x86-64 */
#define XTRACE_MAX_WORDS	24
#define XTRACE_MAX_STRINGS	4

/* What XTRACE_RECORD_ARGS logs of a function. One that a rule selects gets its registers. */
struct xtrace_capture {
	__u32 strings;		/* a bit for each argument word that points to a string */
	__u8 words;		/* of arguments */
	__u8 result_words;	/* read from where the first result register points */
	__u8 result_string;	/* 1 if that register points to a string */
	__u8 length;		/* 0, or 1 + the word whose low half bounds the first string */
};

/* Watch a task only while it is inside such a function. Not after START. */
#define XTRACE_CHOICE_UNDER	(1U << 0)

struct xtrace_choice {
	__u32 id;
	__u8 alias;		/* the index of the NAME that the user gave */
	__u8 flags;		/* XTRACE_CHOICE_* */
	__u16 reserved;
	struct xtrace_capture capture;
};

/*
 * Rules choose among the functions of each module that loads later, before its
 * init function runs. The last rule that matches decides. A pattern is a glob, and
 * matches any of a function's names, with or without a clone's suffix.
 */
enum xtrace_rule_attribute {
	XTRACE_RULE_A_UNSPEC,
	XTRACE_RULE_A_MODULE,	/* string: a glob, with underscores for dashes */
	XTRACE_RULE_A_PATTERN,	/* string */
	XTRACE_RULE_A_EXCLUDE,	/* flag */
	__XTRACE_RULE_A_MAX
};

#define XTRACE_TRIGGER_SLOWER	0	/* lasted more than @value nanoseconds */
#define XTRACE_TRIGGER_INT	1	/* returned @value, in its low 32 bits */
#define XTRACE_TRIGGER_LONG	2	/* returned @value */

/* The function must be among the CHOICES, and the recording a flight recording. */
struct xtrace_trigger {
	__u32 id;
	__u32 kind;		/* XTRACE_TRIGGER_* */
	__s64 value;
};

enum xtrace_owner_attribute {
	XTRACE_OWNER_A_UNSPEC,
	XTRACE_OWNER_A_PAD,
	XTRACE_OWNER_A_RECORDING,	/* u32 */
	XTRACE_OWNER_A_PID,		/* u32: of its creator; 0 if gone or hidden */
	XTRACE_OWNER_A_UID,		/* u32: the creator's login uid, else its real one */
	XTRACE_OWNER_A_NAME,		/* string: the creator's */
	XTRACE_OWNER_A_FLAGS,		/* u32: XTRACE_RECORD_* */
	XTRACE_OWNER_A_STATE,		/* u32: enum xtrace_state */
	XTRACE_OWNER_A_CLOCK,		/* u32: enum xtrace_clock */
	XTRACE_OWNER_A_PERSISTENT,	/* flag */
	XTRACE_OWNER_A_FUNCTIONS,	/* u32: being recorded now */
	XTRACE_OWNER_A_DROPPED,		/* u32: functions given up to keep max_overhead */
	XTRACE_OWNER_A_BUFFER_SIZE,	/* u64 */
	XTRACE_OWNER_A_LOST,		/* u64 */
	XTRACE_OWNER_A_TARGET_GONE,	/* flag: its processes have ended, or its cgroup is removed */
	XTRACE_OWNER_A_PAUSED,		/* flag: as xtrace_status.paused */
	XTRACE_OWNER_A_TRIGGERS,	/* u32: how many have fired */
	XTRACE_OWNER_A_FIRED_BY,	/* string: the function of the last, if any */
	XTRACE_OWNER_A_FIRED_AT,	/* u64: CLOCK_REALTIME just after that, in nanoseconds */
	__XTRACE_OWNER_A_MAX
};

#endif /* _UAPI_XTRACE_NETLINK_H */
