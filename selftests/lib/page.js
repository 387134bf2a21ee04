// SPDX-License-Identifier: GPL-2.0
//
//   node page.js FILE [ACTION...]
//
// Opens an exported page, uses it with the mouse and the keyboard, and prints what it
// shows at first and after each action, as a JSON array. The actions:
//
//   click:TEXT    the first heading, button, frame or cell with this text
//   zoom:TEXT     the first slice of the timeline with this text
//   type:TEXT     into the search box
//   escape
//   picture:FILE  a screenshot
//
// It fails if the page throws, opens a dialog, or asks for anything but itself.
"use strict";

const assert = require("assert");
const fs = require("fs");
const { pathToFileURL } = require("url");
const { browse } = require("./browser.js");

function look() {
	const all = selector => [...document.querySelectorAll(selector)];
	const texts = selector => all(selector).map(node => node.textContent);
	const width = all("#flame")[0].clientWidth;

	return {
		title: texts("#title")[0],
		warnings: texts("#warnings p"),
		rows: all("tbody tr").map(row => [...row.cells].map(cell => cell.textContent)),
		frames: Object.fromEntries(all("#flame div").map(frame =>
			[frame.textContent, Math.round(100 * frame.offsetWidth / width)])),
		matches: texts("#flame .match"),
		matched: texts("#matched")[0],
		chosen: texts("#name")[0],
		bars: texts("#histogram rect"),
		states: texts("#states button"),
		parts: texts("#parts div"),
		subject: all("#explanation")[0].hidden ? null : texts("#subject")[0],
		summary: texts("#summary")[0],
		differs: texts("#differs li"),
		causes: all("#causes > li").map(cause => cause.innerText.split(/\n+/)),
		worst: texts("#worst")[0],
		// [text, row, from, to], the last two in percent.
		slices: all("#timeline div").map(({ textContent, offsetTop, offsetLeft, offsetWidth, offsetHeight }) =>
			[textContent, offsetTop / (offsetHeight + 1),
			 ...[offsetLeft, offsetLeft + offsetWidth].map(x => Math.round(100 * x / width))]),
		hint: texts("#moment")[0],
		scripts: all("script, img").length,
	};
}

function middleOf(selector, text) {
	const node = [...document.querySelectorAll(selector)].find(each => each.textContent === text);

	node.scrollIntoView({ block: "nearest" });

	const { x, y, width, height } = node.getBoundingClientRect();

	return { x: x + width / 2, y: y + height / 2 };
}

async function click(page, selector, text) {
	const place = await page.run(middleOf, selector, text);

	for (const type of ["mousePressed", "mouseReleased"])
		await page.send("Input.dispatchMouseEvent", { type, button: "left", clickCount: 1, ...place });
}

const ACTIONS = {
	click: (page, text) => click(page, "button, #flame div, td", text),
	zoom: (page, text) => click(page, "#timeline div", text),
	async type(page, text) {
		await page.run(() => { document.querySelector("#search").focus(); document.execCommand("selectAll"); });
		await page.send("Input.insertText", { text });
	},
	escape: page => page.send("Input.dispatchKeyEvent", { type: "keyDown", key: "Escape" }),
	async picture(page, file) {
		fs.writeFileSync(file, (await page.send("Page.captureScreenshot")).data, "base64");
	},
};

const [file, ...actions] = process.argv.slice(2);

browse(pathToFileURL(file).href, async page => {
	const looks = [await page.run(look)];

	for (const action of actions) {
		const [, name, argument] = action.match(/^(\w+):?(.*)/);

		await ACTIONS[name](page, argument);
		looks.push(await page.run(look));
	}
	assert.deepEqual(page.events("Runtime.exceptionThrown"), []);
	assert.deepEqual(page.events("Page.javascriptDialogOpening"), []);
	assert.equal(page.events("Network.requestWillBeSent").length, 1);
	console.log(JSON.stringify(looks));
});
