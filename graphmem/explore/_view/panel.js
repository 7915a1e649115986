// The words around the picture. Stored text only ever becomes a text node.
"use strict";

const ROWS = 50; // of a list, until more are asked for
const actions = { onFact: () => null, onEntity: () => null }; // the live page has some

function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children.filter(Boolean));
  return element;
}

function fill(id, ...children) {
  document.getElementById(id).replaceChildren(...children.filter(Boolean));
}

function showDetails(...children) {
  const isByKey = document.activeElement?.matches("aside button:focus-visible");
  fill("details", ...children);
  if (isByKey) Object.assign(document.getElementById("details"), { tabIndex: -1 }).focus();
  document.querySelector("aside").scrollTop = 0; // the click may have been far down a list
}

function button(className, onclick, ...children) {
  return Object.assign(make("button", className, ...children), { type: "button", onclick });
}

function list(items, rowOf, size = ROWS) {
  const rest = items.slice(size);
  const more = button("row muted", () => more.replaceWith(list(rest, rowOf)), `and ${rest.length.toLocaleString("en")} more…`);
  return make("div", "", ...items.slice(0, size).map(rowOf), rest.length && more);
}

function swatch(type) {
  const { background, border } = coloursOf(type);
  const element = make("span", "swatch");
  Object.assign(element.style, { background, borderColor: border });
  return element;
}

// A bdi keeps a right-to-left name from reordering the words around it.
function nameOf(id) {
  return make("bdi", "", entities[id].name);
}

function statement(id) {
  const { subject, predicate, object } = facts[id];
  return [nameOf(subject), " ", make("span", "predicate", wordsOf(predicate)), " ", nameOf(object)];
}

function quotation([sentence, place]) {
  return make("div", "", Object.assign(make("blockquote", "", sentence), { dir: "auto" }), make("cite", "", place));
}

function entityRow(id, onclick) {
  return button("row", onclick, swatch(entities[id].type), nameOf(id));
}

function factRow(id) {
  return button("row", () => selectFact(id), ...statement(id));
}

function describeFact(id) {
  const fact = facts[id];
  const dates = [["Holds from", fact.from ?? "an unknown date"], ["Until", fact.to ?? "no end is known"], ["Recorded", fact.recorded]];
  const unquoted = fact.sources - fact.evidence.length;
  showDetails(
    make("h2", "", ...statement(id)),
    fact.contested && make("p", "warning", "Contested: the sources disagree."),
    fact.untrusted && make("p", "warning", "Untrusted: no trusted text states this."),
    ...fact.evidence.map(quotation),
    unquoted && make("p", "muted", `and ${unquoted} more`),
    make("dl", "", ...dates.flatMap(([name, value]) => [make("dt", "", name), make("dd", "", value)])),
    fact.endedBy.length && make("h3", "", "Ended by"),
    ...fact.endedBy.map(quotation),
    actions.onFact(id),
  );
}

function describeEntity(id) {
  const { type, aliases, attributes } = entities[id];
  const hidden = hiddenBeside(id).length;
  const offer = hidden > scene.perHub ? `${scene.perHub} of ${hidden}` : hidden;
  showDetails(
    make("h2", "", nameOf(id)),
    make("p", "muted", swatch(type), type, aliases.length && `, also called ${aliases.join(", ")}`),
    make("p", "", hidden && button("", () => expand(id), `Expand: ${offer} hidden`), button("", () => centreOn(id), "Centre here")),
    attributes.length && make("dl", "", ...attributes.flatMap(([name, value]) => [make("dt", "", wordsOf(name)), make("dd", "", value)])),
    actions.onEntity(id),
    make("h3", "", `Facts (${factsOf[id].length})`),
    list(factsOf[id], factRow),
  );
}

function describeAnswer({ entity, path }) {
  const steps = path.flatMap((id) => [factRow(id), ...facts[id].evidence.slice(0, 1).map(quotation)]);
  showDetails(make("h2", "", "Why ", nameOf(entity)), ...steps);
}

function describeNothing() {
  const hint = "Click an arrow to read the sentence behind it, or an entity to list its facts. Double-click an entity to expand it.";
  showDetails(make("p", "muted", facts.length ? hint : `The graph holds no facts${scene.asOf ? " at this date" : " yet"}.`));
}

function listAnswers() {
  const undrawn = scene.answers.filter((answer) => !nodes.get(answer.entity)).length;
  fill(
    "answers",
    scene.note && make("p", "warning", scene.note),
    scene.isPartial && make("p", "warning", "The graph is larger than this page holds. To see another part, open it on one entity, or ask a question."),
    scene.answers.length && make("h3", "", `Answers (${scene.answers.length.toLocaleString("en")})`),
    undrawn && make("p", "muted", `Not drawn: ${undrawn.toLocaleString("en")}. Click one to add its path.`),
    list(scene.answers, (answer) => entityRow(answer.entity, () => selectAnswer(answer))),
    scene.passages.length && make("h3", "", "Passages"),
    ...scene.passages.map(quotation),
  );
}

function listMatches(text) {
  const found = search(text);
  const none = text.trim() && make("p", "muted", "No name or alias has that in it.");
  fill("matches", found.length ? list(found, (id) => entityRow(id, () => goTo(id)), 8) : none);
}

function describePicture() {
  const types = [...new Set(nodes.getIds().map((id) => entities[id].type))].sort();
  const factIds = edges.getIds();
  fill("count", `${nodes.length} of ${entities.length.toLocaleString("en")} entities`, scene.asOf && `, as of ${scene.asOf}`);
  fill("drawn", ...nodes.getIds().map((id) => entityRow(id, () => selectEntity(id))), list(factIds, factRow));
  fill(
    "legend",
    ...types.map((type) => make("li", "", swatch(type), type)),
    factIds.some((id) => litFacts.has(id)) && make("li", "", make("span", "line"), "path to an answer"),
    factIds.some((id) => facts[id].contested || facts[id].untrusted) && make("li", "", make("span", "line dashed"), "contested or untrusted"),
    [...hiddenCounts.values()].some(Boolean) && make("li", "muted", "+n hidden neighbours"),
  );
}
