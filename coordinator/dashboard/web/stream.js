// The task stream: a lane for each worker, and in it a bar for each task, over time.
import { element, styled } from "./dom.js";
import { duration } from "./format.js";

const MOST_SPANS = 20000;
const LABEL_WIDTH = 130;
const AXIS_HEIGHT = 22;
const KINDS = {
  compute: ["compute", "rounds", "run"],
  prepare: ["prepare", "select", "shard", "finish"],
  transfer: ["send", "receive", "broadcast", "reduce", "snapshot", "collect", "measure"],
  store: ["load", "save", "deliver"],
};

const kindOf = (operation) => Object.keys(KINDS).find((kind) => KINDS[kind].includes(operation));

export function legend() {
  return Object.entries(KINDS).map(([kind, operations]) =>
    styled(element("span", { title: operations.join(", ") }, kind), "--tone", `var(--${kind})`));
}

// Gives each span the first row of its lane that is free. Spans are timed as their reports come in,
// so those of one thread may seem to overlap a little.
function pack(spans, rows) {
  const ends = Array(rows).fill(-Infinity);
  return spans.sort((a, b) => a.start - b.start).map((span) => {
    const free = ends.findIndex((end) => end <= (span.start + span.end) / 2);
    const row = free >= 0 ? free : ends.indexOf(Math.min(...ends));
    ends[row] = span.end;
    return { ...span, row };
  });
}

function tickStep(seconds) {
  const decade = 10 ** Math.floor(Math.log10(seconds / 8));
  const steps = seconds < 80 ? [1, 2, 5, 10].map((n) => n * decade) : [15, 30, 60, 120, 300, 600, 1800, 3600];
  return steps.find((step) => step >= seconds / 8) || 3600 * Math.ceil(seconds / 8 / 3600);
}

export class Stream {
  constructor(canvas) {
    this.canvas = canvas;
    this.spans = [];
    this.bars = [];
    canvas.onmousemove = ({ offsetX: x, offsetY: y }) => {
      const bar = this.bars.find((b) => x >= b.x && x <= b.x + b.width && y >= b.y && y <= b.y + b.height);
      canvas.title = bar ? `${bar.operation}, ${duration(bar.end - bar.start)}, job ${bar.job}` : "";
    };
  }

  add(spans) {
    const more = spans.map(([lane, end, time, operation, job]) => ({ lane, start: end - time, end, operation, job }));
    this.spans = this.spans.concat(more).slice(-MOST_SPANS);
  }

  // The last `seconds`; or if 0, the time of the running jobs, or else of the one that `job` names.
  range(feed, seconds, job) {
    const running = feed.jobs.filter(({ state }) => state === "running").map(({ id }) => id);
    const own = this.spans.filter((span) => (running.length > 0 ? running.includes(span.job) : span.job === job));
    if (seconds > 0 || own.length === 0) return [feed.now - (seconds || 60), feed.now];
    const first = Math.min(...own.map((span) => span.start));
    return [first, Math.max(first + 0.001, running.length > 0 ? feed.now : own[own.length - 1].end)];
  }

  draw(lanes, [from, to]) {
    const { canvas } = this;
    const laneHeight = Math.max(16, Math.min(52, Math.floor(320 / Math.max(lanes.length, 1))));
    const [width, bottom] = [canvas.clientWidth, Math.max(lanes.length, 1) * laneHeight];
    canvas.style.height = `${bottom + AXIS_HEIGHT}px`;
    canvas.width = width * devicePixelRatio;
    canvas.height = (bottom + AXIS_HEIGHT) * devicePixelRatio;
    const style = getComputedStyle(canvas);
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `12px ${style.fontFamily}`;
    pen.textBaseline = "middle";
    const frame = {
      pen,
      width,
      dip: (name) => Object.assign(pen, { fillStyle: style.getPropertyValue(`--${name}`) }),
      x: (time) => LABEL_WIDTH + (width - LABEL_WIDTH) * Math.max(0, (time - from) / (to - from)),
    };

    const step = tickStep(to - from);
    for (let tick = 0; tick * step < 0.96 * (to - from); ++tick) {
      const x = Math.round(frame.x(from + tick * step));
      frame.dip("line").fillRect(x, 0, 1, bottom + 4);
      frame.dip("faint").fillText(tick === 0 ? "0" : duration(tick * step), x - 2, bottom + 14);
    }
    const byLane = new Map(lanes.map(({ lane }) => [lane, []]));
    for (const span of this.spans) {
      if (span.end >= from && span.start <= to && byLane.has(span.lane)) byLane.get(span.lane).push(span);
    }
    this.bars = lanes.flatMap((lane, i) => drawLane(frame, lane, byLane.get(lane.lane), i * laneHeight, laneHeight));
  }
}

// A row for each thread that computes, and a thin one below for the thread that transfers.
function drawLane({ pen, width, dip, x }, lane, spans, top, height) {
  const letters = [...lane.name];
  dip(lane.departure ? "faint" : "ink")
    .fillText(letters.length > 17 ? `…${letters.slice(-16).join("")}` : lane.name, 0, top + height / 2, LABEL_WIDTH - 8);
  dip("line").fillRect(LABEL_WIDTH, top + height - 1, width, 1);

  const room = height - 7;
  const rowHeight = 0.78 * room / lane.threads;
  const isTransfer = (span) => kindOf(span.operation) === "transfer";
  const bars = [
    ...pack(spans.filter((span) => !isTransfer(span)), lane.threads)
      .map((span) => ({ ...span, y: top + 3 + span.row * rowHeight, height: Math.max(rowHeight - 1, rowHeight / 2) })),
    ...spans.filter(isTransfer).map((span) => ({ ...span, y: top + 3 + 0.78 * room, height: 0.22 * room })),
  ].map((bar) => ({ ...bar, x: x(bar.start), width: Math.max(1.5, x(bar.end) - x(bar.start) - 1) }));
  for (const bar of bars) dip(kindOf(bar.operation)).fillRect(bar.x, bar.y, bar.width, bar.height);

  if (lane.departure) {
    const at = x(lane.departure.time);
    dip(lane.departure.lost ? "bad" : "faint").fillRect(at, top + 2, 2, height - 5);
    pen.fillText(lane.departure.lost ? "lost" : "left", at + 8, top + height / 2);
    pen.globalAlpha = 0.07;
    pen.fillRect(at, top + 2, width, height - 5);
    pen.globalAlpha = 1;
  }
  return bars;
}
