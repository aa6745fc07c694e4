// SPDX-License-Identifier: MIT
// The table of functions. Only one screenful is in the document, however many there are.
'use strict';

/**
 * @typedef {object} Entry
 * @property {string} name
 * @property {string} brief Empty unless the name is long.
 * @property {string[]} differences The words of its name that tell it from others as brief.
 * @property {string} symbol Empty if it is the name.
 * @property {string} module
 * @property {string} source
 * @property {Count} calls
 * @property {Count} hits
 * @property {Count} first
 * @property {Count} size
 * @property {string} fate
 * @property {string} haystack All that a search looks at, in lower case.
 *
 * @typedef {object} Column
 * @property {'name' | 'calls' | 'hits' | 'first' | 'size' | 'fate' | 'module' | 'source'} key
 * @property {string} title
 * @property {string} [help] The rest of a sentence that starts with the title.
 * @property {boolean} [falls] The largest come first.
 */

const ROWS_SHOWN = 50;
const CELL_CHARACTERS = 300;

/** @type {Column[]} */
const COLUMNS = [
	{ key: 'name', title: 'Function' },
	{ key: 'calls', title: 'Calls', help: 'is how often a function was called', falls: true },
	{ key: 'hits', title: 'Hits', falls: true,
		help: 'counts the intervals of time in which it was called, over all runs' },
	{ key: 'first', title: 'First',
		help: 'is how early it was first called: 1 is the first function of a run' },
	{ key: 'size', title: 'Bytes', help: 'is its size in the recorded build', falls: true },
	{ key: 'fate', title: 'In the release', help: 'says what the compiler made of it' },
	{ key: 'module', title: 'Module' },
	{ key: 'source', title: 'Source' },
];

/**
 * @param {FunctionRow} row
 * @returns {Entry}
 */
function entryOf([name, symbol, module, file, line, calls, hits, first, size, fate, brief]) {
	const source = line ? `${file}:${line}` : file;
	const haystack = `${name} ${brief} ${symbol} ${module} ${source}`.toLowerCase();

	return { name, brief, symbol, module, source, calls, hits, first, size, fate, haystack,
		differences: [] };
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string} keyOf
 */
function groupedBy(items, keyOf) {
	/** @type {Map<string, T[]>} */
	const groups = new Map();

	for (const item of items) {
		const key = keyOf(item), group = groups.get(key) || [];

		group.push(item);
		groups.set(key, group);
	}
	return groups;
}

/**
 * Reads the names side by side. Wherever they part, each notes the word that it took, so that
 * Map<int, A>, Map<int, B> and Map<long, A> get "int A", "int B" and "long".
 * @param {Entry[]} namesakes
 */
function noteDifferences(namesakes) {
	const names = namesakes.map(entry =>
		({ entry, words: entry.name.match(/[\w:]+|[^\s,]/g) || [] }));
	const pending = [{ group: names, at: 0 }];

	for (let next; (next = pending.pop());) {
		const { group, at } = next, branches = groupedBy(group, ({ words }) => words[at] || '');

		for (const [word, branch] of branches) {
			if (word && branches.size > 1)
				branch.forEach(({ entry }) => entry.differences.push(word));
			if (word && branch.length > 1)
				pending.push({ group: branch, at: at + 1 });
		}
	}
}

/** @param {FunctionRow[]} rows */
function entriesOf(rows) {
	const entries = rows.map(entryOf);

	for (const [brief, namesakes] of groupedBy(entries, entry => entry.brief)) {
		if (brief && namesakes.length > 1)
			noteDifferences(namesakes);
	}
	return entries;
}

/** @param {Entry} entry */
function describeDifferences({ differences }) {
	return differences.map(word => `\u2026${word}`).join(' ');
}

/**
 * A line may break after each part of a path or of a qualified name.
 * @param {string} text
 */
function breakable(text) {
	return text.split(/(\/|::)/).flatMap((part, i) => i % 2 ? [part, make('wbr')] : [part]);
}

/**
 * What was not recorded comes last in either direction.
 * @param {Entry[]} entries
 * @param {Column['key']} key
 * @param {boolean} falls
 */
function sortedBy(entries, key, falls) {
	const keyed = entries.map(entry => {
		const value = entry[key];

		if (typeof value !== 'string')
			return { entry, value };
		// Padding puts line 9 before line 10.
		const text = key === 'source' ? value.replace(/\d+$/, line => line.padStart(10)) : value;

		return { entry, value: text.toLowerCase() || null };
	});

	return keyed.sort((a, b) => {
		if (a.value === null || b.value === null)
			return Number(a.value === null) - Number(b.value === null);
		return (Number(a.value > b.value) - Number(a.value < b.value)) * (falls ? -1 : 1);
	}).map(item => item.entry);
}

class FunctionTable {
	/** @param {FunctionRow[]} rows */
	constructor(rows) {
		this.entries = entriesOf(rows);
		this.sorted = this.matching = this.entries;
		this.columns = COLUMNS.filter(({ key }) => this.isWorthShowing(key));
		this.mostCalls = this.entries.reduce((most, { calls }) => Math.max(most, calls || 0), 1);
		this.search = byId('search', HTMLInputElement);
		this.wholeNames = byId('whole', HTMLInputElement);
		this.wholeNames.onchange = () => this.show();
		byId('names', HTMLElement).hidden = !this.entries.some(entry => entry.brief);
		this.start = 0;
		/** @type {Entry | undefined} */
		this.revealed = undefined;
		this.headers = this.columns.map(column => this.makeHeader(column));
		fill('columns', ...this.headers);
		this.search.oninput = () => this.filter();
		byId('previous', HTMLElement).onclick = () => this.turn(-ROWS_SHOWN);
		byId('next', HTMLElement).onclick = () => this.turn(ROWS_SHOWN);
		fill('column-help', ...this.columns.flatMap(({ title, help }) =>
			help ? [make('li', make('b', title), ` ${help}.`)] : []));
		this.sort(this.columns.find(column => column.falls && this.variesAtTop(column)) ||
			this.columns.find(({ key }) => key === 'first') || COLUMNS[0]);
	}

	/**
	 * A screenful of ties would look unsorted.
	 * @param {Column} column
	 */
	variesAtTop({ key }) {
		const top = sortedBy(this.entries, key, true).slice(0, ROWS_SHOWN);

		return top.some(entry => entry[key] !== top[0][key]);
	}

	/** @param {Column['key']} key */
	isWorthShowing(key) {
		if (key === 'module')
			return this.entries.some(entry => entry.module !== this.entries[0].module);
		// The few that there are go under the names.
		if (key === 'source')
			return this.entries.filter(entry => entry.source).length > this.entries.length / 2;
		return key === 'name' || this.entries.some(entry => entry[key] || entry[key] === 0);
	}

	/** @param {Column} column */
	makeHeader(column) {
		const button = make('button', column.title), header = make('th', button);

		button.onclick = () => this.sort(column);
		header.className = column.key;
		header.scope = 'col';
		return header;
	}

	/**
	 * @param {Entry} entry
	 * @param {Column['key']} key
	 * @returns {(Node | string)[]}
	 */
	contentOf(entry, key) {
		const value = entry[key];

		if (typeof value !== 'string')
			return [value === null ? '\u2013' : grouped(value)];
		return key === 'name' ? this.nameOf(entry) : breakable(shortened(value, CELL_CHARACTERS));
	}

	/** @param {Entry} entry */
	nameOf(entry) {
		const isWhole = this.wholeNames.checked;
		const name = isWhole ? [entry.name] :
			breakable(shortened(entry.brief || entry.name, CELL_CHARACTERS));
		const details = [isWhole ? '' : describeDifferences(entry),
			this.columns.some(({ key }) => key === 'source') ? '' : entry.source];

		return [...name, ...details.filter(Boolean)
			.map(detail => make('small', ' ', ...breakable(detail)))];
	}

	/** @param {Entry} entry */
	makeRow(entry) {
		const row = make('tr', ...this.columns.map(({ key }) => {
			const cell = make('td', ...this.contentOf(entry, key));

			cell.className = key;
			if (key === 'name' && (entry.symbol || entry.name.length > CELL_CHARACTERS))
				cell.title = `${entry.name}\n${entry.symbol}`;
			if (key === 'calls')
				cell.style.setProperty('--share', ((entry.calls || 0) / this.mostCalls).toFixed(3));
			return cell;
		}));

		if (entry === this.revealed) {
			row.id = 'revealed';
			row.tabIndex = -1;
		}
		return row;
	}

	/** @param {Column} column */
	sort(column) {
		const header = this.headers[this.columns.indexOf(column)];
		const before = header.getAttribute('aria-sort');
		const falls = before ? before === 'ascending' : Boolean(column.falls);

		for (const other of this.headers)
			other.removeAttribute('aria-sort');
		header.setAttribute('aria-sort', falls ? 'descending' : 'ascending');
		this.sorted = sortedBy(this.entries, column.key, falls);
		this.filter();
	}

	filter() {
		// The ellipsis is the table's own, in a name that was copied from it.
		const words = this.search.value.toLowerCase().split(/[\s\u2026]+/);

		this.matching = this.sorted.filter(({ haystack }) =>
			words.every(word => haystack.includes(word)));
		this.start = 0;
		this.show();
	}

	/** @param {number} step */
	turn(step) {
		if (this.start + step < 0 || this.start + step >= this.matching.length)
			return;
		this.start += step;
		this.show();
		byId('functions', HTMLElement).scrollIntoView();
	}

	/** @param {Entry} entry */
	reveal(entry) {
		this.search.value = '';
		this.matching = this.sorted;
		this.revealed = entry;
		this.start = Math.floor(this.sorted.indexOf(entry) / ROWS_SHOWN) * ROWS_SHOWN;
		this.show();
		const row = byId('revealed', HTMLElement);

		row.focus({ preventScroll: true });
		row.scrollIntoView({ block: 'center', inline: 'start' });
	}

	show() {
		const count = this.matching.length, end = Math.min(this.start + ROWS_SHOWN, count);
		const noun = count < this.entries.length ? 'matching function' : 'function';

		fill('rows', ...this.matching.slice(this.start, end).map(entry => this.makeRow(entry)));
		fill('shown', count ?
			`${grouped(this.start + 1)}\u2013${grouped(end)} of ${counted(count, noun)}` :
			'No function matches');
		// Unlike `disabled`, this leaves the keyboard's focus where it is.
		byId('previous', HTMLElement).setAttribute('aria-disabled', String(!this.start));
		byId('next', HTMLElement).setAttribute('aria-disabled', String(end === count));
	}
}

/** @param {FunctionRow[]} rows */
function showTable(rows) {
	const table = new FunctionTable(rows), { search } = table;

	document.onkeydown = event => {
		if (event.key !== '/' || event.target === search || event.ctrlKey || event.metaKey)
			return;
		event.preventDefault();
		search.focus();
	};
	return table;
}
