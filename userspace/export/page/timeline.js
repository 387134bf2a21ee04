// SPDX-License-Identifier: GPL-2.0
//
// The slowest call along the clock, callers above callees.
"use strict";

const TICK_PIXELS = 130;
const timeline = { slices: [], zoomed: null, hint: "Click a slice to zoom in on it; Escape zooms out." };

function sliceOf([depth, start, ns, state, name, detail]) {
	const cause = !detail ? "" : state === "sleeping" ? `, woken by ${detail}` : `: ${detail}`;

	return { depth, start, ns, state, isPause: !name, name: name ?? `[${state}${cause}]`, detail: name ? detail : "" };
}

// A handler's calls lie below their interrupt, which is neither their caller nor their callee.
function sinkHandlers(slices) {
	let interrupt = null;

	slices.sort((a, b) => a.start - b.start || a.depth - b.depth || b.isPause - a.isPause);
	for (const slice of slices) {
		if (slice.isPause && slice.state === "interrupt")
			interrupt = slice;
		else if (interrupt && slice.state === "interrupt" && slice.start < interrupt.start + interrupt.ns)
			slice.depth++;
	}
}

function drawRuler(from, ns, pixels) {
	const least = Math.max(1, ns * TICK_PIXELS / pixels), power = 10 ** Math.floor(Math.log10(least));
	const step = [1, 2, 5, 10].map(factor => factor * power).find(each => each >= least);
	const [scale, unit] = [[1e9, "s"], [1e6, "ms"], [1e3, "us"], [1, "ns"]].find(([each]) => each <= from + ns) ?? [1, "ns"];
	const ticks = [];

	for (let time = Math.ceil(from / step) * step; time < from + ns; time += step) {
		ticks.push(element("span", "", `${time / scale} ${unit}`));
		ticks.at(-1).style.left = `${100 * (time - from) / ns}%`;
	}
	$("#ruler").replaceChildren(...ticks);
}

function sliceBox(slice, left, right, pixels) {
	const box = element("div", slice.state, (right - left) * pixels > 28 ? slice.name + slice.detail : "");

	box.classList.toggle("pause", slice.isPause);
	Object.assign(box.style, { left: `${100 * left}%`, width: `${100 * (right - left)}%`, top: `${slice.depth * FRAME_HEIGHT}px` });
	box.style.setProperty("--tint", tint(slice.name));
	box.title = `${slice.name}${slice.detail}: ${duration(slice.ns)}, from ${duration(slice.start)}`;
	box.onmouseenter = () => { $("#moment").textContent = box.title; };
	box.onclick = () => drawTimeline(slice);
	return box;
}

function drawTimeline(zoomed) {
	const pixels = $("#timeline").clientWidth, ns = zoomed.ns || 1;
	const place = time => Math.min(1, Math.max(0, (time - zoomed.start) / ns));
	const boxes = document.createDocumentFragment();
	let deepest = 0;

	for (const slice of timeline.slices) {
		const left = place(slice.start), right = place(slice.start + slice.ns);

		if ((right - left) * pixels < 0.5 && slice !== zoomed)
			continue;
		boxes.append(sliceBox(slice, left, right, pixels));
		deepest = Math.max(deepest, slice.depth);
	}
	timeline.zoomed = zoomed;
	$("#timeline").replaceChildren(boxes);
	$("#timeline").style.height = `${(deepest + 1) * FRAME_HEIGHT}px`;
	$("#whole").hidden = zoomed === timeline.slices[0];
	drawRuler(zoomed.start, ns, pixels);
}

function showTimeline(worst, { slices, omitted }) {
	const zoomOut = () => drawTimeline(timeline.slices[0]);

	timeline.slices = slices.map(sliceOf);
	sinkHandlers(timeline.slices);

	const { ns } = timeline.slices[0];
	const from = Math.floor(worst.start_ns / 1e3), to = Math.floor((worst.start_ns + ns) / 1e3) + 1;

	$("#worst").textContent = `${duration(ns)} by the clock, by ${actorName(worst)} on CPU ${worst.cpu}: ` +
		`--time ${(from / 1e6).toFixed(6)}s,${(to / 1e6).toFixed(6)}s`;
	if (omitted)
		timeline.hint += ` The ${count(omitted)} shortest are left out.`;
	$("#moment").textContent = timeline.hint;
	$("#timeline").onmouseleave = () => { $("#moment").textContent = timeline.hint; };
	$("#whole").onclick = zoomOut;
	addEventListener("resize", () => drawTimeline(timeline.zoomed));
	addEventListener("keydown", event => event.key === "Escape" && zoomOut());
	zoomOut();
}

if (data.timeline?.slices.length)
	showTimeline(data.explanation.worst, data.timeline);
