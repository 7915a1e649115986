// The scene, indexed. Entities and facts are known by their numbers, so no stored name is ever a key.
"use strict";

let scene, entities, facts, factsOf, litFacts, answerEntities, litEntities, searchKeys, otherTypes;

function index(given) {
  ({ entities, facts } = scene = given);
  factsOf = entities.map(() => []);
  facts.forEach((fact, id) => endsOf(id).forEach((end) => factsOf[end].push(id)));
  litFacts = new Set(scene.answers.flatMap((answer) => answer.path));
  answerEntities = new Set(scene.answers.map((answer) => answer.entity));
  litEntities = new Set([...[...litFacts].flatMap(endsOf), ...answerEntities, ...scene.centre]);
  searchKeys = entities.map((entity) => [entity.name, ...entity.aliases].map(folded));
  otherTypes = [...new Set(entities.map((entity) => entity.type))].filter((type) => !HUES.has(type)).sort();
}

function endsOf(factId) {
  return [...new Set([facts[factId].subject, facts[factId].object])];
}

function farEnd(factId, near) {
  return facts[factId].subject === near ? facts[factId].object : facts[factId].subject;
}

// Each kind of relation takes its turn, as in the opening picture.
function neighboursOf(id) {
  const turns = new Map();
  const ranked = factsOf[id].map((factId) => {
    const kind = `${facts[factId].subject === id} ${facts[factId].predicate}`;
    turns.set(kind, (turns.get(kind) ?? 0) + 1);
    return { far: farEnd(factId, id), turn: turns.get(kind) };
  });
  return [...new Set(ranked.sort((a, b) => a.turn - b.turn).map((each) => each.far))];
}

function wordsOf(predicate) {
  return predicate.replaceAll("_", " ");
}

function folded(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[\s_-]+/g, " ").trim();
}

// Whole names first, then those that start so, then the best connected.
function search(text) {
  const wanted = folded(text);
  const closeness = (key) => (key === wanted) + key.startsWith(wanted) + key.includes(wanted);
  return searchKeys
    .map((keys, id) => ({ id, score: wanted ? Math.max(...keys.map(closeness)) : 0 }))
    .filter((match) => match.score)
    .sort((a, b) => b.score - a.score || factsOf[b.id].length - factsOf[a.id].length)
    .map((match) => match.id);
}
