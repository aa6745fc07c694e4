// SPDX-License-Identifier: MIT
// The page's words, and its start.
'use strict';

const MOST_LOSSES = 5;

/** @param {Relinking} relinking */
function describeForecast({ footprints: [, after], unseen }) {
	/** @param {{pages: number, windows: number}} footprint */
	const need = ({ pages, windows }) =>
		`${counted(pages, 'page')} in ${counted(windows, 'window')}`;

	if (!unseen) {
		return 'That holds for the training work only. To train more, record other commands ' +
			'or the test suite with --append.';
	}
	return `Relinked, it would need ${need(after)} on the training work, and ${need(unseen)} ` +
		'on new work of this kind.';
}

/** @param {Relinking} relinking */
function describeWindows(relinking) {
	const { footprints } = relinking, [before, after] = codeMapped(relinking);

	if (footprints[1].windows >= footprints[0].windows || after === before)
		return '';
	return ' Linux also maps the 64\u00a0KiB window around each page, and those would fall from ' +
		`${before} to ${after}.`;
}

/** @param {Relinking} relinking */
function showCase(relinking) {
	const { binary, footprints: [before, after], pages, runCount } = relinking;
	const percent = Math.round(100 * (1 - after.pages / before.pages));
	const opening = 'Code comes into memory in pages of 4\u00a0KiB, so a function ' +
		'that runs brings its neighbours with it. Of the binary\'s ' +
		`${sized(pages.length * PAGE_BYTES)} of code, ${runCount > 1 ? 'an average' : 'the'} run ` +
		`needs ${sized(before.pages * PAGE_BYTES)}.`;

	if (after.pages >= before.pages) {
		fill('headline', `Relinking would save ${binary} no pages of code`);
		fill('lead', `${opening} Ordered, it would need ${sized(after.pages * PAGE_BYTES)}.`);
	} else {
		fill('headline', `Relinked, ${binary} would need `,
			make('em', `${percent ? `${percent}%` : before.pages - after.pages} fewer`),
			' pages of code');
		fill('lead', `${opening} If the functions that ran were side by side, it would need ` +
			`${sized(after.pages * PAGE_BYTES)}.${describeWindows(relinking)}`);
	}
	fill('forecast', describeForecast(relinking));
	fill('commands', relinking.commands.join('\n'));
	fill('fit', `Ordered by ${relinking.strategy}. `,
		relinking.notes.map(note => `${note.trim()}.`).join(' '));
}

/** @param {Recording} recording */
function showOverview({ title, functions, mapCommand }) {
	const bytes = functions.reduce((sum, row) => sum + (row[8] || 0), 0);

	fill('headline', `${title} ran `, make('em', counted(functions.length, 'function')));
	fill('lead', bytes ? `They take ${sized(bytes)} in the recorded build.` : '');
	fill('map-command', mapCommand);
}

/** @param {Recording} recording */
function showWarnings({ losses, relinking }) {
	const warnings = losses.slice(0, MOST_LOSSES).map(([cause, calls]) =>
		`The profile lacks ${calls === null ? 'some calls' : counted(calls, 'call')}: ${cause}.`);

	if (losses.length > MOST_LOSSES)
		warnings.push(`hotorder info lists ${grouped(losses.length - MOST_LOSSES)} more losses.`);
	for (const text of relinking ? relinking.warnings : [])
		warnings.push(`${text[0].toUpperCase()}${text.slice(1)}.`);
	fill('warnings', ...warnings.map(warning => make('li', warning)));
}

/** @param {Recording} recording */
function showPage(recording) {
	const { relinking, functions } = recording;
	const calls = functions.reduce((sum, row) => sum + (row[5] || 0), 0);

	for (const element of document.querySelectorAll('[data-needs]'))
		element.toggleAttribute('hidden', element.matches('[data-needs=binary]') === !relinking);
	byId('main', HTMLElement).hidden = false;
	document.title = `${relinking ? relinking.binary : recording.title} \u2013 hotorder`;
	fill('recording', (calls ? `${counted(calls, 'call')} to ` : '') +
		`${counted(functions.length, 'function')} in ${counted(recording.runCount, 'run')}`);
	fill('creator', `Made by ${recording.creator}. This page loads nothing from the network.`);
	showWarnings(recording);
	const table = showTable(functions);

	if (relinking) {
		showCase(relinking);
		showMaps(relinking, table);
		showMemory(relinking);
	} else {
		showOverview(recording);
	}
	showCharts(recording);
}

showPage(JSON.parse(byId('data', HTMLScriptElement).text));
