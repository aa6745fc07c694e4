// SPDX-License-Identifier: MIT
// The recording's types, as html-data.c writes them, and what all parts of the page use.
// Text from the recording reaches the document as text nodes alone, never as markup.
'use strict';

/**
 * @typedef {number | null} Count
 * @typedef {[name: string, symbol: string, module: string, file: string, line: number,
 *     calls: Count, hits: Count, first: Count, size: Count, fate: string,
 *     brief: string]} FunctionRow
 *
 * @typedef {number[]} Need Pages before and after or, without a binary, a number of functions.
 * @typedef {object} Run
 * @property {number} start
 * @property {number} interval In milliseconds.
 * @property {number} intervals How many had any call.
 * @property {number} functions
 * @property {[first: number, count: number, need: Need][]} sets
 * @property {[functions: number, need: Need][]} growth
 *
 * @typedef {object} Sizes Of the binary's parts, in bytes.
 * @property {number} code
 * @property {number} readOnly
 * @property {number} relocations
 * @property {number} writable
 * @property {number} packingSaves
 * @property {string} packingOption Empty unless that is worth it.
 *
 * @typedef {object} Relinking
 * @property {string} binary
 * @property {string} strategy
 * @property {number} runCount
 * @property {string[]} commands
 * @property {string[]} notes
 * @property {string[]} warnings
 * @property {{pages: number, windows: number}[]} footprints Before and after.
 * @property {?{pages: number, windows: number}} unseen The forecast for new work.
 * @property {Sizes} sizes
 * @property {[number: number, chanceBefore: number, chanceAfter: number][]} pages
 * @property {[name: string, size: number, addressBefore: number, addressAfter: number,
 *     row: Count][]} code The row is an index into the recording's functions.
 *
 * @typedef {object} Recording
 * @property {string} creator
 * @property {string} title
 * @property {number} runCount
 * @property {string} mapCommand How to export it again, with a binary.
 * @property {[cause: string, calls: Count][]} losses
 * @property {Run[]} runs The longest few.
 * @property {FunctionRow[]} functions
 * @property {Relinking | null} relinking
 */

const PAGE_BYTES = 4096;
const WINDOW_PAGES = 16;

const numberFormat = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const figureFormat = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

/** @param {number} number */
function grouped(number) {
	return numberFormat.format(number);
}

/**
 * @param {number} number
 * @param {string} noun
 */
function counted(number, noun) {
	return `${grouped(number)} ${noun}${Math.round(number) === 1 ? '' : 's'}`;
}

/** @param {number} share Of something that is there, however little. */
function percentage(share) {
	return share < 0.01 ? '<1%' : `${grouped(100 * share)}%`;
}

/** @param {number} bytes */
function sized(bytes) {
	if (bytes < 1024)
		return counted(bytes, 'byte');
	return bytes < 2 ** 20 ? `${grouped(bytes / 1024)}\u00a0KiB` :
		`${figureFormat.format(bytes / 2 ** 20)}\u00a0MiB`;
}

/**
 * @param {string} text
 * @param {number} most
 */
function shortened(text, most) {
	return text.length > most ? `${text.slice(0, most - 1)}\u2026` : text;
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
function clamp(value, least, most) {
	return Math.max(least, Math.min(value, most));
}

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function byId(id, type) {
	const element = document.getElementById(id);

	if (!(element instanceof type))
		throw new Error(`the page lacks #${id}`);
	return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {...(Node | string)} children
 */
function make(tag, ...children) {
	const element = document.createElement(tag);

	element.append(...children);
	return element;
}

/**
 * @param {string} id
 * @param {...(Node | string)} children
 */
function fill(id, ...children) {
	byId(id, Element).replaceChildren(...children);
}

/**
 * Draws now, and again whenever the element's width changes.
 * @param {Element} element
 * @param {() => void} draw
 */
function drawToFit(element, draw) {
	let width = element.clientWidth;

	draw();
	new ResizeObserver(() => requestAnimationFrame(() => {
		if (element.clientWidth !== width)
			draw();
		width = element.clientWidth;
	})).observe(element);
}

/**
 * @typedef {object} Choices
 * @property {() => number} count
 * @property {() => number} stride How many items up and down move by; 0 if they scroll the page.
 * @property {(x: number, y: number) => number} at
 * @property {(index: number, means: Means) => void} choose
 * @property {() => void} [leave] When neither the pointer nor the focus is on the picture.
 *
 * @typedef {'hover' | 'click' | 'key'} Means
 */

/**
 * Lets the pointer and the keyboard choose among the numbered items of a picture.
 * @param {HTMLElement | SVGElement} picture
 * @param {Choices} choices
 */
function offerChoices(picture, { count, stride, at, choose, leave = () => {} }) {
	const target = /** @type {GlobalEventHandlers} */ (picture);
	let current = 0;
	/**
	 * @param {MouseEvent} event
	 * @param {Means} means
	 */
	const point = (event, means) => {
		const box = picture.getBoundingClientRect();
		const index = clamp(at(event.clientX - box.left, event.clientY - box.top), 0, count() - 1);

		if (means === 'click')
			current = index;
		choose(index, means);
	};
	/** @param {number} step */
	const move = step => choose(current = clamp(current + step, 0, count() - 1), 'key');

	// A finger that moves is scrolling.
	target.onpointermove = event => event.pointerType === 'touch' || point(event, 'hover');
	target.onclick = event => point(event, 'click');
	target.onpointerleave = () => document.activeElement === picture || leave();
	target.onfocus = () => !picture.matches(':focus-visible') || move(0);
	target.onblur = leave;
	target.onkeydown = event => {
		const step = new Map([
			['ArrowLeft', -1], ['ArrowRight', 1], ['Home', -Infinity], ['End', Infinity],
			['ArrowUp', -stride()], ['ArrowDown', stride()],
		]).get(event.key);

		if (!step || event.altKey || event.ctrlKey || event.metaKey)
			return;
		event.preventDefault();
		move(step);
	};
}
