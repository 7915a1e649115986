// What is on the canvas, and how it looks.
"use strict";

const FONT = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif";
const [NAME_SIZE, LABEL_SIZE, LINE_CHARS] = [16, 13, 20];
const [LIT, SELECTED] = ["#d9480f", "#1d5fd1"];
// The usual types keep their colours from one picture to the next.
const HUES = new Map([
  ["service", 212], ["datastore", 140], ["topic", 180], ["external", 28], ["host", 78], ["team", 268],
  ["person", 320], ["organisation", 240], ["place", 105], ["runbook", 52], ["alert", 355], ["incident", 12],
]);
const SPARE_HUES = [160, 295, 40, 195, 338, 120, 228, 65];

const nodes = new vis.DataSet();
const edges = new vis.DataSet();
const network = new vis.Network(document.getElementById("picture"), { nodes, edges }, {
  physics: false,
  layout: { improvedLayout: false, randomSeed: 1 },
  interaction: { hover: true, selectConnectedEdges: false, hoverConnectedEdges: false, keyboard: { bindToWindow: false, autoFocus: false } },
  nodes: { shape: "box", margin: { top: 7, right: 10, bottom: 7, left: 10 }, labelHighlightBold: false },
  edges: { arrows: { to: { enabled: true, scaleFactor: 0.65 } }, labelHighlightBold: false },
});
const ruler = document.createElement("canvas").getContext("2d");
let hiddenCounts = new Map();

function coloursOf(type) {
  const hue = HUES.get(type) ?? SPARE_HUES[otherTypes.indexOf(type) % SPARE_HUES.length];
  const saturation = type === "thing" ? 0 : 70;
  return { background: `hsl(${hue},${saturation}%,87%)`, border: `hsl(${hue},${saturation * 0.8}%,45%)` };
}

function widthOf(label, size) {
  ruler.font = `${size}px ${FONT}`;
  return Math.max(...label.split("\n").map((line) => ruler.measureText(line).width));
}

// At most two lines, broken after a space or a separator where there is one. The panel has the whole name.
function labelOf(name) {
  const line = new RegExp(`.{1,${LINE_CHARS}}$|.{5,${LINE_CHARS}}[ /_.-]|.{${LINE_CHARS}}`, "gu");
  const lines = name.replace(/\s+/g, " ").match(line) ?? [""];
  return lines.slice(0, 2).map((each) => each.trim()).join("\n") + (lines.length > 2 ? "…" : "");
}

function nodeOf(id, isFaded) {
  const { background, border } = coloursOf(entities[id].type);
  const isAnswer = answerEntities.has(id);
  const active = { background, border: SELECTED };
  return {
    id,
    label: labelOf(entities[id].name),
    color: { background, border: isAnswer ? LIT : isFaded ? background : border, highlight: active, hover: active },
    borderWidth: isAnswer || scene.centre.includes(id) ? 3 : 1.3,
    borderWidthSelected: 3,
    font: { face: FONT, size: NAME_SIZE, color: isFaded ? "#667080" : "#141b26" },
  };
}

// Facts between the same two entities bow apart.
function edgeOf(id, place, siblings, isFaded) {
  const fact = facts[id];
  const isLit = litFacts.has(id);
  const bow = (place - (siblings - 1) / 2) * Math.min(0.36, 1.4 / siblings) * (fact.subject < fact.object ? 1 : -1);
  return {
    id,
    from: fact.subject,
    to: fact.object,
    label: labelOf(wordsOf(fact.predicate)),
    width: isLit ? 2.6 : 1.2,
    dashes: fact.contested || fact.untrusted,
    color: { color: isLit ? LIT : isFaded ? "#c5ccd6" : "#98a3b3", highlight: SELECTED, hover: SELECTED },
    font: { face: FONT, size: LABEL_SIZE, color: isLit ? "#a8370a" : isFaded ? "#768090" : "#4d5868", strokeWidth: 6 },
    smooth: bow ? { enabled: true, type: bow > 0 ? "curvedCW" : "curvedCCW", roundness: Math.abs(bow) } : false,
    chosen: { label: (style) => (style.color = SELECTED) },
  };
}

// Adds entities, and every fact between those shown. What is there already stays where it is.
function draw(ids) {
  const places = network.getPositions();
  const shown = new Set([...nodes.getIds(), ...ids]);
  const between = [...new Set([...shown].flatMap((id) => factsOf[id]))].filter((id) => endsOf(id).every((end) => shown.has(end)));
  const hasPaths = between.some((id) => litFacts.has(id));

  const pairs = new Map();
  for (const id of between) {
    const key = String(endsOf(id).sort());
    pairs.set(key, [...(pairs.get(key) ?? []), id]);
  }
  const boxes = new Map([...shown].map((id) => {
    const label = labelOf(entities[id].name);
    return [id, { width: widthOf(label, NAME_SIZE) + 20, height: 14 + NAME_SIZE * label.split("\n").length, ...places[id] }];
  }));
  settle([...boxes.values()], [...pairs.values()].map(([id, ...others]) => ({
    from: boxes.get(facts[id].subject),
    to: boxes.get(facts[id].object),
    width: widthOf(labelOf(facts[id].predicate), LABEL_SIZE),
    weight: [id, ...others].some((each) => litFacts.has(each)) ? 3 : 1,
  })));

  nodes.update([...boxes].map(([id, { x, y }]) => ({ ...nodeOf(id, hasPaths && !litEntities.has(id)), x, y })));
  const drawn = [...pairs.values()].flatMap((pair) => pair.map((id, place) => edgeOf(id, place, pair.length, hasPaths)));
  edges.update(drawn.sort((a, b) => a.width - b.width)); // paths go on top
  hiddenCounts = new Map([...shown].map((id) => [id, hiddenBeside(id).length]));
}

function clear() {
  hiddenCounts = new Map();
  edges.clear();
  nodes.clear();
}

function hiddenBeside(id) {
  return neighboursOf(id).filter((far) => !nodes.get(far));
}

function fit() {
  const boxes = nodes.getIds().map((id) => network.getBoundingBox(id));
  const { clientWidth, clientHeight } = document.getElementById("picture");
  if (!boxes.length || !clientWidth || !clientHeight) return;
  const [left, top] = ["left", "top"].map((side) => Math.min(...boxes.map((box) => box[side])));
  const [right, bottom] = ["right", "bottom"].map((side) => Math.max(...boxes.map((box) => box[side])));
  const scale = Math.min(1.15, clientWidth / (right - left + 60), clientHeight / (bottom - top + 40));
  network.moveTo({ position: { x: (left + right) / 2, y: (top + bottom) / 2 }, scale });
}

// A badge counts each entity's hidden neighbours.
network.on("afterDrawing", (canvas) => {
  Object.assign(canvas, { font: `11px ${FONT}`, textAlign: "center", textBaseline: "middle", lineWidth: 1 });
  for (const [id, count] of hiddenCounts) {
    const box = count && nodes.get(id) && network.getBoundingBox(id);
    if (!box) continue;
    const [text, x, y] = [`+${count}`, box.right - 8, box.top + 3];
    const width = canvas.measureText(text).width + 9;
    canvas.beginPath();
    canvas.roundRect(x - width / 2, y - 8, width, 16, 8);
    Object.assign(canvas, { fillStyle: "#fff", strokeStyle: "#aab3c0" });
    canvas.fill();
    canvas.stroke();
    canvas.fillStyle = "#4d5868";
    canvas.fillText(text, x, y + 0.5);
  }
});
