// Asks the server for each scene. The token stays in this tab.
"use strict";

function field(id, properties) {
  return Object.assign(make("input", ""), { id, autocomplete: "off", ...properties });
}

function form(onsubmit, ...children) {
  const element = make("form", "", ...children);
  element.onsubmit = (event) => (event.preventDefault(), attempt(onsubmit));
  return element;
}

const questionBox = field("question", { placeholder: "Ask a question, or name an entity", ariaLabel: "Question" });
const dayBox = field("day", { type: "date", onchange: () => attempt(load) });
const namespaceBox = field("namespace", { value: new URLSearchParams(location.search).get("namespace") ?? "" });
const tokenBox = field("token", { type: "password", value: sessionStorage.token ?? "" });
const statusLine = Object.assign(make("p", ""), { id: "status", role: "status" });
const afterLoading = [];
let latest = 0;

async function post(path, body) {
  const token = (sessionStorage.token = tokenBox.value.trim());
  const response = await fetch(path, {
    method: "POST",
    headers: { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) },
    body: JSON.stringify(body),
  });
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.message), { code: answer.code });
  return answer;
}

// Always in the namespace that is drawn, whatever has been typed since.
function call(name, body) {
  return post(`v1/${name}`, { namespace: scene.namespace, ...body });
}

async function attempt(work) {
  Object.assign(statusLine, { className: "muted", textContent: "Working…" });
  try {
    statusLine.textContent = (await work()) ?? "";
  } catch (error) {
    const needsToken = error.code === "UNAUTHENTICATED";
    const textContent = needsToken ? "Enter a valid token. `graphmem tokens create` makes one." : error.message;
    Object.assign(statusLine, { className: "warning", textContent });
    if (needsToken) tokenBox.focus();
  }
}

async function load() {
  const [mine, text] = [++latest, questionBox.value.trim()];
  const where = { namespace: namespaceBox.value.trim(), as_of: dayBox.value && `${dayBox.value}T23:59:59Z` };
  const asked = () => post("page/scene", { ...where, question: text });
  const mayBeName = text && !text.endsWith("?") && text.split(" ").length < 5;
  const given = await (mayBeName ? post("page/scene", { ...where, around: text }).catch(asked) : asked());
  if (mine !== latest) return;
  namespaceBox.placeholder = given.namespace;
  show(given);
  await Promise.all(afterLoading.map((refresh) => refresh()));
}

function stepper(label, title, months) {
  const step = () => {
    const day = new Date(dayBox.value || Date.now());
    day.setUTCMonth(day.getUTCMonth() + months);
    dayBox.value = months ? day.toISOString().slice(0, 10) : "";
    attempt(load);
  };
  return Object.assign(button("", step, label), { title, ariaLabel: title });
}

fill(
  "controls",
  form(load, questionBox, make("button", "", "Ask")),
  form(
    load,
    make("label", "", "As of", dayBox),
    stepper("‹", "A month earlier", -1),
    stepper("›", "A month later", 1),
    stepper("Now", "Now", 0),
    make("label", "", "Namespace", namespaceBox),
    make("label", "", "Token", tokenBox),
    make("button", "", "Open"),
  ),
  statusLine,
);
attempt(load);
