// SPDX-License-Identifier: GPL-2.0
//
// The answer of "xtracectl explain", from its JSON.
"use strict";

const FIRST_CAUSES = 3;
const MOST_LINKS = 6;
// A longer path loses its middle.
const PATH_ENDS = { outer: 2, inner: 6 };
const TID_HIDDEN = 2 ** 32 - 1;

const actorName = ({ task, tid }) => tid === null || tid === TID_HIDDEN ? task : `${task} (${tid})`;
const stateKey = state => element("span", `key ${state}`, state);

function pathLine(path) {
	const { outer, inner } = PATH_ENDS;
	const names = path.length > outer + inner + 1 ? [...path.slice(0, outer), "…", ...path.slice(-inner)] : path;
	const line = element("code", "", ...names.slice(0, -1).map(name => `${name} > `), element("b", "", names.at(-1)));

	line.title = path.join(" > ");
	return line;
}

function linkText(link, cause) {
	if (link.tid === 0)
		return ["the CPU was idle"];
	if (link.tid === null)
		return [cause.chain ? `until ${link.task}` : `${link.task} had the CPU`];
	if (!cause.chain)
		return [`${actorName(link)} had the CPU`];
	return link.extra_ns ? [`${actorName(link)} was `, stateKey(link.state)] : [`passed on by ${actorName(link)}`];
}

// Those that a cause waited for: of a long chain, the links that took most time, in their order.
function linkList(cause) {
	const links = cause.chain ?? cause.ran_instead ?? [];
	const longest = [...links].sort((a, b) => b.extra_ns - a.extra_ns || b.through_ns - a.through_ns).slice(0, MOST_LINKS);
	const list = element("ol", "", ...links.filter(link => longest.includes(link)).map(link =>
		element("li", link === longest[0] ? "chief" : "",
			element("span", "", link.extra_ns ? duration(link.extra_ns) : ""),
			element("div", "", ...linkText(link, cause), ...link.path?.length ? [pathLine(link.path)] : []))));

	if (links.length > MOST_LINKS)
		list.append(element("li", "quiet", element("span"), `and ${links.length - MOST_LINKS} more`));
	return list;
}

function causeText(cause) {
	if (cause.state === "runnable")
		return ", waiting for a CPU";
	if (cause.state === "unknown")
		return ": the records of this time were overwritten";
	if (cause.state === "sleeping")
		return cause.woken_by ? `, woken by ${cause.woken_by}` : "";
	return cause.state === "interrupt" && cause.interrupt ? `: ${cause.interrupt}` : "";
}

// Whether other causes lie inside it, which it does not count again.
const isRemainder = cause => data.explanation.causes.some(other => other.state === cause.state &&
	other.path.length > cause.path.length && cause.path.every((name, i) => name === other.path[i]));

function causeItem(cause) {
	const heading = element("p", "", stateKey(cause.state), causeText(cause), isRemainder(cause) ? ", elsewhere in" : "");
	const bar = element("span", cause.state);

	bar.style.width = `${cause.percent}%`;
	return element("li", "",
		element("b", "", `+${duration(cause.extra_ns)}`),
		element("div", "share", element("span", "", `${cause.percent}%`), element("div", "split", bar)),
		element("div", "", heading, pathLine(cause.path), linkList(cause)));
}

function summaryText(answer) {
	const all = `${calls(answer.calls)}${answer.incomplete ? `, and ${count(answer.incomplete)} incomplete` : ""}.`;
	const one = answer.slow_calls === 1, many = count(answer.slow_calls);
	const slow = data.by_trigger ? `${one ? "one" : many} that met the trigger` : one ? "slowest" : `slowest ${many}`;

	if (!answer.typical_calls)
		return `${all} There is no other to compare it with. Its ${duration(answer.slow_ns)} went to:`;
	return `${all} A typical one took ${duration(answer.typical_ns)}; ` +
		`the ${slow} took ${duration(answer.slow_ns)}${one ? "" : " on average"}.`;
}

function showCauses(answer, most) {
	const shown = answer.causes.slice(0, most), smaller = answer.causes.length - shown.length;
	const rest = 100 - sum(shown.map(cause => cause.percent));

	$("#causes").replaceChildren(...shown.map(causeItem));
	$("#smaller").hidden = !smaller;
	$("#smaller").textContent = `Show ${smaller} smaller (the rest is ${rest}%)`;
	$("#smaller").onclick = () => showCauses(answer, Infinity);
	if (!shown.length)
		$("#rest").textContent = "Nothing sets them apart.";
	else if (rest && !smaller)
		$("#rest").textContent = `The rest, ${duration(answer.other_ns)} (${rest}%), is spread thinly.`;
}

if (data.explanation) {
	$("#explanation").hidden = false;
	$("#subject").textContent = data.explanation.function;
	$("#summary").textContent = summaryText(data.explanation);
	$("#differs").append(...data.explanation.differs.map(({ text }) => element("li", "", text)));
	showCauses(data.explanation, FIRST_CAUSES);
}
