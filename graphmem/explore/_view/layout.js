// Settles the boxes, once and with no randomness. The library's physics treats a box as a circle and knows nothing
// of the labels on arrows, so it leaves names on top of each other.
"use strict";

const STEP = 160; // the length of an arrow, which has room for its label
const STRETCH = 1.55; // names and screens are both wider than tall
const GOLDEN_ANGLE = 2.399963;

// `boxes` have a width and a height, and those that have an x and a y stay there. `links` are pairs of boxes, each
// with the width of its label and a weight, which is how much a crossing of it matters.
function settle(boxes, links) {
  boxes.forEach((box) => (box.isFree = box.x === undefined));
  const free = boxes.filter((box) => box.isFree);
  if (!free.length) return;
  const hops = hopsBetween(boxes, links);
  const isFresh = free.length === boxes.length;
  const attempts = Array.from({ length: boxes.length <= 20 ? 30 : boxes.length <= 60 ? 8 : 1 }, (_, attempt) => {
    free.forEach((box, index) => {
      const angle = GOLDEN_ANGLE * (index + 1) * (index * attempt + 1);
      const radius = STEP * Math.sqrt(1 + ((index * 7 + attempt * 11) % free.length));
      Object.assign(box, { x: radius * Math.cos(angle), y: radius * Math.sin(angle) });
    });
    relax(boxes, free, hops);
    if (isFresh) layFlat(boxes);
    return { flaws: separate(boxes, links) + crossings(links), places: free.map(({ x, y }) => ({ x, y })) };
  });
  const best = attempts.reduce((a, b) => (b.flaws < a.flaws ? b : a));
  free.forEach((box, index) => Object.assign(box, best.places[index]));
  separate(boxes, []); // in a crowd, names matter more than labels
  if (isFresh) widen(boxes);
}

// Width to spare costs no zoom, and gives labels room.
function widen(boxes) {
  const span = (axis) => STEP + Math.max(...boxes.map((box) => box[axis])) - Math.min(...boxes.map((box) => box[axis]));
  const factor = Math.min(1.4, Math.max(1, (1.45 * span("y")) / span("x")));
  boxes.forEach((box) => (box.x *= factor));
}

function hopsBetween(boxes, links) {
  const beside = new Map(boxes.map((box) => [box, []]));
  for (const { from, to } of links) {
    beside.get(from).push(to);
    beside.get(to).push(from);
  }
  return new Map(
    boxes.map((start) => {
      const reached = new Map([[start, 0]]);
      for (const [box, hops] of reached) {
        for (const far of beside.get(box)) if (!reached.has(far)) reached.set(far, hops + 1);
      }
      return [start, reached];
    }),
  );
}

// Stress majorisation: each box moves to where its distances best match its hops.
function relax(boxes, free, hops) {
  const apart = 1 + Math.sqrt(boxes.length) / 2.4; // for boxes that no path joins
  const distances = free.map((box) => boxes.map((other) => STEP * (hops.get(box).get(other) ?? apart) ** 0.8));
  for (let round = 0; round < 100; round++) {
    free.forEach((box, row) => {
      let [x, y, total] = [0, 0, 0];
      boxes.forEach((other, column) => {
        if (other === box) return;
        const wanted = distances[row][column];
        const weight = 1 / (wanted * wanted);
        const scale = wanted / (Math.sqrt(((box.x - other.x) / STRETCH) ** 2 + (box.y - other.y) ** 2) || 1);
        x += weight * (other.x + (box.x - other.x) * scale);
        y += weight * (other.y + (box.y - other.y) * scale);
        total += weight;
      });
      if (total) Object.assign(box, { x: x / total, y: y / total });
    });
  }
}

// Turns the picture so that its long side is level.
function layFlat(boxes) {
  const mean = (of) => boxes.reduce((sum, box) => sum + of(box), 0) / boxes.length;
  const [midX, midY] = [mean((box) => box.x), mean((box) => box.y)];
  boxes.forEach((box) => Object.assign(box, { x: (box.x - midX) / STRETCH, y: box.y - midY }));
  const angle = Math.atan2(2 * mean(({ x, y }) => x * y), mean(({ x, y }) => x * x - y * y)) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  boxes.forEach((box) => Object.assign(box, { x: (box.x * cos + box.y * sin) * STRETCH * 0.85, y: box.y * cos - box.x * sin }));
}

// Pushes apart whatever overlaps, and returns how much still does. A label sits midway along its arrow, so it moves by
// moving the arrow's ends.
function separate(boxes, links) {
  const shapes = [
    ...boxes.map((box) => ({ from: box, to: box, width: box.width + 30, height: box.height + 24 })),
    ...links.map(({ from, to, width }) => ({ from, to, width: width + 6, height: 18 })),
  ];
  const mobile = shapes.filter(({ from, to }) => from.isFree || to.isFree);
  const rounds = Math.min(60, Math.ceil(4e5 / (mobile.length * shapes.length)));
  let overlaps = Infinity;
  for (let round = 0; overlaps && round < rounds; round++) {
    overlaps = 0;
    for (const link of links) for (const box of boxes) overlaps += stepAside(box, link);
    for (const a of mobile) for (const b of shapes) overlaps += a !== b && pushApart(a, b);
  }
  return overlaps;
}

function pushApart(a, b) {
  const dx = (a.from.x + a.to.x - b.from.x - b.to.x) / 2;
  const dy = (a.from.y + a.to.y - b.from.y - b.to.y) / 2;
  const overX = (a.width + b.width) / 2 - Math.abs(dx);
  const overY = (a.height + b.height) / 2 - Math.abs(dy);
  if (overX <= 0 || overY <= 0) return false;
  const push = Math.min(overX, overY) / 4 + 0.5;
  const [x, y] = overX < overY ? [dx < 0 ? -push : push, 0] : [0, dy < 0 ? -push : push];
  for (const end of [a.from, a.to]) nudge(end, x, y);
  for (const end of [b.from, b.to]) nudge(end, -x, -y);
  return true;
}

// An arrow that passes under a box seems to end there.
function stepAside(box, { from, to }) {
  if (box === from || box === to || from === to) return false;
  const length = Math.sqrt((to.x - from.x) ** 2 + (to.y - from.y) ** 2);
  const alongX = (to.x - from.x) / length;
  const alongY = (to.y - from.y) / length;
  const along = (box.x - from.x) * alongX + (box.y - from.y) * alongY;
  const across = (box.y - from.y) * alongX - (box.x - from.x) * alongY;
  const over = (Math.abs(alongY) * box.width + Math.abs(alongX) * box.height) / 2 + 8 - Math.abs(across);
  if (!(along > 0 && along < length && over > 0)) return false;
  const push = (across < 0 ? -1 : 1) * (over / 2 + 1);
  nudge(box, -alongY * push, alongX * push);
  for (const end of [from, to]) nudge(end, (alongY * push) / 2, (-alongX * push) / 2);
  return true;
}

function nudge(box, x, y) {
  if (!box.isFree) return;
  box.x += x;
  box.y += y;
}

function crossings(links) {
  const side = ({ from, to }, point) => (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
  const splits = (a, b) => side(a, b.from) * side(a, b.to) < 0;
  let sum = 0;
  for (const a of links) for (const b of links) if (splits(a, b) && splits(b, a)) sum += a.weight * b.weight;
  return sum;
}
