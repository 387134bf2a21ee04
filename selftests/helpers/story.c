// SPDX-License-Identifier: GPL-2.0
/*
 * Writes the recording that standard input describes, a step a line.
 *
 *   story FILE [--args [COMMAND-LINE]]
 *
 *   cpu N, at NS             go to another CPU, or another time
 *   task TID NAME            switch to a task; a vertical tab in NAME stands for a newline
 *   run NS                   let time pass
 *   enter NAME, tail NAME    NAME may be MODULE:NAME
 *   exit [RESULT]
 *   call NS NAME             enter, run and exit
 *   argument CODE [PATH]     of the call just entered
 *   declare TYPE NAME        TYPE NAME(int code, const char *path); see result_types
 *   define TYPE NAME [TYPE:PARAMETER...]
 *                            the same, with those parameters
 *   arguments [WORD...] ["TEXT]
 *                            of the call just entered; a string is the rest of the line
 *   sleep NS [TID WAKER]     until that task wakes this one
 *   delay NS                 from now on, a task that is woken waits so long for its CPU
 *   woken NS WAIT-NS         sleep, and wait for a CPU; only a WOKEN record tells which
 *   die                      the task exits
 *   queue NS                 be preempted
 *   irq N, iret              an interrupt's handler begins, and ends
 *   trigger NAME             its last call met a trigger on its duration
 *   lose, keep               begin and stop dropping records
 *   stray NAME               an exit without an entry
 *   event TEXT               logged by the traced code
 *   over-budget NAME         the function is dropped for --max-overhead
 *   unknown KIND             a record of a kind that is yet to be defined
 *   namesake NAME            from now on NAME is another function, defined at NAME.c:7
 *   arch NAME WORD-SIZE      the machine that made the recording
 *   clock NAME               what its nanoseconds are read from
 *   cost NS INNER-NS         what tracing adds to a call
 *   costly BEFORE AFTER      what a slower way adds to the next entry or exit
 *   flush                    end the file's blocks
 */
#include <err.h>
#include <stdio.h>
#include <string.h>
#include <xtrace/device.h>
#include <xtrace/netlink.h>

#include "base/memory.h"
#include "base/parse.h"
#include "lib/synthetic.h"

#define MAX_PARAMETERS 4

struct story {
	struct synthetic *s;
	uint64_t now;
	uint64_t end;
	uint64_t delay;
	uint32_t tid;
	char task[16];
};

static const struct value_type result_types[] = {
	{ .name = "int", .kind = TYPE_SIGNED, .size = 4 },
	{ .name = "string", .kind = TYPE_STRING, .size = 8 },
	{ .name = "pointer", .kind = TYPE_POINTER, .size = 8 },
	{ .name = "pointer32", .kind = TYPE_POINTER, .size = 4 },
	{ .name = "ulong", .kind = TYPE_UNSIGNED, .size = 8 },
	{ .name = "s8", .kind = TYPE_SIGNED, .size = 1 },
	{ .name = "void", .kind = TYPE_VOID },
};

static uint64_t take_number(char **rest)
{
	return strtoull(strsep(rest, " ") ?: "", NULL, 0);
}

static const struct value_type *find_type(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(result_types); i++)
		if (!strcmp(name, result_types[i].name))
			return &result_types[i];
	errx(2, "no type '%s'", name);
}

static void define(struct story *story, const char *type, const char *name, char *parameters)
{
	struct recording *recording = synthetic_recording(story->s);
	struct prototype *prototype = recording_allocate(
		recording, sizeof(*prototype) + MAX_PARAMETERS * sizeof(struct parameter));
	uint32_t id = synthetic_function(story->s, name);

	prototype->result.type = find_type(type);
	for (int i = 0; parameters && i < MAX_PARAMETERS; i++) {
		struct parameter *parameter = &prototype->parameters[prototype->nr_parameters++];

		parameter->type = find_type(strsep(&parameters, ":"));
		parameter->name = recording_copy_string(recording, strsep(&parameters, " "));
		parameter->word = i;
	}
	recording_function(recording, id)->prototype = prototype;
}

static void add_arguments(struct synthetic *s, char *rest)
{
	uint64_t words[MAX_PARAMETERS + 1];
	unsigned int count = 0;

	while (rest && *rest != '"' && count < MAX_PARAMETERS)
		words[count++] = take_number(&rest);
	words[count] = 0x1000;
	synthetic_arguments(s, words, count + !!rest);
	if (rest)
		synthetic_string(s, count, rest + 1);
}

static void switch_task(struct story *story, char *rest)
{
	story->tid = take_number(&rest);
	snprintf(story->task, sizeof(story->task), "%s", rest ?: "");
	for (char *tab; (tab = strchr(story->task, '\v'));)
		*tab = '\n';
	synthetic_task(story->s, story->now, story->tid, story->task);
}

static void be_away(struct story *story, unsigned int how, char *rest)
{
	synthetic_leave(story->s, story->now, how);
	story->now += take_number(&rest);
	if (rest) {
		uint32_t waker = take_number(&rest);

		synthetic_task(story->s, story->now, waker, rest);
		synthetic_wake(story->s, story->now, story->tid, XTRACE_WAKE_BY_TASK);
		synthetic_leave(story->s, story->now, XTRACE_LEAVE_SLEEPING);
		story->now += story->delay;
	}
	synthetic_task(story->s, story->now, story->tid, story->task);
}

static void be_woken_unseen(struct story *story, char *rest)
{
	struct xtrace_wakeup wakeup = { .waker = { .tid = 9, .name = "afar" }, .cpu = 1 };

	synthetic_leave(story->s, story->now, XTRACE_LEAVE_SLEEPING);
	wakeup.time = story->now += take_number(&rest);
	story->now += take_number(&rest);
	synthetic_sized(story->s, story->now, XTRACE_KIND_WOKEN, XTRACE_WAKE_BY_TASK, story->tid,
			&wakeup, sizeof(wakeup));
	synthetic_task(story->s, story->now, story->tid, story->task);
}

static bool step_of_a_call(struct story *story, const char *verb, char *rest)
{
	struct synthetic *s = story->s;

	if (!strcmp(verb, "enter")) {
		synthetic_enter(s, story->now, rest);
	} else if (!strcmp(verb, "tail")) {
		synthetic_tail(s, story->now, rest);
	} else if (!strcmp(verb, "exit")) {
		synthetic_exit(s, story->now);
		if (rest)
			synthetic_result(s, take_number(&rest));
	} else if (!strcmp(verb, "call")) {
		uint64_t start = story->now;

		story->now += take_number(&rest);
		synthetic_call(s, start, story->now, rest);
	} else if (!strcmp(verb, "argument")) {
		synthetic_arguments(s, (uint64_t[]){ take_number(&rest), 0x1000 }, 2);
		if (rest)
			synthetic_string(s, 1, rest);
	} else if (!strcmp(verb, "declare")) {
		const char *type = strsep(&rest, " ");

		define(story, type, rest, (char[]){ "int:code string:path" });
	} else if (!strcmp(verb, "define")) {
		const char *type = strsep(&rest, " "), *name = strsep(&rest, " ");

		define(story, type, name, rest);
	} else if (!strcmp(verb, "arguments")) {
		add_arguments(s, rest);
	} else if (!strcmp(verb, "trigger")) {
		synthetic_sized(s, story->now, XTRACE_KIND_TRIGGER, XTRACE_TRIGGER_SLOWER,
				synthetic_function(s, rest), NULL, 0);
	} else {
		return false;
	}
	return true;
}

/* The payload would pass for an exit, with a reader that did not step over it. */
static void add_unknown(struct story *story, unsigned int kind)
{
	const struct xtrace_record payload = { XTRACE_KIND_EXIT << XTRACE_KIND_SHIFT | 1, 0,
					       story->now };

	if (kind < XTRACE_KIND_SIZED)
		synthetic_raw(story->s, story->now, kind, 1, 0);
	else
		synthetic_sized(story->s, story->now, kind, 0, 0, &payload, sizeof(payload));
}

static void add_namesake(struct synthetic *s, const char *name)
{
	struct recording *recording = synthetic_recording(s);
	uint32_t id = recording->nr_ids + 100;
	char *file = xasprintf("%s.c", name);

	synthetic_function(s, name);
	recording_add_function(recording, &(struct recorded_function){ .id = id,
								       .name = name,
								       .offset = 0xabc,
								       .file = file,
								       .line = 7 });
	synthetic_rebind(s, name, id);
	free(file);
}

static bool step_out_of_the_ordinary(struct story *story, const char *verb, char *rest)
{
	struct synthetic *s = story->s;

	if (!strcmp(verb, "stray")) {
		synthetic_raw(s, story->now, XTRACE_KIND_EXIT, synthetic_function(s, rest), 0);
	} else if (!strcmp(verb, "event") && rest) {
		synthetic_sized(s, story->now, XTRACE_KIND_EVENT, 0, strlen(rest), rest,
				strlen(rest));
	} else if (!strcmp(verb, "over-budget")) {
		synthetic_sized(s, story->now, XTRACE_KIND_OFF, XTRACE_OFF_BUDGET,
				synthetic_function(s, rest), NULL, 0);
	} else if (!strcmp(verb, "unknown")) {
		add_unknown(story, take_number(&rest));
	} else if (!strcmp(verb, "namesake")) {
		add_namesake(s, rest);
	} else if (!strcmp(verb, "arch")) {
		struct recording *recording = synthetic_recording(s);

		recording->info.arch.name = recording_copy_string(recording, strsep(&rest, " "));
		recording->info.arch.word_size = take_number(&rest);
	} else if (!strcmp(verb, "clock")) {
		struct recording *recording = synthetic_recording(s);

		recording->info.clock = recording_copy_string(recording, rest);
	} else if (!strcmp(verb, "cost")) {
		synthetic_recording(s)->info.call_cost_ps = 1000 * take_number(&rest);
		synthetic_recording(s)->info.inner_cost_ps = 1000 * take_number(&rest);
	} else if (!strcmp(verb, "costly")) {
		uint32_t before = take_number(&rest);

		synthetic_sized(s, story->now, XTRACE_KIND_COST, 0,
				before | take_number(&rest) << XTRACE_COST_SHIFT, NULL, 0);
	} else if (!strcmp(verb, "woken")) {
		be_woken_unseen(story, rest);
	} else if (!strcmp(verb, "delay")) {
		story->delay = take_number(&rest);
	} else if (!strcmp(verb, "die")) {
		synthetic_leave(s, story->now, XTRACE_LEAVE_DEAD);
	} else if (!strcmp(verb, "flush")) {
		synthetic_flush(s);
	} else {
		return false;
	}
	return true;
}

static void step(struct story *story, const char *verb, char *rest)
{
	struct synthetic *s = story->s;

	if (!strcmp(verb, "cpu"))
		synthetic_cpu(s, take_number(&rest));
	else if (!strcmp(verb, "at"))
		story->now = take_number(&rest);
	else if (!strcmp(verb, "run"))
		story->now += take_number(&rest);
	else if (!strcmp(verb, "task"))
		switch_task(story, rest);
	else if (!strcmp(verb, "sleep"))
		be_away(story, XTRACE_LEAVE_SLEEPING, rest);
	else if (!strcmp(verb, "queue"))
		be_away(story, XTRACE_LEAVE_RUNNABLE, rest);
	else if (!strcmp(verb, "irq") || !strcmp(verb, "iret"))
		synthetic_sized(s, story->now, rest ? XTRACE_KIND_IRQ_ENTER : XTRACE_KIND_IRQ_EXIT,
				XTRACE_IRQ_DEVICE, rest ? strtoul(rest, NULL, 0) : 0, NULL, 0);
	else if (!strcmp(verb, "lose") || !strcmp(verb, "keep"))
		synthetic_drop(s, !strcmp(verb, "lose"));
	else if (!step_of_a_call(story, verb, rest) && !step_out_of_the_ordinary(story, verb, rest))
		errx(2, "no step '%s'", verb);
}

int main(int argc, char **argv)
{
	struct recording_info info = { .engine = "kmod",
				       .clock = "mono",
				       .clock_hz = NSEC_PER_SEC };
	struct story story = {};
	char line[1024];

	if (argc < 2)
		errx(2, "usage: story FILE [--args [COMMAND-LINE]] < STEPS");
	info.flags = argc > 2 ? XTRACE_RECORD_ARGS : 0;
	info.command = argc > 3 ? argv[3] : NULL;
	story.s = synthetic_open(argv[1], &info);
	while (fgets(line, sizeof(line), stdin)) {
		char *rest = line, *verb;

		line[strcspn(line, "\n")] = '\0';
		verb = strsep(&rest, " ");
		step(&story, verb, rest);
		story.end = MAX(story.end, story.now);
	}
	synthetic_close(story.s, story.end + 1);
	return 0;
}
