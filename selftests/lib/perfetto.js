// SPDX-License-Identifier: GPL-2.0
//
//   node perfetto.js FOLDER TRACE QUERY...
//
// Gives a trace to Perfetto's trace processor, and prints the rows of each SQL query as a line
// of JSON: [[cell, ...], ...]. An integer that JSON cannot hold becomes a string. FOLDER has
// the files of Perfetto's web page, whose worker this runs.
"use strict";

const fs = require("fs");
const path = require("path");
const v8 = require("v8");
const vm = require("vm");

// Of Perfetto's trace_processor.proto.
const METHOD = { append: 1, finalize: 2, query: 3 };
const RPC = { request: 2, fatalError: 5, data: 101, query: 103, appended: 201, result: 203 };
const RESULT = { columns: 1, error: 2, batch: 3 };
const BATCH = { types: 1, integers: 2, floats: 3, strings: 5 };
const CELL = { null: 1, integer: 2, float: 3, string: 4 };

const varint = n => n < 128 ? [n] : [n & 127 | 128, ...varint(n >>> 7)];
const sized = (field, bytes) => Buffer.concat([Buffer.from([...varint(field << 3 | 2), ...varint(bytes.length)]), bytes]);

function reader(bytes) {
	let at = 0;

	return {
		more: () => at < bytes.length,
		bytes: size => bytes.subarray(at, at += Number(size)),
		varint() {
			let number = 0n;

			for (let shift = 0n; ; shift += 7n) {
				number |= BigInt(bytes[at] & 127) << shift;
				if (bytes[at++] < 128)
					return number;
			}
		},
	};
}

// The values of one field of a message, which holds only varints and sized fields.
function values(message, field) {
	const found = [];

	for (const input = reader(message); input.more();) {
		const key = Number(input.varint());
		const value = key & 7 ? input.bytes(input.varint()) : input.varint();

		if (key >> 3 === field)
			found.push(value);
	}
	return found;
}

function cellsOf(batch) {
	const joined = field => Buffer.concat(values(batch, field));
	const integers = reader(joined(BATCH.integers)), floats = reader(joined(BATCH.floats));
	const strings = joined(BATCH.strings).toString().split("\0").values();
	const exact = n => Number.isSafeInteger(Number(n)) ? Number(n) : String(n);
	const readers = {
		[CELL.null]: () => null,
		[CELL.integer]: () => exact(BigInt.asIntN(64, integers.varint())),
		[CELL.float]: () => floats.bytes(8).readDoubleLE(),
		[CELL.string]: () => strings.next().value,
	};

	return [...joined(BATCH.types)].map(type => readers[type]());
}

// Returns a function that makes a request, and gives the messages of its answer.
async function startWorker(folder) {
	const read = name => fs.readFileSync(path.join(folder, name));
	let answer;
	const port = { postMessage: bytes => answer.push(bytes) };

	// Optimizing the processor takes longer than it saves.
	v8.setFlagsFromString("--liftoff-only");
	// What a worker finds in a browser.
	Object.assign(globalThis, {
		self: globalThis,
		location: { href: "" },
		importScripts() {},
		XMLHttpRequest: class {
			open(method, name) { this.response = read(name); }
			send() {}
		},
	});
	vm.runInThisContext(read("engine_bundle.js").toString());
	await new Promise(setImmediate);
	globalThis.onmessage({ data: port });

	return (method, ...fields) => {
		answer = [];
		port.onmessage({ data: sized(1, Buffer.concat([Buffer.from([RPC.request << 3, method]), ...fields])) });
		return values(Buffer.concat(answer), 1);
	};
}

function check(messages, field) {
	for (const error of messages.flatMap(message => values(message, field)))
		if (error.length)
			throw new Error(error.toString());
	return messages;
}

async function main(folder, trace, ...queries) {
	const request = await startWorker(folder);
	const results = (field, ...what) =>
		check(check(request(...what), RPC.fatalError).flatMap(message => values(message, field)), RESULT.error);

	results(RPC.appended, METHOD.append, sized(RPC.data, fs.readFileSync(trace)));
	results(RPC.appended, METHOD.finalize);
	for (const query of queries) {
		const parts = results(RPC.result, METHOD.query, sized(RPC.query, sized(1, Buffer.from(query))));
		const width = values(parts[0], RESULT.columns).length;
		const cells = parts.flatMap(part => values(part, RESULT.batch)).flatMap(cellsOf);

		console.log(JSON.stringify(Array.from({ length: cells.length / width }, (_, i) => cells.slice(i * width, (i + 1) * width))));
	}
}

main(...process.argv.slice(2));
