// SPDX-License-Identifier: MIT
// The working set of one run: as it grows with each new function, and in each interval.
'use strict';

/**
 * @typedef {object} Point
 * @property {number} x
 * @property {number} reach How far it extends on either side.
 * @property {Need} need
 * @property {string} label
 * @property {string} finding
 *
 * @typedef {object} Stretch Intervals in a row.
 * @property {'known' | 'unknown' | 'idle'} kind
 * @property {number} from
 * @property {number} to
 * @property {Need} need Empty unless it is known.
 * @property {number} repeats How many other intervals had the same functions.
 *
 * @typedef {object} Plot
 * @property {Point[]} points
 * @property {number} width In the units of x.
 * @property {(x: number) => string} tick
 * @property {string} axis
 * @property {string} summary
 * @property {(chart: Chart) => void} paint
 */

const UNSAMPLED_INTERVALS = 256; // see hotorder-formats(5)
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

/**
 * @param {number} milliseconds
 * @param {number} longest Of the times that it is shown with, which all take one unit.
 */
function timed(milliseconds, longest = milliseconds) {
	return longest < 1000 ? `${milliseconds} ms` :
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
			leave: () => this.choose(undefined),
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
		const distances = this.plot.points.map(point =>
			Math.max(this.x(point.x - point.reach) - x, x - this.x(point.x + point.reach)));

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
		fill(`${this.id}-readout`, `${point.label}: `, make('b', point.finding));
	}
}

/**
 * @param {Run} run
 * @returns {Plot}
 */
function growthPlot(run) {
	const points = run.growth.map(([x, need]) => ({
		x,
		reach: 0,
		need,
		label: `With ${counted(x, 'function')} called`,
		finding: describeNeed(need),
	}));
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
 * @param {Stretch} stretch
 */
function paintBar(chart, { from, to, need }) {
	const room = chart.x(to) - chart.x(from), gap = room > 6 ? 1 : 0, sideBySide = room > 24;
	const width = sideBySide ? Math.min(room * 0.8 / need.length, 64) : Math.max(room - gap, 1.5);
	const left = chart.x(from) + (sideBySide ? (room - width * need.length) / 2 : 0);
	// Where bars overlap, the shorter must be in front.
	const order = [...need.keys()].sort((a, b) => need[b] - need[a]);

	for (const series of order) {
		chart.add('rect', {
			class: seriesClass(need, series),
			x: left + (sideBySide ? series * width : 0),
			y: chart.y(need[series]),
			width,
			height: chart.y(0) - chart.y(need[series]),
		});
	}
}

/**
 * @param {Chart} chart
 * @param {Stretch} stretch
 */
function paintUnknown(chart, { from, to }) {
	chart.add('rect', {
		class: 'unknown',
		x: chart.x(from),
		y: chart.y(chart.top),
		width: chart.x(to) - chart.x(from),
		height: chart.y(0) - chart.y(chart.top),
	});
}

/** @param {Run} run */
function isSampled({ intervals, sets }) {
	return intervals > UNSAMPLED_INTERVALS ||
		intervals > sets.reduce((sum, [, count]) => sum + count, 0);
}

/**
 * A profile has the first interval of each set of functions, and only the number of its repeats.
 * So once a set that recurs has been seen, a gap may hold calls or none.
 * @param {Run} run
 */
function stretchesOf(run) {
	/** @type {Stretch[]} */
	const stretches = [], sampled = isSampled(run);
	let now = 0, leastEnd = run.intervals, toCome = run.intervals, mayHaveCalls = sampled;
	/** @param {number} to */
	const addGap = to => to > now && stretches.push(
		{ kind: mayHaveCalls ? 'unknown' : 'idle', from: now, to, need: [], repeats: 0 });

	for (const [first, count, need] of [...run.sets].sort((a, b) => a[0] - b[0])) {
		addGap(first);
		now = first + 1;
		stretches.push({ kind: 'known', from: first, to: now, need, repeats: count - 1 });
		// A sample's counts are estimates, so they prove nothing of the run's length.
		if (!sampled)
			leastEnd = Math.max(leastEnd, first + toCome);
		toCome -= count;
		mayHaveCalls = mayHaveCalls || count > 1;
	}
	addGap(leastEnd);
	return stretches;
}

/**
 * @param {Stretch} stretch
 * @param {(x: number) => string} timeAt
 * @returns {Point}
 */
function pointOf({ kind, from, to, need, repeats }, timeAt) {
	const place = { x: (from + to) / 2, reach: (to - from) / 2, need };

	if (kind !== 'known') {
		return { ...place, label: `From ${timeAt(from)} to ${timeAt(to)}`,
			finding: kind === 'idle' ? 'no calls' : 'not known' };
	}
	return { ...place, finding: describeNeed(need),
		label: `At ${timeAt(from)}${repeats ? `, and in ${grouped(repeats)} more like it` : ''}` };
}

/**
 * @param {Run} run
 * @returns {Plot}
 */
function intervalPlot(run) {
	const stretches = stretchesOf(run), width = Math.max(1, ...stretches.map(({ to }) => to));
	const known = stretches.filter(({ kind }) => kind === 'known');
	const [peak] = [...known].sort((a, b) => b.need[0] - a.need[0]);
	/** @param {number} x */
	const tick = x => timed(x * run.interval, width * run.interval);

	return {
		points: stretches.map(stretch => pointOf(stretch, tick)),
		width,
		tick,
		axis: 'Time since the run started',
		summary: peak ? `At the peak: ${describeNeed(peak.need)}` : 'This run has no intervals.',
		paint: chart => {
			for (const stretch of stretches.filter(({ kind }) => kind === 'unknown'))
				paintUnknown(chart, stretch);
			for (const stretch of known)
				paintBar(chart, stretch);
		},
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
			`${counted(run.intervals, 'interval')} with calls. The time between them is hatched.`];
	}
	return run.sets.length >= run.intervals ? [] : [
		`Of this run's ${counted(run.intervals, 'interval')} with calls, ` +
		`${grouped(run.intervals - run.sets.length)} had the same functions as an earlier one. ` +
		'The profile lacks their times, so the hatching may hold those or pauses, and the run ' +
		'may have lasted longer.'];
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
		byId('unknown-key', HTMLElement).hidden = !intervals.svg.querySelector('.unknown');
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
