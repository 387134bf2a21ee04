// SPDX-License-Identifier: GPL-2.0
//
// What the page's parts share. The recording's text enters the document only
// as text nodes, never as markup.
"use strict";

const $ = selector => document.querySelector(selector);
const data = JSON.parse($("#data").textContent);
// Time is unknown only in a call that a flight recorder caught, where its records were overwritten.
const STATES = ["running", "sleeping", "runnable", "interrupt",
		...data.functions.some(row => row.unknown_ns) ? ["unknown"] : []];

function element(tag, className, ...children) {
	const node = document.createElement(tag);

	if (className)
		node.className = className;
	node.append(...children);
	return node;
}

function definition(term, value, className) {
	return element("div", "", element("dt", className, term), element("dd", "", value));
}

function duration(ns) {
	for (const [scale, unit] of [[1e9, "s"], [1e6, "ms"], [1e3, "us"]]) {
		const value = Number((ns / scale).toPrecision(3));

		if (value >= 1)
			return `${value < 100 ? value.toPrecision(3) : value} ${unit}`;
	}
	return `${Math.round(ns)} ns`;
}

const count = n => n.toLocaleString("en");
const calls = n => `${count(n)} call${n === 1 ? "" : "s"}`;
const percent = (part, whole) => `${(whole ? 100 * part / whole : 0).toFixed(1)}%`;
const sum = values => values.reduce((a, b) => a + b, 0);

// A function's total time, in the order of STATES.
function timeByState(row) {
	const waits = [row.sleeping_ns, row.runnable_ns, row.interrupt_ns, row.unknown_ns].slice(0, STATES.length - 1);

	return [Math.max(0, row.total_ns - sum(waits)), ...waits];
}

function splitBar(row) {
	return element("div", "split", ...timeByState(row).map((ns, state) => {
		const part = element("span", STATES[state]);

		part.style.width = percent(ns, row.total_ns);
		part.title = `${STATES[state]} ${duration(ns)}`;
		return part;
	}));
}

// Tests a name against the search box; null if that is empty.
function searchTest() {
	const text = $("#search").value.trim();
	let pattern;

	if (!text)
		return null;
	try {
		pattern = new RegExp(text, "i");
	} catch {
		// Half typed, or meant literally.
	}
	return name => name.includes(text) || Boolean(pattern?.test(name));
}

document.title = `xtrace: ${data.title}`;
$("#title").textContent = $("#title").title = data.title;
$("#facts").append(...Object.entries(data.facts).map(([term, value]) => definition(term, value)));
$("#warnings").append(...data.warnings.map(text => element("p", "warning", text)));
