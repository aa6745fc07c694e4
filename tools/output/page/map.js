// SPDX-License-Identifier: MIT
// The map of the binary's pages. It reads like text: a row is one or more windows of the address
// space, a cell is a page, and code is drawn where it lies within its cell.
'use strict';

/**
 * @typedef {{code: number, from: number, to: number}} Slice A function's bytes in one page.
 * @typedef {{number: number, slot: number, chance: number, slices: Slice[]}} Cell
 */

const MAP_SHAPE = 0.72; // its height over its width, at most
const CELL_SHAPE = 0.55;
const VIEW_MARGIN = 24;
const MOST_CANVAS_PIXELS = 2 ** 24; // phones draw nothing on a larger one

/**
 * Windows with no code get no slots, so that a gap in the addresses costs nothing.
 * @param {Relinking} relinking
 * @param {number} side
 * @returns {Cell[]}
 */
function cellsOf(relinking, side) {
	/** @type {Map<number, Cell>} */
	const cells = new Map();
	let lastWindow = -1, windows = 0;

	for (const [number, ...chances] of relinking.pages) {
		if (Math.floor(number / WINDOW_PAGES) !== lastWindow)
			windows++;
		lastWindow = Math.floor(number / WINDOW_PAGES);
		const slot = (windows - 1) * WINDOW_PAGES + number % WINDOW_PAGES;

		cells.set(number, { number, slot, chance: chances[side], slices: [] });
	}
	relinking.code.forEach(([, size, before, after], code) => {
		const address = side ? after : before;
		let number = Math.floor(address / PAGE_BYTES);

		for (let from = address % PAGE_BYTES, left = size; left > 0; from = 0) {
			const to = Math.min(from + left, PAGE_BYTES), cell = cells.get(number++);

			if (cell)
				cell.slices.push({ code, from, to });
			left -= to - from;
		}
	});
	return [...cells.values()];
}

/** @param {Slice[]} slices */
function bytesIn(slices) {
	return slices.reduce((sum, slice) => sum + slice.to - slice.from, 0);
}

class PageMap {
	/**
	 * @param {Relinking} relinking
	 * @param {number} side
	 */
	constructor(relinking, side) {
		this.canvas = byId(`map-${side}`, HTMLCanvasElement);
		this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext('2d'));
		this.cells = cellsOf(relinking, side);
		this.slots = this.cells.length ? this.cells[this.cells.length - 1].slot + 1 : 1;
		this.frame = byId(`frame-${side}`, HTMLElement);
		this.mostColumns = WINDOW_PAGES;
		while (this.slots * CELL_SHAPE / this.mostColumns ** 2 > MAP_SHAPE * 1.3)
			this.mostColumns += WINDOW_PAGES;
		this.zoom = 0;
		// In device pixels, so that every edge is sharp.
		this.pitch = { x: 1, y: 1, gap: 0 };
		this.plain = document.createElement('canvas');
	}

	/**
	 * Zooming makes the rows shorter, so a map only ever scrolls up and down.
	 * @param {number} zoom
	 */
	columnsAt(zoom) {
		return Math.ceil(this.mostColumns / WINDOW_PAGES / 2 ** zoom) * WINDOW_PAGES;
	}

	get columns() {
		return this.columnsAt(this.zoom);
	}

	get rows() {
		return Math.ceil(this.slots / this.columns);
	}

	/** @param {number} step */
	canZoom(step) {
		const columns = this.columnsAt(this.zoom + step), cell = this.canvas.width / columns;

		if (step < 0)
			return this.zoom > 0;
		return columns < this.columns && this.slots * cell ** 2 * CELL_SHAPE < MOST_CANVAS_PIXELS;
	}

	/**
	 * What was at the top of the frame stays there.
	 * @param {number} step
	 */
	zoomBy(step) {
		const place = this.frame.scrollTop / this.frame.scrollHeight;

		this.zoom += step;
		this.frame.classList.toggle('zoomed', this.zoom > 0);
		this.draw();
		this.frame.scrollTop = place * this.frame.scrollHeight;
	}

	/** @param {string} name */
	useColour(name) {
		this.context.fillStyle = this.context.strokeStyle =
			getComputedStyle(this.canvas).getPropertyValue(name);
	}

	/**
	 * @param {Cell} cell
	 * @returns {[x: number, y: number, width: number, height: number]}
	 */
	box(cell) {
		const column = cell.slot % this.columns, { x, y, gap } = this.pitch;
		const left = Math.round(column * x), right = Math.round((column + 1) * x);
		const endsWindow = (column + 1) % WINDOW_PAGES === 0 && column + 1 < this.columns;

		return [left, Math.floor(cell.slot / this.columns) * y,
			Math.max(right - left - (endsWindow ? 2 * gap : gap), 1), y - gap];
	}

	/**
	 * Neighbours are joined first: many slivers would blend to a paler colour than one bar.
	 * @param {Cell} cell
	 * @param {Slice[]} slices
	 * @param {number} leastWidth
	 */
	drawSlices(cell, slices, leastWidth) {
		const [x, y, width, height] = this.box(cell), scale = width / PAGE_BYTES;
		const sorted = [...slices].sort((a, b) => a.from - b.from), padding = 32;

		for (let i = 0; i < sorted.length;) {
			const { from } = sorted[i];
			let { to } = sorted[i];

			for (; i < sorted.length && sorted[i].from <= to + padding; i++)
				to = Math.max(to, sorted[i].to);
			this.context.fillRect(x + from * scale, y,
				Math.max((to - from) * scale, leastWidth), height);
		}
	}

	resize() {
		const width = Math.max(Math.round(this.canvas.clientWidth * devicePixelRatio), 1);
		const cell = width / this.columns;
		const gap = Math.min(Math.floor(cell / 6), Math.round(2 * devicePixelRatio));
		const height = this.zoom ? cell * CELL_SHAPE :
			clamp(width * MAP_SHAPE / this.rows, cell * 0.4, cell);

		this.pitch = { x: (width + gap) / this.columns, y: Math.ceil(height), gap };
		this.canvas.width = this.plain.width = width;
		this.canvas.height = this.plain.height = this.rows * this.pitch.y - gap;
	}

	draw() {
		this.resize();
		this.useColour('--idle');
		for (const cell of this.cells)
			this.context.fillRect(...this.box(cell));
		this.useColour('--carried');
		for (const cell of this.cells) {
			this.context.globalAlpha = clamp(cell.chance, 0, 1);
			this.context.fillRect(...this.box(cell));
		}
		this.useColour('--ran');
		for (const cell of this.cells) {
			this.context.globalAlpha = clamp(0.25 + 0.75 * cell.chance, 0, 1);
			this.drawSlices(cell, cell.slices, 0);
		}
		this.context.globalAlpha = 1;
		/** @type {CanvasRenderingContext2D} */ (this.plain.getContext('2d'))
			.drawImage(this.canvas, 0, 0);
	}

	/**
	 * @param {Set<number>} code
	 * @param {Cell} [outlined]
	 * @returns {Cell[]} The pages that hold that code.
	 */
	highlight(code, outlined) {
		const pages = [];

		this.context.clearRect(0, 0, this.canvas.width, this.canvas.height);
		this.context.globalAlpha = code.size ? 0.55 : 1;
		this.context.drawImage(this.plain, 0, 0);
		this.context.globalAlpha = 1;
		this.useColour('--chosen');
		for (const cell of code.size ? this.cells : []) {
			const slices = cell.slices.filter(slice => code.has(slice.code));

			this.drawSlices(cell, slices, 2 * devicePixelRatio);
			if (slices.length)
				pages.push(cell);
		}
		this.useColour('--ink');
		this.context.lineWidth = 2 * devicePixelRatio;
		if (outlined)
			this.context.strokeRect(...this.box(outlined));
		return pages;
	}

	/**
	 * How far below the top of the screen the cell's middle is.
	 * @param {Cell} cell
	 */
	levelOf(cell) {
		const [, y, , height] = this.box(cell), box = this.canvas.getBoundingClientRect();

		return box.top + (y + height / 2) * box.height / this.canvas.height;
	}

	/** @param {Cell | undefined} cell */
	bringIntoFrame(cell) {
		if (!cell)
			return;
		const level = this.levelOf(cell), { top, bottom } = this.frame.getBoundingClientRect();

		this.frame.scrollTop += level - clamp(level, top + VIEW_MARGIN, bottom - VIEW_MARGIN);
	}

	/** @param {Cell} cell */
	bringIntoView(cell) {
		this.bringIntoFrame(cell);
		const level = this.levelOf(cell);

		scrollBy(0, level - clamp(level, VIEW_MARGIN, innerHeight - VIEW_MARGIN));
	}

	/**
	 * @param {number} x
	 * @param {number} y
	 */
	cellAt(x, y) {
		const scale = this.canvas.width / this.canvas.clientWidth;
		const slot = Math.floor(y * scale / this.pitch.y) * this.columns +
			Math.min(Math.floor(x * scale / this.pitch.x), this.columns - 1);
		const index = this.cells.findIndex(cell => cell.slot >= slot);

		return index < 0 ? this.cells.length - 1 : index;
	}
}

/** @param {PageMap} map */
function showScale(map) {
	fill('map-scale', `A cell is a 4 KiB page, and a row is ${sized(map.columns * PAGE_BYTES)}`);
	byId('zoom', HTMLElement).hidden = map.mostColumns === WINDOW_PAGES;
	byId('zoom-in', HTMLElement).setAttribute('aria-disabled', String(!map.canZoom(1)));
	byId('zoom-out', HTMLElement).setAttribute('aria-disabled', String(!map.canZoom(-1)));
}

/**
 * @param {PageMap[]} maps
 * @param {PageReadout} readout
 * @param {number} step
 */
function zoomMaps(maps, readout, step) {
	if (!maps[0].canZoom(step))
		return;
	for (const map of maps)
		map.zoomBy(step);
	readout.mark();
	maps[readout.side].bringIntoFrame(readout.cell);
	showScale(maps[0]);
}

/**
 * @param {Relinking} relinking
 * @param {FunctionTable} table
 */
function showMaps(relinking, table) {
	const maps = [0, 1].map(side => new PageMap(relinking, side));
	const readout = new PageReadout(relinking, maps, table);

	maps.forEach((map, side) => {
		const footprint = relinking.footprints[side];
		const redraw = () => {
			map.draw();
			showScale(map);
			if (readout.cell)
				readout.mark();
		};

		fill(`footprint-${side}`, make('b', counted(footprint.pages, 'page')),
			` in ${counted(footprint.windows, 'window')}`);
		drawToFit(map.canvas, redraw);
		matchMedia('screen and (prefers-color-scheme: dark)').onchange = redraw;
		offerChoices(map.canvas, {
			count: () => map.cells.length,
			stride: () => map.columns,
			at: (x, y) => map.cellAt(x, y),
			choose: (index, means) => readout.choose(side, map.cells[index], means),
		});
	});
	byId('zoom-in', HTMLElement).onclick = () => zoomMaps(maps, readout, 1);
	byId('zoom-out', HTMLElement).onclick = () => zoomMaps(maps, readout, -1);
}
