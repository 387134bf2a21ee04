// SPDX-License-Identifier: GPL-2.0
//
// The flame graph, callers above callees. Only frames that are wide enough to
// see are in the document, so its size does not follow the recording's.
"use strict";

const FRAME_HEIGHT = 18;
const HINT = "Click a frame to zoom in on it; Escape zooms out.";
const rowsById = new Map(data.functions.map(row => [row.id, row]));
const flame = { frames: [], zoomed: null, state: null };

function addFrame(parent, name, kind) {
	const self = STATES.map(() => 0);
	const frame = { parent, name, kind, self, children: [], depth: parent ? parent.depth + 1 : 0 };

	parent?.children.push(frame);
	flame.frames.push(frame);
	return frame;
}

// A path is [depth, function's id, calls, self time by state...], and follows its
// parent. Time off the CPU or in an interrupt becomes a frame of its own.
function addPaths(task, paths) {
	const stack = [task];

	for (const [depth, id, n, running, ...waits] of paths) {
		const row = rowsById.get(id);
		const frame = addFrame(stack[depth], row.label, "running");

		frame.self[0] = running;
		Object.assign(frame, { row, calls: n });
		stack[depth + 1] = frame;
		waits.forEach((ns, i) => {
			if (ns)
				addFrame(frame, `[${STATES[i + 1]}]`, STATES[i + 1]).self[i + 1] = ns;
		});
	}
}

// Sets each frame's width in nanoseconds, and how much of that the search matches.
function weigh() {
	const test = searchTest();

	for (const frame of [...flame.frames].reverse()) {
		frame.ns = (flame.state === null ? sum(frame.self) : frame.self[flame.state]) +
			sum(frame.children.map(child => child.ns));
		frame.match = Boolean(frame.parent && test?.(frame.name));
		frame.matched = frame.match ? frame.ns : sum(frame.children.map(child => child.matched));
		frame.children.sort((a, b) => b.ns - a.ns);
	}

	const [root] = flame.frames;

	$("#matched").textContent = test ? `Matches: ${duration(root.matched)}, ${percent(root.matched, root.ns)}` : "";
}

// The same name gets the same shade wherever it appears.
const tint = name => [...name].reduce((hash, c) => (hash * 31 + c.codePointAt(0)) % 97, 0) / 97;

function describe(frame) {
	const parts = [`${duration(frame.ns)} (${percent(frame.ns, flame.frames[0].ns)})`];

	if (frame.row)
		parts.push(calls(frame.calls));
	return `${frame.name}: ${parts.join(", ")}`;
}

function frameBox(frame, left, width, pixels) {
	const box = element("div", frame.kind, width * pixels > 28 ? frame.name : "");

	box.classList.toggle("match", frame.match);
	box.classList.toggle("ancestor", frame.depth < flame.zoomed.depth);
	Object.assign(box.style, { left: `${100 * left}%`, width: `${100 * width}%`, top: `${frame.depth * FRAME_HEIGHT}px` });
	box.style.setProperty("--tint", tint(frame.name));
	box.title = describe(frame);
	box.onmouseenter = () => { $("#pointed").textContent = box.title; };
	box.onclick = () => zoom(frame);
	return box;
}

function drawFlame() {
	const pixels = $("#flame").clientWidth;
	const boxes = document.createDocumentFragment();
	const pending = [[flame.zoomed, 0]];
	const whole = flame.zoomed.ns;
	let deepest = 0;

	for (let frame = flame.zoomed.parent; frame; frame = frame.parent)
		boxes.append(frameBox(frame, 0, 1, pixels));
	while (pending.length) {
		let [frame, left] = pending.pop();

		boxes.append(frameBox(frame, left, whole ? frame.ns / whole : 1, pixels));
		deepest = Math.max(deepest, frame.depth);
		for (const child of frame.children) {
			if (child.ns * pixels > whole)
				pending.push([child, left]);
			left += child.ns / whole;
		}
	}
	$("#flame").replaceChildren(boxes);
	$("#flame").style.maxHeight = `${(deepest + 1) * FRAME_HEIGHT}px`;
	$("#reset").hidden = !flame.zoomed.parent;
}

function zoom(frame) {
	flame.zoomed = frame;
	drawFlame();
	if (frame.row)
		choose(frame.row);
}

function showState(state) {
	flame.state = state;
	[...$("#states").children].forEach((button, i) => { button.ariaPressed = i === (state ?? -1) + 1; });
	weigh();
	while (!flame.zoomed.ns && flame.zoomed.parent)
		flame.zoomed = flame.zoomed.parent;
	drawFlame();
}

flame.zoomed = addFrame(null, "all", "task");
for (const task of data.tasks)
	addPaths(addFrame(flame.zoomed, task.name, "task"), task.paths);

["all time", ...STATES].forEach((name, i) => {
	const button = element("button", i ? `key ${name}` : "", name);

	button.onclick = () => showState(i ? i - 1 : null);
	$("#states").append(button);
});
$("#reset").onclick = () => zoom(flame.frames[0]);
$("#pointed").textContent = HINT;
$("#flame").onmouseleave = () => { $("#pointed").textContent = HINT; };
$("#search").addEventListener("input", () => showState(flame.state));
addEventListener("resize", drawFlame);
addEventListener("keydown", event => event.key === "Escape" && zoom(flame.frames[0]));
showState(null);
