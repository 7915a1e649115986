// What the live page can change: facts, names, leads, held memories and profiles.
"use strict";

// Does the work, draws the graph again, and says what was done.
function change(label, work, done, warning) {
  const run = async () => (await work(), await load(), done);
  return button("", () => (!warning || confirm(warning)) && attempt(run), label);
}

// A part of the panel that is filled while it is open.
function drawer(title, rows, ...head) {
  const body = make("div", "");
  const element = make("details", "", make("summary", "", title), ...head, body);
  const refresh = async () => {
    const found = element.open ? await rows() : [];
    body.replaceChildren(found.length ? list(found, (row) => row(), 20) : make("p", "muted", "Nothing here."));
  };
  element.ontoggle = () => element.open && attempt(refresh);
  afterLoading.push(refresh);
  return Object.assign(element, { refresh });
}

function cited({ sentence, source, line, memory_id }) {
  return quotation([sentence, source ? source + (line ? `, line ${line}` : "") : `memory ${memory_id}`]);
}

function verdicts(send) {
  return make("p", "", change("Confirm", () => send(true), "Confirmed."), change("Reject", () => send(false), "Rejected."));
}

actions.onFact = (id) => {
  const { subject, predicate, object } = facts[id];
  const triple = { subject: entities[subject].name, predicate, object: entities[object].name };
  const warning = `Retract “${Object.values(triple).join(" ")}” as never true?`;
  return make("p", "", change("Retract", () => call("Retract", triple), "Retracted.", warning));
};

actions.onEntity = (id) => {
  const other = field("other", { placeholder: "Is another name of…", ariaLabel: "Merge into", required: true });
  const merge = async () => (await call("Alias", { name: entities[id].name, of: other.value }), await load(), "Merged.");
  return form(merge, other, make("button", "", "Merge"));
};

async function leadRows() {
  return (await call("ListLeads")).leads.map((lead) => () => make(
    "div", "",
    make("h3", "", lead.ended ? "May have ended" : "May hold"),
    make("bdi", "", lead.subject), " ", make("span", "predicate", wordsOf(lead.predicate)), " ", make("bdi", "", lead.object),
    cited(lead.evidence),
    verdicts((approve) => post("page/lead", { namespace: scene.namespace, lead, approve })),
  ));
}

const reviewerBox = field("reviewer", { placeholder: "Your name, if you have no token", ariaLabel: "Reviewer" });

async function heldRows() {
  const pages = await Promise.all(["pending", "quarantined"].map((status) => call("ListMemories", { filter: { status } })));
  return pages.flatMap((page) => page.memories).map(({ id, text, status, author }) => () => make(
    "div", "",
    quotation([text.slice(0, 4000), `${status}, from ${author ?? "an unknown author"}`]),
    verdicts((approve) => call("Review", { id, approve, reviewer: reviewerBox.value.trim() || null })),
  ));
}

async function mergeRows() {
  return (await call("SuggestMerges")).suggestions.map(({ name, of, why }) => () => make(
    "p", "",
    make("bdi", "", name), " may be ", make("bdi", "", of), `: ${why}. `,
    change("Merge", () => call("Alias", { name, of }), "Merged."),
  ));
}

const personBox = field("person", { value: "user", ariaLabel: "Person", required: true });

async function profileRows() {
  const { lines } = await call("GetProfile", { subject: personBox.value });
  const forget = (line) => call("ForgetProfile", { line: line.id });
  // Forgetting one line may take another with it, or bring back an older one.
  const forgetAll = async () => {
    for (let left = lines, rounds = 0; left.length; left = (await call("GetProfile", { subject: personBox.value })).lines) {
      if (++rounds > 5000) throw new Error("Some lines remain. Try again.");
      await forget(left[0]);
    }
  };
  const rows = lines.map((line, at) => () => make(
    "div", "",
    line.group !== lines[at - 1]?.group && make("h3", "", line.group),
    make("p", "", make("bdi", "", line.text), " ", change("Forget", () => forget(line), "Forgotten.", `Forget “${line.text}” for good?`)),
    cited(line.evidence),
  ));
  const all = () => make("p", "", change("Forget the whole profile", forgetAll, "Forgotten.", `Forget all ${lines.length} lines for good?`));
  return lines.length ? [all, ...rows] : [];
}

const profile = drawer("Profile", profileRows, form(() => profile.refresh(), personBox, make("button", "", "Read")));
fill(
  "curation",
  drawer("Leads", leadRows),
  drawer("Held for review", heldRows, make("p", "", reviewerBox)),
  drawer("Names that may be one", mergeRows),
  profile,
);
