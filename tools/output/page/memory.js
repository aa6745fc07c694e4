// SPDX-License-Identifier: MIT
// The binary's memory, part by part. A recording sees only code, so data gets just its bounds.
'use strict';

/**
 * The size of the windows that a run needs, before and after.
 * @param {Relinking} relinking
 */
function codeMapped({ sizes, footprints }) {
	return footprints.map(({ windows }) =>
		sized(Math.min(windows * WINDOW_PAGES * PAGE_BYTES, sizes.code)));
}

/** @param {Relinking} relinking */
function describeCode(relinking) {
	const [before, after] = codeMapped(relinking);

	return `A run maps about ${before} of it now, and would map ${after} once it is ordered.`;
}

/** @param {Sizes} sizes */
function describeRelocations({ relocations, packingSaves, packingOption }) {
	if (!relocations)
		return ['The loader has none to read.'];
	if (!packingOption)
		return ['The loader reads them at each start. Packing would save little.'];
	return ['The loader reads them at each start. Linking with ', make('code', packingOption),
		` would save ${sized(packingSaves)} on any work, and needs glibc 2.36.`];
}

/**
 * @param {string} title
 * @param {number} bytes
 * @param {...(Node | string)} words
 */
function makePart(title, bytes, ...words) {
	return make('li', make('h3', title), make('b', sized(bytes)), make('p', ...words));
}

/** @param {Relinking} relinking */
function showMemory(relinking) {
	const { sizes } = relinking;

	fill('parts',
		makePart('Code', sizes.code, describeCode(relinking)),
		makePart('Read-only data', sizes.readOnly,
			'Constants and tables. A run maps only the windows that it reads.'),
		makePart('Relocations', sizes.relocations, ...describeRelocations(sizes)),
		makePart('Writable data', sizes.writable,
			'Variables. Each process has its own copy of the pages that it writes to.'));
}
