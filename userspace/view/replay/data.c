// SPDX-License-Identifier: GPL-2.0
/*
 * replay --json and --csv. What is not a call has a line of the same form, with a name
 * in brackets or a tracepoint's, so that a script which expects only calls does not stumble over it.
 */
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "calls/facts.h"
#include "view/replay/replay.h"

/* What every line has. */
struct line {
	const char *name;
	const struct thread *thread;
	uint32_t cpu, depth;
	uint64_t start;
	const uint64_t *duration;	  /* or NULL */
	const struct call *call, *parent; /* likewise */
};

static void begin_json(const struct replay *replay, const struct line *line)
{
	struct spool *spool = replay->spool;

	replay_begin_line(replay);
	spool_text(spool, "{\"name\":");
	spool_json(spool, line->name);
	spool_text(spool, ",\"task\":");
	spool_json(spool, line->thread->name);
	spool_number(spool, ",\"pid\":", line->thread->pid);
	spool_number(spool, ",\"tid\":", line->thread->tid);
	spool_number(spool, ",\"cpu\":", line->cpu);
	spool_number(spool, ",\"depth\":", line->depth);
	spool_number(spool, ",\"start_ns\":", line->start);
	if (line->duration)
		spool_number(spool, ",\"duration_ns\":", *line->duration);
	else
		spool_text(spool, ",\"duration_ns\":null");
	if (line->call)
		spool_number(spool, ",\"id\":", line->call->serial + 1);
	else
		spool_text(spool, ",\"id\":null");
	if (line->parent)
		spool_number(spool, ",\"parent\":", line->parent->serial + 1);
	else
		spool_text(spool, ",\"parent\":null");
}

static void begin_csv(const struct replay *replay, const struct line *line)
{
	struct spool *spool = replay->spool;

	replay_begin_line(replay);
	spool_csv(spool, line->name);
	spool_text(spool, ",");
	spool_csv(spool, line->thread->name);
	spool_number(spool, ",", line->thread->pid);
	spool_number(spool, ",", line->thread->tid);
	spool_number(spool, ",", line->cpu);
	spool_number(spool, ",", line->depth);
	spool_number(spool, ",", line->start);
	if (line->duration)
		spool_number(spool, ",", *line->duration);
	else
		spool_text(spool, ",");
}

static void add_ids_csv(struct spool *spool, const struct line *line)
{
	const struct call *calls[] = { line->call, line->parent };

	for (size_t i = 0; i < ARRAY_SIZE(calls); i++) {
		if (calls[i])
			spool_number(spool, ",", calls[i]->serial + 1);
		else
			spool_text(spool, ",");
	}
}

static struct line line_of(const struct call *call)
{
	return (struct line){ call->function->name,
			      call->thread,
			      call->cpu,
			      call->depth,
			      call->start,
			      call->ending == CALL_COMPLETE ? &call->duration : NULL,
			      call,
			      call->parent };
}

static void print_text_member(struct spool *spool, const char *prefix, const char *key,
			      const char *text)
{
	spool_text(spool, ",\"");
	spool_text(spool, prefix);
	spool_text(spool, key);
	spool_text(spool, "\":");
	spool_json(spool, text);
}

/* A bare value, and the members that describe it. */
static void print_value_json(struct spool *spool, const char *prefix, const struct value *value)
{
	value_print_json(spool_file(spool), value);
	print_text_member(spool, prefix, "type", value->type ? value->type->name : NULL);
	if (value_symbol(value))
		print_text_member(spool, prefix, "symbol", value_symbol(value));
	if (value->cut)
		fprintf(spool_file(spool), ",\"%scut\":true", prefix);
}

static void print_fields_json(struct spool *spool, const struct fields *fields, unsigned int from,
			      unsigned int to)
{
	for (unsigned int i = from; i < to; i++) {
		struct value value = field_value(fields, i);
		char *text = field_text(fields, i);

		spool_text(spool, i > from ? ",{\"name\":" : "{\"name\":");
		spool_json(spool, value.name);
		spool_text(spool, ",\"value\":");
		print_value_json(spool, "", &value);
		if (text)
			print_text_member(spool, "", "text", text);
		spool_text(spool, "}");
		free(text);
	}
}

static void print_stack_json(const struct replay *replay, const struct call *call)
{
	const char *callers[XTRACE_MAX_CALLERS];
	size_t count = call_callers(call, replay->source->recording, callers);

	spool_text(replay->spool, "],\"stack\":[");
	for (size_t i = 0; i < count; i++) {
		spool_text(replay->spool, i ? "," : "");
		spool_json(replay->spool, callers[i]);
	}
}

static void print_values_json(const struct replay *replay, const struct call *call)
{
	struct fields fields = fields_of_call(replay->source->recording, call);
	struct spool *spool = replay->spool;
	struct value value;
	size_t depth;

	spool_text(spool, ",\"args\":[");
	print_fields_json(spool, &fields, 0, fields.nr_arguments);
	if (fields.nr_values) {
		spool_text(spool, "],\"values\":[");
		print_fields_json(spool, &fields, fields.nr_arguments,
				  fields.nr_arguments + fields.nr_values);
	}
	if (call->planned && value_callers(call->planned, &depth))
		print_stack_json(replay, call);
	spool_text(spool, "],\"result\":");
	if (value_result(call->function, call->result, &value))
		print_value_json(spool, "result_", &value);
	else
		spool_text(spool, "null");
}

static void print_call_json(void *context, struct call *call)
{
	const struct replay *replay = context;
	const struct recorded_function *function = call->function;
	const struct line line = line_of(call);
	struct spool *spool = replay->spool;

	begin_json(replay, &line);
	print_values_json(replay, call);
	spool_text(spool, ",\"module\":");
	spool_json(spool, function->module);
	if (line.duration) {
		spool_number(spool, ",\"self_ns\":", call->self);
		spool_number(spool, ",\"sleeping_ns\":", call->time.ns[STATE_SLEEPING]);
		spool_number(spool, ",\"runnable_ns\":", call->time.ns[STATE_RUNNABLE]);
		spool_number(spool, ",\"interrupt_ns\":", call->time.ns[STATE_INTERRUPT]);
		if (call->time.ns[STATE_UNKNOWN])
			spool_number(spool, ",\"unknown_ns\":", call->time.ns[STATE_UNKNOWN]);
	} else {
		print_text_member(spool, "", "incomplete", call_ending_name(call->ending));
	}
	if (call->in_interrupt)
		spool_text(spool, ",\"in_interrupt\":true");
	if (call->tail_called)
		spool_text(spool, ",\"tail_called\":true");
	if (call->reopened)
		spool_text(spool, ",\"reopened\":true");
	if (call->triggered)
		spool_text(spool, ",\"trigger\":true");
	if (replay->with_source && function->file) {
		print_text_member(spool, "", "file", function->file);
		spool_number(spool, ",\"line\":", function->line);
	}
	spool_text(spool, "}");
	replay_end_line(replay);
}

/* Gathers what is printed to @out into one field. */
struct field {
	FILE *out;
	char *text;
	size_t size;
};

static FILE *field_open(struct field *field)
{
	field->out = open_memstream(&field->text, &field->size);
	if (!field->out)
		die("out of memory");
	return field->out;
}

static void field_close(struct field *field, struct spool *spool)
{
	if (fclose(field->out))
		die("out of memory");
	spool_csv(spool, field->text);
	free(field->text);
}

static void print_fields_csv(struct spool *spool, const struct fields *fields, unsigned int from,
			     unsigned int to)
{
	struct field field;

	spool_text(spool, ",");
	if (from == to)
		return;
	fields_print(field_open(&field), fields, from, to);
	field_close(&field, spool);
}

static void print_planned_csv(const struct replay *replay, const struct call *call)
{
	struct fields fields = fields_of_call(replay->source->recording, call);
	struct fact stack = {};
	size_t depth;

	print_fields_csv(replay->spool, &fields, fields.nr_arguments,
			 fields.nr_arguments + fields.nr_values);
	spool_text(replay->spool, ",");
	if (value_callers(call->planned, &depth))
		stack = fact_of(call, replay->source->recording, (struct fact_name){ FACT_STACK });
	if (stack.text)
		spool_csv(replay->spool, stack.text);
	free(stack.text);
}

static void print_values_csv(const struct replay *replay, const struct call *call)
{
	struct spool *spool = replay->spool;
	struct field field;
	struct fields fields = fields_of_call(replay->source->recording, call);
	struct value value;

	print_fields_csv(spool, &fields, 0, fields.nr_arguments);
	spool_text(spool, ",");
	if (!value_result(call->function, call->result, &value) || !value.captured)
		return;
	/* A negative number is no formula, and must stay a number. */
	if (value_is_signed(&value)) {
		value_print_json(spool_file(spool), &value);
	} else {
		value_print(field_open(&field), &value);
		field_close(&field, spool);
	}
}

static void print_call_csv(void *context, struct call *call)
{
	const struct replay *replay = context;
	const struct recorded_function *function = call->function;
	const struct line line = line_of(call);
	struct spool *spool = replay->spool;

	begin_csv(replay, &line);
	print_values_csv(replay, call);
	spool_text(spool, ",");
	spool_csv(spool, function->module);
	if (line.duration) {
		spool_number(spool, ",", call->self);
		spool_number(spool, ",", call->time.ns[STATE_SLEEPING]);
		spool_number(spool, ",", call->time.ns[STATE_RUNNABLE]);
		spool_number(spool, ",", call->time.ns[STATE_INTERRUPT]);
		spool_text(spool, ",");
	} else {
		spool_text(spool, ",,,,,");
		spool_text(spool, call_ending_name(call->ending));
	}
	if (replay->with_source && function->file) {
		spool_text(spool, ",");
		spool_csv(spool, function->file);
		spool_number(spool, ",", function->line);
	} else if (replay->with_source) {
		spool_text(spool, ",,");
	}
	add_ids_csv(spool, &line);
	print_planned_csv(replay, call);
	replay_end_line(replay);
}

/* After the column of the arguments. */
static void end_other_csv(const struct replay *replay, const struct line *line)
{
	spool_text(replay->spool, replay->with_source ? ",,,,,,,,," : ",,,,,,,");
	add_ids_csv(replay->spool, line);
	spool_text(replay->spool, ",,");
}

/* In CSV, @bytes stand in the column of the arguments. */
static void print_other(const struct replay *replay, const struct line *line, const char *key,
			const char *bytes, size_t length)
{
	struct spool *spool = replay->spool;
	struct field field;

	if (replay->format == OUTPUT_JSON) {
		begin_json(replay, line);
		fprintf(spool_file(spool), ",\"args\":[],\"result\":null,\"%s\":", key);
		bytes_print_json(spool_file(spool), bytes, length);
		spool_text(spool, "}");
	} else {
		begin_csv(replay, line);
		spool_text(spool, ",");
		field_open(&field);
		for (size_t i = 0; i < length; i++)
			fprintf(field.out, bytes[i] ? "%c" : "\\x%02x", bytes[i]);
		field_close(&field, spool);
		end_other_csv(replay, line);
	}
	replay_end_line(replay);
}

static void print_tracepoint(const struct replay *replay, struct line line, const struct mark *mark)
{
	struct fields fields = fields_of_tracepoint(mark);

	line.name = mark->function->name;
	if (replay->format == OUTPUT_JSON) {
		begin_json(replay, &line);
		spool_text(replay->spool, ",\"args\":[");
		print_fields_json(replay->spool, &fields, 0, fields.nr_arguments);
		spool_text(replay->spool, "],\"result\":null,\"tracepoint\":true}");
	} else {
		begin_csv(replay, &line);
		print_fields_csv(replay->spool, &fields, 0, fields.nr_arguments);
		end_other_csv(replay, &line);
	}
	replay_end_line(replay);
}

static void print_event(void *context, const struct mark *mark)
{
	const struct line line = { "(event)",  mark->thread,
				   mark->cpu,  mark->call ? mark->call->depth + 1 : 0,
				   mark->time, NULL,
				   NULL,       mark->call };

	if (mark->kind == MARK_EVENT)
		print_other(context, &line, "event", mark->data, mark->size);
	else if (mark->kind == MARK_TRACEPOINT)
		print_tracepoint(context, line, mark);
}

static void print_pause(void *context, const struct pause *pause)
{
	const struct replay *replay = context;
	uint64_t duration = pause->end - pause->start;
	char name[16], cause[PAUSE_CAUSE_SIZE];

	if (!replay_shows_pause(context, pause))
		return;
	snprintf(name, sizeof(name), "(%s)", state_name(pause->state));
	pause_cause(replay->source->recording, pause, cause);
	print_other(context,
		    &(struct line){ name, pause->thread, pause->thread->cpu, pause->call->depth + 1,
				    pause->start, &duration, NULL, pause->call },
		    "cause", cause, strlen(cause));
}

void replay_data(struct replay *replay)
{
	const struct calls_ops ops = {
		.begin = replay->format == OUTPUT_JSON ? print_call_json : print_call_csv,
		.pause = replay->with_pauses ? print_pause : NULL,
		.mark = print_event,
		.foresee = true,
	};

	if (replay->format == OUTPUT_CSV)
		printf("name,task,pid,tid,cpu,depth,start_ns,duration_ns,args,result,module,self_ns,sleeping_ns,runnable_ns,interrupt_ns,incomplete%s,id,parent,values,stack\n",
		       replay->with_source ? ",file,line" : "");
	replay_read(replay, &ops);
}
