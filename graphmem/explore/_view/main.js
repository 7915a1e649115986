// What each click and key does.
"use strict";

const searchBox = document.getElementById("search");

function reveal(ids) {
  if (ids.every((id) => nodes.get(id))) return;
  draw(ids);
  describePicture();
  listAnswers();
  network.redraw(); // which measures the boxes
  fit();
}

function startWith(ids) {
  clear();
  reveal(ids);
}

function selectEntity(id) {
  network.setSelection({ nodes: [id], edges: factsOf[id].filter((factId) => edges.get(factId)) });
  describeEntity(id);
}

function selectFact(id) {
  reveal(endsOf(id));
  network.setSelection({ edges: [id] });
  describeFact(id);
}

function selectAnswer(answer) {
  reveal([answer.entity, ...answer.path.flatMap(endsOf)]);
  network.setSelection({ nodes: [answer.entity], edges: answer.path }, { highlightEdges: false });
  describeAnswer(answer);
}

function expand(id) {
  reveal(hiddenBeside(id).slice(0, scene.perHub));
  selectEntity(id);
}

function centreOn(id) {
  startWith([id, ...neighboursOf(id).slice(0, scene.perHub)]);
  selectEntity(id);
}

function goTo(id) {
  clearSearch();
  if (!nodes.get(id)) return centreOn(id);
  network.focus(id, { scale: Math.max(network.getScale(), 0.9), locked: false });
  selectEntity(id);
}

function clearSearch() {
  searchBox.value = "";
  listMatches("");
}

function reset() {
  clearSearch();
  startWith(scene.shown);
  describePicture();
  listAnswers();
  describeNothing();
}

network.on("click", (click) => {
  // A click on an arrow's label counts, and wins over another arrow that passes under it.
  const factId = click.items.find((item) => "edgeId" in item && "labelId" in item)?.edgeId ?? click.edges[0];
  if (click.nodes.length) selectEntity(click.nodes[0]);
  else if (factId !== undefined) selectFact(factId);
  else describeNothing();
});
network.on("doubleClick", (click) => click.nodes.forEach(expand));
network.on("resize", () => requestAnimationFrame(fit)); // a notebook may load the page before it has a size
searchBox.oninput = () => listMatches(searchBox.value);
searchBox.onkeydown = (event) => event.key === "Enter" && search(searchBox.value).slice(0, 1).forEach(goTo);
document.getElementById("tidy").onclick = () => startWith(nodes.getIds());
document.getElementById("fit").onclick = fit;
document.getElementById("reset").onclick = reset;

function show(given) {
  index(given);
  document.title = scene.title;
  fill("title", scene.title);
  reset();
}

const saved = JSON.parse(document.getElementById("scene").textContent);
show(saved ?? { title: "graphmem", entities: [], facts: [], shown: [], centre: [], answers: [], passages: [] });
