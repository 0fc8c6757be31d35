// Shows what the referee sends, and sends back taps. It knows no rule.
"use strict";

const POLL_MS = 250, PATIENCE_MS = 3000, DOUBLE_TAP_MS = 450, FINGER_PX = 40, ARMED_MS = 3000;
const STALE_MS = 5000, HURRY_SECONDS = 10, LATE = 409;
const $ = (selector, within = document) => within.querySelector(selector);

let view = null, viewedAt = 0, refusal = "", audio = null;
let lastTap = { at: -Infinity, x: 0, y: 0 }, armedAt = -Infinity;
let isCovered = sessionStorage.getItem("covered") === "yes";
let queue = Promise.resolve(), ownRevisions = new Set();

// One request at a time, so that answers cannot overtake each other.
function inTurn(task) {
  return (queue = queue.then(task));
}

async function ask(path, options) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), PATIENCE_MS);
  try {
    const response = await fetch(path, { ...options, signal: abort.signal });
    const next = await response.json();
    take(response.status === LATE ? { ...next, refusal: next.labels.late } : next);
    $("#offline").hidden = true;
    return response.ok;
  } catch {
    // Should the tap have arrived after all, the next view is newer and clears this.
    if (path === "tap") refusal = view.labels.lost;
    $("#offline").textContent = view ? view.labels.offline : "…";
    $("#offline").hidden = false;
    if (view) show();
    return false;
  } finally {
    clearTimeout(timer);
  }
}

// Also while the page is hidden, since some phones then still let the bell ring.
async function poll() {
  await inTurn(() => ask("view"));
  setTimeout(poll, POLL_MS);
}

function send(verb, number) {
  const seen = view.revision;
  refusal = "";
  inTurn(async () => {
    // A name or term that is tapped before this phone's last tap was answered does not come late.
    const follows = ["guessed", "perform"].includes(verb) && ownRevisions.has(seen);
    const body = JSON.stringify({ revision: follows ? view.revision : seen, verb, number });
    if (await ask("tap", { method: "POST", body })) ownRevisions.add(seen);
  });
}

function take(next) {
  // After a locked screen or a lost connection, an old bell would end somebody else's turn.
  const rings = view && next.bells > view.bells && Date.now() - viewedAt < STALE_MS;
  if (view && next.revision !== view.revision) refusal = "";
  if (next.stage !== "turn") cover(false);
  refusal = next.refusal || refusal;
  [view, viewedAt] = [next, Date.now()];
  show();
  if (rings) ring();
}

function cover(wanted) {
  isCovered = wanted;
  sessionStorage.setItem("covered", wanted ? "yes" : "no");
}

// Elements are kept and only changed, so that none vanishes under a finger.
function each(parent, template, items, fill) {
  while (parent.children.length > items.length) parent.lastElementChild.remove();
  while (parent.children.length < items.length) {
    parent.append($(template).content.firstElementChild.cloneNode(true));
  }
  items.forEach((item, index) => fill(parent.children[index], item));
}

function write(element, text) {
  if (element.textContent !== String(text)) element.textContent = text;
}

function show() {
  const { labels, allowed } = view;
  document.documentElement.lang = view.language;
  document.body.dataset.stage = view.stage;
  document.body.dataset.clock = view.clock.doing;
  for (const name of ["round", "lead", "title", "prompt"]) write($(`#${name}`), view[name]);
  write($("#doing"), view.clock.label);
  write($("#news"), refusal || view.news);
  $("#news").classList.toggle("refusal", Boolean(refusal));
  write($("#hide"), isCovered ? labels.show : labels.hide);
  each($("#terms"), "#term", view.terms, showTerm);
  each($("#players"), "#player", view.players, showPlayer);
  const isArmed = performance.now() - armedAt < ARMED_MS;
  for (const button of document.querySelectorAll("#look, nav [data-verb], .rating button")) {
    const { verb } = button.dataset;
    write(button, verb === "end" && isArmed ? labels.sure : labels[verb]);
    button.classList.toggle("armed", verb === "end" && isArmed);
    button.disabled = !allowed.includes(verb);
  }
  showClock();
}

function showTerm(element, term) {
  Object.assign(element.dataset, { mode: term.mode, ending: term.ending, number: term.number });
  element.classList.toggle("closed", !term.is_open);
  element.classList.toggle("tried", term.was_tried);
  $("use", element).setAttribute("href", `#mode-${encodeURIComponent(term.mode)}`);
  const text = (!isCovered && term.text) || "• • •";
  write($("b", element), text.replaceAll("·", "·\u200b"));
  element.style.setProperty("--letters", Math.max(...text.split(/[\s·-]/).map((part) => part.length)));
  write($("small", element), [term.mode_name, term.marks].filter(Boolean).join(" · "));
  write($(".points", element), term.points);
  $(".face", element).disabled = !(term.is_open && view.allowed.includes("perform"));
  for (const button of $(".rating", element).children) {
    button.setAttribute("aria-pressed", button.dataset.verb === term.rating);
  }
}

function showPlayer(button, player) {
  button.dataset.number = player.seat;
  write($("span", button), player.name);
  write($("b", button), player.score);
  button.hidden = player.performs;
  button.disabled = !view.allowed.includes("guessed");
  button.setAttribute("aria-pressed", player.is_marked);
}

function showClock() {
  if (!view) return;
  const { left, limit, doing } = view.clock;
  const runs = doing === "running" || doing === "preview";
  const now = Math.max(0, left - (runs ? (Date.now() - viewedAt) / 1000 : 0));
  write($("#seconds"), Math.ceil(now));
  $("#sand").style.transform = `scaleX(${now / limit})`;
  document.body.classList.toggle("hurry", doing === "running" && now <= HURRY_SECONDS);
}

function ring() {
  navigator.vibrate?.([300, 100, 300]);
  if (!audio) return;
  [880, 660, 880, 660].forEach((pitch, index) => {
    const start = audio.currentTime + index * 0.25;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency: pitch });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.9, start);
    volume.gain.exponentialRampToValueAtTime(0.01, start + 0.5);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.5);
  });
}

// The second half of a double tap may land on another button, so it is told by time and place.
function isDoubleTap({ timeStamp: at, clientX: x, clientY: y }) {
  const before = lastTap;
  lastTap = { at, x, y };
  return at - before.at < DOUBLE_TAP_MS && Math.hypot(x - before.x, y - before.y) < FINGER_PX;
}

document.addEventListener("click", (event) => {
  // Browsers allow sound only after a tap, and suspend it when the screen locks.
  audio ??= new AudioContext();
  audio.resume();
  const button = event.target.closest("button");
  if (!button || !view || isDoubleTap(event)) return;
  const { verb } = button.dataset;
  const arms = verb === "end" && !button.classList.contains("armed");
  armedAt = arms ? performance.now() : -Infinity;
  if (!verb) cover(!isCovered);
  else if (!arms) send(verb, Number(button.closest("[data-number]")?.dataset.number ?? 0));
  show();
});

setInterval(showClock, 50);
poll();
