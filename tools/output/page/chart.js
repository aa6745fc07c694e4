// SPDX-License-Identifier: MIT
// The working set of one run: as it grows with each new function, and in each interval.
'use strict';

/**
 * @typedef {object} Point
 * @property {number} x
 * @property {Need} need
 * @property {string} label
 *
 * @typedef {object} Plot
 * @property {Point[]} points
 * @property {number} width In the units of x.
 * @property {(x: number) => string} tick
 * @property {string} axis
 * @property {string} summary
 * @property {(chart: Chart) => void} paint
 */

const KEPT_SETS = 128; // as in profile.h
const MARGIN = { left: 52, right: 8, top: 10, bottom: 42 };

/**
 * Round numbers from 0, the last of which is `most` or more.
 * @param {number} most
 * @param {number} count How many steps are wanted, roughly.
 */
function ticksUpTo(most, count) {
	const rough = Math.max(most / count, 1), power = 10 ** Math.floor(Math.log10(rough));
	const step = power * ([1, 2, 5].find(factor => factor * power >= rough) || 10);

	return Array.from({ length: Math.max(Math.ceil(most / step), 1) + 1 }, (_, i) => i * step);
}

/** @param {number} milliseconds */
function timed(milliseconds) {
	return milliseconds < 1000 ? `${milliseconds} ms` :
		`${(milliseconds / 1000).toLocaleString('en')} s`;
}

/** @param {Need} need */
function describeNeed(need) {
	return need.length === 1 ? counted(need[0], 'function') :
		`${counted(need[0], 'page')} before, ${grouped(need[1])} after`;
}

/**
 * @param {Need} need
 * @param {number} series
 */
function seriesClass(need, series) {
	return series < need.length - 1 ? 'before' : 'after';
}

class Chart {
	/**
	 * @param {string} id
	 * @param {Plot} plot
	 */
	constructor(id, plot) {
		this.id = id;
		this.svg = byId(id, SVGSVGElement);
		this.plot = plot;
		this.top = 1;
		this.cursor = this.add('line', {});
		drawToFit(this.svg, () => this.show(this.plot));
		offerChoices(this.svg, {
			count: () => this.plot.points.length,
			stride: () => 0,
			at: x => this.nearest(x),
			choose: index => this.choose(this.plot.points[index]),
		});
	}

	/**
	 * @param {string} tag
	 * @param {Record<string, string | number>} attributes
	 */
	add(tag, attributes, text = '') {
		const element = document.createElementNS(this.svg.namespaceURI, tag);

		for (const [name, value] of Object.entries(attributes))
			element.setAttribute(name, String(value));
		element.append(text);
		return this.svg.appendChild(element);
	}

	/** @param {number} value */
	x(value) {
		const room = Math.max(this.svg.clientWidth - MARGIN.left - MARGIN.right, 0);

		return MARGIN.left + room * value / this.plot.width;
	}

	/** @param {number} value */
	y(value) {
		const room = Math.max(this.svg.clientHeight - MARGIN.top - MARGIN.bottom, 0);

		return MARGIN.top + room * (1 - value / this.top);
	}

	/** @param {number} x */
	nearest(x) {
		const distances = this.plot.points.map(point => Math.abs(this.x(point.x) - x));

		return distances.indexOf(Math.min(...distances));
	}

	drawAxes() {
		const { points, width, tick, axis } = this.plot;
		const levels = ticksUpTo(Math.max(1, ...points.flatMap(point => point.need)), 5);

		this.top = levels[levels.length - 1];
		for (const level of levels) {
			const y = this.y(level);

			this.add('line', { class: 'grid', x1: this.x(0), x2: this.x(width), y1: y, y2: y });
			this.add('text', { x: this.x(0) - 8, y: y + 4, 'text-anchor': 'end' }, grouped(level));
		}
		for (const x of ticksUpTo(width, this.svg.clientWidth / 80).filter(at => at <= width)) {
			const anchor = this.x(width) - this.x(x) < 16 ? 'end' : 'middle';

			this.add('text', { x: this.x(x), y: this.y(0) + 18, 'text-anchor': anchor }, tick(x));
		}
		this.add('text', { x: this.x(width / 2), y: this.y(0) + 37, 'text-anchor': 'middle' },
			axis);
	}

	/** @param {Plot} plot */
	show(plot) {
		this.plot = plot;
		this.svg.replaceChildren();
		this.drawAxes();
		plot.paint(this);
		this.cursor = this.add('line', { y1: this.y(0), y2: this.y(this.top) });
		this.choose(undefined);
	}

	/** @param {Point | undefined} point */
	choose(point) {
		this.cursor.setAttribute('class', point ? 'cursor' : '');
		if (!point) {
			fill(`${this.id}-readout`, this.plot.summary);
			return;
		}
		this.cursor.setAttribute('transform', `translate(${this.x(point.x)})`);
		fill(`${this.id}-readout`, `${point.label}: `, make('b', describeNeed(point.need)));
	}
}

/**
 * @param {Run} run
 * @returns {Plot}
 */
function growthPlot(run) {
	const points = run.growth.map(([x, need]) =>
		({ x, need, label: `With ${counted(x, 'function')} called` }));
	/** @param {Chart} chart */
	const paint = chart => ['before', 'after'].forEach((name, series) => {
		const line = [{ x: 0, need: [0, 0] }, ...points]
			.map(({ x, need }) => `${chart.x(x)},${chart.y(need[series])}`).join(' ');
		const corner = `${chart.x(run.functions)},${chart.y(0)}`;

		chart.add('polygon', { class: name, points: `${line} ${corner}` });
		chart.add('polyline', { class: name, points: line });
	});

	return {
		points,
		paint,
		width: run.functions,
		tick: grouped,
		axis: 'Functions, in order of first call',
		summary: `By the end: ${describeNeed(points[points.length - 1].need)}`,
	};
}

/**
 * @param {Chart} chart
 * @param {number} from
 * @param {number} to
 * @param {Need} need
 */
function paintBar(chart, from, to, need, style = '') {
	const room = chart.x(to) - chart.x(from), gap = room > 6 && !style ? 1 : 0;
	const sideBySide = room > 24 && !style;
	const width = sideBySide ? Math.min(room * 0.8 / need.length, 64) : Math.max(room - gap, 1.5);
	const left = chart.x(from) + (sideBySide ? (room - width * need.length) / 2 : 0);
	// Where bars overlap, the shorter must be in front.
	const order = [...need.keys()].sort((a, b) => need[b] - need[a]);

	for (const series of order) {
		chart.add('rect', {
			class: `${seriesClass(need, series)} ${style}`,
			x: left + (sideBySide ? series * width : 0),
			y: chart.y(need[series]),
			width,
			height: chart.y(0) - chart.y(need[series]),
		});
	}
}

/** @param {Run} run */
function isSampled(run) {
	return run.sets.length >= KEPT_SETS && run.intervals > run.sets.length;
}

/**
 * A profile has only the first interval of each set of functions, and how many there were.
 * Repeats are drawn right after it, as far as there is room. A sample lasts until the next.
 * @param {Run} run
 * @returns {Plot}
 */
function intervalPlot(run) {
	const bars = [...run.sets].sort((a, b) => a[0] - b[0]).map(([first, count, need], i, sets) => {
		const next = i + 1 < sets.length ? sets[i + 1][0] : Math.max(first + count, run.intervals);
		const end = isSampled(run) ? next : Math.min(first + count, next);

		return { first, count, need, end };
	});
	const points = bars.map(({ first, count, need }) => ({
		x: first + 0.5,
		need,
		label: `At ${timed(first * run.interval)}` +
			(count > 1 ? `, and in ${grouped(count - 1)} more like it` : ''),
	}));
	const [peak] = [...points].sort((a, b) => b.need[0] - a.need[0]);

	return {
		points,
		width: Math.max(1, run.intervals, ...bars.map(bar => bar.end)),
		tick: x => timed(x * run.interval),
		axis: 'Time since the run started',
		summary: peak ? `At the peak: ${describeNeed(peak.need)}` : 'This run has no intervals.',
		paint: chart => bars.forEach(({ first, need, end }) => {
			if (isSampled(run)) {
				paintBar(chart, first, end, need, 'sample');
				return;
			}
			if (end > first + 1)
				paintBar(chart, first + 1, end, need, 'repeat');
			paintBar(chart, first, first + 1, need);
		}),
	};
}

/** @param {Run} run */
function explainIntervals(run) {
	if (run.intervals < 3) {
		return [`This run had calls in only ${counted(run.intervals, 'interval')}.`,
			...run.interval > 1 ? [' To see its phases, record it with a shorter ',
				make('code', '--interval'), '.'] : []];
	}
	if (isSampled(run)) {
		return [`The profile keeps a sample of ${run.sets.length} of this run's ` +
			`${counted(run.intervals, 'interval')} with calls. Each is drawn until the next.`];
	}
	return run.sets.length >= run.intervals ? [] : [
		'A pale bar stands for intervals with the same functions as the bar before it. ' +
		'The profile has their number, but not their times.'];
}

/** @param {Recording} recording */
function showCharts({ runs, runCount, relinking }) {
	const menu = byId('run', HTMLSelectElement);

	byId('time', HTMLElement).hidden = !runs.length;
	if (!runs.length)
		return;
	const growth = relinking && new Chart('growth', growthPlot(runs[0]));
	const intervals = new Chart('intervals', intervalPlot(runs[0]));
	const showRun = () => {
		const run = runs[menu.selectedIndex];

		if (growth)
			growth.show(growthPlot(run));
		intervals.show(intervalPlot(run));
		fill('intervals-title',
			`${relinking ? 'Pages' : 'Functions'} in each interval of ${timed(run.interval)}`);
		fill('intervals-note', ...explainIntervals(run));
	};
	const group = make('optgroup', ...runs.map(run => make('option',
		`${new Date(run.start).toISOString().slice(0, 19).replace('T', ' ')} UTC, ` +
		counted(run.functions, 'function'))));

	group.label = `The longest ${runs.length} of ${counted(runCount, 'run')}`;
	menu.append(group);
	menu.hidden = runCount < 2;
	menu.onchange = showRun;
	showRun();
}
