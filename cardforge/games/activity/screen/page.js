// Shows what the referee sends, and sends back taps. It knows no rule.
"use strict";

const POLL_MS = 250, PATIENCE_MS = 3000, DOUBLE_TAP_MS = 450, FINGER_PX = 40, ARMED_MS = 3000;
const STALE_MS = 5000, SETTLING_MS = 500, HURRY_SECONDS = 10, GONE = 404, LATE = 409;
const LEAST_PX = 10, LEAST_TERM_PX = 12;
const $ = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const randomName = () => crypto.getRandomValues(new Uint32Array(3)).join("-");
const isPressed = (button) => button.getAttribute("aria-pressed") === "true";

// The referee sends a card only to the device that asked for it, also after a reload.
const device = (localStorage.device ??= randomName());
const editor = $("#editor");
let view = null, viewedAt = 0, refusal = "", trouble = "", audio = null, wake = () => {};
let lastTap = { at: -Infinity, x: 0, y: 0 }, armed = { verb: "", at: 0 }, rearrangedAt = -Infinity;
let isCovered = sessionStorage.covered === "yes", edited = null;
// The taps that the referee has not answered yet, oldest first.
const taps = JSON.parse(sessionStorage.taps ?? "[]");

// One request at a time, so that answers cannot overtake each other. It goes on while the page is
// hidden, since some phones then still let the bell ring.
async function converse() {
  for (;;) {
    await ask(taps[0]);
    sessionStorage.taps = JSON.stringify(taps);
    if (view) show();
    if (trouble || !taps.length) await new Promise((done) => setTimeout((wake = done), POLL_MS));
  }
}

async function ask(tap) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), PATIENCE_MS);
  const options = { headers: { "X-Device": device }, signal: abort.signal };
  let response, next;
  try {
    const post = { ...options, method: "POST", body: JSON.stringify(tap) };
    response = await (tap ? fetch("tap", post) : fetch("view", options));
    next = await response.json();
  } catch {
    trouble = response?.status === GONE ? "moved" : "offline";
    if (response?.status >= 400) taps.length = 0;
    return;
  } finally {
    clearTimeout(timer);
  }
  trouble = "";
  if (tap) taps.shift();
  // This phone's own tap does not make its next ones late.
  if (tap && response.ok && !("turn" in tap)) for (const later of taps) later.revision = next.revision;
  take(response.status === LATE ? { ...next, refusal: next.labels.late } : next);
}

const rate = (turn, number, how) => send("rate", { turn, number, text: how ?? "none" });

function send(verb, details) {
  // Who gets no answer taps again, and means it once.
  const last = taps.at(-1);
  if (trouble && last?.verb === verb && last.number === details.number && !("turn" in last)) return;
  const at = view.now + (Date.now() - viewedAt) / 1000;
  taps.push({ id: randomName(), revision: view.revision, at, verb, ...details });
  sessionStorage.taps = JSON.stringify(taps);
  refusal = "";
  wake();
}

function take(next) {
  // After a locked screen or a lost connection, an old bell would end somebody else's turn.
  if (view && next.bells > view.bells && Date.now() - viewedAt < STALE_MS) ring();
  if (view && next.revision !== view.revision) refusal = "";
  const layout = ({ stage, players }) => [stage, ...players.map(({ seat }) => seat)].join();
  const isOwnLook = view?.allowed.includes("look") && next.stage === "turn";
  if (view && layout(view) !== layout(next) && !isOwnLook) rearrangedAt = performance.now();
  if (next.stage !== "turn") cover(false);
  refusal = next.refusal || refusal;
  // A resumed referee does not know who had the card.
  const hadCard = view?.stage === "turn" && next.stage === "watch" && view.turn === next.turn;
  [view, viewedAt] = [next, Date.now()];
  if (hadCard && view.allowed.includes("look")) send("look", {});
}

function cover(wanted) {
  isCovered = wanted;
  sessionStorage.covered = wanted ? "yes" : "no";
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

// Shrinks a text until its box holds it. If that fails a word may break, and then its note goes.
function fit(element) {
  const key = [element.textContent, element.clientWidth, innerWidth, innerHeight].join();
  if (element.fitted === key) return;
  element.fitted = key;
  const overflows = () =>
    element.scrollWidth > element.clientWidth || element.scrollHeight > element.clientHeight + 2;
  for (const [way, most] of [["whole", 1], ["broken", 0.75], ["alone", 0.75]]) {
    element.dataset.fit = way;
    const least = way === "whole" && element.matches("b") ? LEAST_TERM_PX : LEAST_PX;
    for (let shrink = most; ; shrink *= 0.95) {
      element.style.setProperty("--shrink", shrink);
      if (!overflows()) return;
      if (parseFloat(getComputedStyle(element).fontSize) * 0.95 < least) break;
    }
  }
}

const isKept = (verb, number) =>
  Boolean(trouble) && taps.some((tap) => tap.verb === verb && tap.number === number);
const guessers = () => view.players.filter((player) => !player.performs);

function show() {
  const { labels, allowed } = view;
  document.documentElement.lang = view.language;
  Object.assign(document.body.dataset, { stage: view.stage, clock: view.clock.doing });
  document.body.classList.toggle("resting", ["between", "over"].includes(view.stage));
  for (const name of ["round", "lead", "title", "prompt"]) write($(`#${name}`), view[name]);
  write($("#news"), refusal || view.news);
  $("#news").classList.toggle("refusal", Boolean(refusal));
  write($("#offline"), trouble ? labels[taps.length ? "kept" : trouble] : "");
  $("#offline").hidden = !trouble;
  write($("#hide"), isCovered ? labels.show : labels.hide);
  $("#hide").disabled = view.stage !== "turn";
  each($("#terms"), "#term", view.terms, showTerm);
  each($("#players"), "#player", guessers(), showGuesser);
  each($("#track"), "#lane", view.players, showLane);
  for (const button of all("#look, nav [data-verb]")) {
    const { verb } = button.dataset;
    const isArmed = armed.verb === verb && performance.now() - armed.at < ARMED_MS;
    write(button, isArmed ? labels.sure : labels[verb]);
    button.classList.toggle("armed", isArmed);
    button.disabled = !allowed.includes(verb);
  }
  showClock();
  all(".fit").forEach(fit);
}

function showTerm(element, term) {
  const { labels, allowed } = view;
  Object.assign(element.dataset, { mode: term.mode, ending: term.ending, number: term.number });
  element.classList.toggle("closed", !term.is_open);
  element.classList.toggle("kept", isKept("perform", term.number));
  $("use", element).setAttribute("href", `#mode-${encodeURIComponent(term.mode)}`);
  write($("b", element), wordsOf(term));
  const notes = [term.is_open && term.mode_name, term.marks];
  write($("small", element), notes.filter(Boolean).join(" · "));
  write($(".points", element), term.points);
  $(".face", element).disabled = !(term.is_open && allowed.includes("perform"));
  $(".edit", element).disabled = !allowed.includes("flag");
  $(".edit", element).setAttribute("aria-label", labels.edit);
  for (const button of all(".rating", element)) {
    write(button, labels[button.dataset.verb]);
    button.setAttribute("aria-pressed", button.dataset.verb === term.rating);
  }
}

function wordsOf(term) {
  return ((!isCovered && term.text) || "• • •").replaceAll("·", "·\u200b");
}

function showGuesser(button, player) {
  Object.assign(button.dataset, { verb: "guessed", number: player.seat });
  write($("span", button), player.name);
  write($("b", button), player.score);
  button.disabled = !view.allowed.includes("guessed") && !taps.some((t) => t.verb === "perform");
  button.classList.toggle("kept", isKept("guessed", player.seat) && taps.at(-1).verb === "guessed");
  button.setAttribute("aria-pressed", player.is_marked);
}

function showLane(lane, player) {
  write($("span", lane), player.name);
  write($("b", lane), player.score);
  lane.style.setProperty("--progress", `${100 * player.progress}%`);
  lane.classList.toggle("wins", view.stage === "over" && player.is_marked);
}

// Without the referee nobody knows whether the sand runs, so no time is shown.
function showClock() {
  if (!view) return;
  const { left, limit, doing, label } = view.clock;
  const runs = !trouble && (doing === "running" || doing === "preview");
  const now = Math.max(0, left - (runs ? (Date.now() - viewedAt) / 1000 : 0));
  write($("#seconds"), trouble ? "?" : Math.ceil(now));
  write($("#doing"), trouble ? "" : label);
  $("#sand").style.transform = `scaleX(${trouble ? 0 : now / limit})`;
  document.body.classList.toggle("hurry", runs && doing === "running" && now <= HURRY_SECONDS);
}

// The editor keeps to its term while the game goes on, and sends what differs when it closes.
function openEditor(term) {
  write($("h2", editor), wordsOf(term));
  for (const each of all("[data-label]", editor)) write(each, view.labels[each.dataset.label]);
  for (const button of all(".verdicts button")) {
    const { label } = button.dataset;
    button.setAttribute("aria-pressed", label === "flag" ? term.is_flagged : label === term.rating);
  }
  Object.assign(editor.note, { value: "", placeholder: view.labels.note });
  each($(".names", editor), "#player", term.guessers ? guessers() : [], (button, player) => {
    button.dataset.seat = player.seat;
    write($("span", button), player.name);
    button.setAttribute("aria-pressed", term.guessers.includes(player.seat));
  });
  edited = { term, turn: view.turn, seats: chosenSeats() };
  editor.hidden = false;
}

function chosenSeats() {
  return all(".names button", editor).filter(isPressed).map((each) => Number(each.dataset.seat));
}

function toggleInEditor(button) {
  const opposite = { easy: "hard", hard: "easy" }[button.dataset.label];
  $(`[data-label="${opposite}"]`)?.setAttribute("aria-pressed", false);
  button.setAttribute("aria-pressed", !isPressed(button));
}

editor.addEventListener("submit", (event) => {
  event.preventDefault();
  const { term, turn } = edited, about = { turn, number: term.number };
  const [easy, hard, isFlagged] = all(".verdicts button").map(isPressed);
  const rating = easy ? "easy" : hard ? "hard" : null, text = editor.note.value.trim();
  const seats = chosenSeats();
  if (term.guessers && seats.join() !== edited.seats.join()) send("correct", { ...about, seats });
  if (rating !== term.rating) rate(turn, term.number, rating);
  if (term.is_flagged && !isFlagged) send("unflag", about);
  if (text || (isFlagged && !term.is_flagged)) send("flag", { ...about, text });
  editor.note.blur();
  editor.hidden = true;
});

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

// A tap that was aimed at something else: the second half of a double tap, which may land on
// another button, or one just after the page has changed by itself.
function isStray({ timeStamp: at, clientX: x, clientY: y }, button) {
  const before = lastTap;
  lastTap = { at, x, y, button };
  const isNear = Math.hypot(x - before.x, y - before.y) < FINGER_PX;
  const isNextName = button !== before.button && before.button?.parentElement === button.closest(".names");
  const isNew = button.matches("#players *, .term *") && at - rearrangedAt < SETTLING_MS;
  return isNew || (at - before.at < DOUBLE_TAP_MS && isNear && !isNextName);
}

function press(button) {
  const { verb } = button.dataset;
  const number = Number(button.closest("[data-number]")?.dataset.number ?? 0);
  const arms = "asks" in button.dataset && !button.classList.contains("armed");
  armed = { verb: arms ? verb : "", at: performance.now() };
  if (button.id === "hide") cover(!isCovered);
  else if (button.matches(".edit")) openEditor(view.terms[number - 1]);
  else if (button.matches(".rating")) rate(view.turn, number, isPressed(button) ? null : verb);
  else if (button.matches("#editor [type=button]")) toggleInEditor(button);
  else if (verb && !arms) send(verb, { number });
}

document.addEventListener("click", (event) => {
  // Or an iPhone's silent switch would mute the bell.
  if (navigator.audioSession) navigator.audioSession.type = "playback";
  // Browsers allow sound only after a tap, and suspend it when the screen locks.
  audio ??= new AudioContext();
  audio.resume();
  const button = event.target.closest("button");
  if (!button || !view) return;
  if (event.detail && isStray(event, button)) return event.preventDefault();
  press(button);
  show();
});

addEventListener("resize", () => view && show());
setInterval(showClock, 50);
converse();
