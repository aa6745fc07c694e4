// SPDX-License-Identifier: MIT
// The list of what the map's chosen page holds.
'use strict';

/**
 * @param {Cell} cell
 * @param {string} elsewhere Where the other map has its code.
 */
function describeCell({ number, slices, chance }, elsewhere) {
	const title = make('b', `Page 0x${number.toString(16)}000`);
	const share = Math.min(bytesIn(slices) / PAGE_BYTES, 1);

	if (!slices.length)
		return [title, ' has nothing that ran.'];
	return [title,
		` has ${counted(slices.length, 'function')} that ran, in ${percentage(share)} of ` +
		`its bytes. A run needs it with a chance of ${percentage(chance)}. ${elsewhere}`];
}

// A click or a key holds the choice, so that the pointer can cross other pages on its way to
// the list.
class PageReadout {
	/**
	 * @param {Relinking} relinking
	 * @param {PageMap[]} maps
	 * @param {FunctionTable} table
	 */
	constructor(relinking, maps, table) {
		this.code = relinking.code;
		this.maps = maps;
		this.table = table;
		this.panel = byId('map-readout', HTMLElement);
		this.list = byId('map-functions', HTMLElement);
		this.side = 0;
		/** @type {Cell | undefined} */
		this.cell = undefined;
		this.isHeld = false;
		byId('map-close', HTMLElement).onclick = () => this.close();
		document.addEventListener('keydown', event => event.key === 'Escape' && this.close());
		for (const { canvas } of maps)
			canvas.addEventListener('keydown', event => event.key === 'Enter' && this.enter(event));
		// The choice lasts while the maps are out of sight, for a reader who comes back.
		new IntersectionObserver(changes => changes.forEach(({ isIntersecting }) =>
			this.panel.classList.toggle('away', !isIntersecting)))
			.observe(byId('map-picture', HTMLElement));
	}

	/** @param {Slice} slice */
	makeItem(slice) {
		const [name, , , , row] = this.code[slice.code];

		if (row === null)
			return make('li', name);
		const entry = this.table.entries[row], link = make('button', name);
		const listedAs = entry.brief || entry.name;

		link.onclick = () => this.table.reveal(entry);
		return make('li', link, listedAs === name ? '' : ` under ${listedAs}`,
			` ${describeDifferences(entry)}`.trimEnd());
	}

	/**
	 * @param {number} side
	 * @param {Cell} cell
	 * @param {Means} means
	 */
	choose(side, cell, means) {
		if (this.isHeld && means === 'hover')
			return;
		this.side = side;
		this.cell = cell;
		this.isHeld = means !== 'hover';
		const largestFirst = [...cell.slices].sort((a, b) => bytesIn([b]) - bytesIn([a]));
		const pages = counted(this.mark().length, 'page');

		this.panel.hidden = false;
		fill('map-summary',
			...describeCell(cell, `That code ${side ? 'comes from' : 'moves to'} ${pages}.`));
		this.list.replaceChildren(...largestFirst.map(slice => this.makeItem(slice)));
		if (means === 'key')
			this.maps[side].bringIntoView(cell);
		this.keepClearOf(this.maps[side].levelOf(cell));
	}

	/** @returns {Cell[]} The other map's pages with the chosen code. */
	mark() {
		const code = new Set(this.cell?.slices.map(slice => slice.code));
		const other = this.maps[1 - this.side], pages = other.highlight(code);

		this.maps[this.side].highlight(code, this.cell);
		other.bringIntoFrame(pages[0]);
		return pages;
	}

	/** @param {number} level */
	keepClearOf(level) {
		this.panel.classList.toggle('above',
			level > innerHeight - this.panel.offsetHeight - VIEW_MARGIN);
	}

	/** @param {KeyboardEvent} event */
	enter(event) {
		// Or the same key would press the button.
		event.preventDefault();
		this.list.querySelector('button')?.focus();
	}

	close() {
		if (this.panel.contains(document.activeElement))
			this.maps[this.side].canvas.focus({ preventScroll: true });
		this.isHeld = false;
		this.panel.hidden = true;
		this.cell = undefined;
		this.mark();
	}
}
