// The page is complete without this script, which only folds things away and finds them again.
"use strict";
document.documentElement.classList.add("with-script");

const FIRST_CARDS = 4;
const FIRST_MATCHES = 24;
const MORE_CARDS = 48;
const UNDECOMPOSABLE = { ß: "ss", ł: "l", ø: "o", đ: "d", æ: "ae", œ: "oe", "’": "'" };

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** Text without case and accents, as a query on the command line sees it. */
function fold(text) {
  const plain = text.toLowerCase().replace(/[ßłøđæœ’]/g, (letter) => UNDECOMPOSABLE[letter]);
  return plain.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("ς", "σ");
}

/** Text as it may be typed: also with ae, oe and ue for umlauts. */
function spellings(text) {
  return [fold(text), fold(text.normalize("NFD").replace(/([aou])\u0308/gi, "$1e"))];
}

function unfoldOnClick() {
  for (const button of all("button.unfold")) {
    button.addEventListener("click", () => button.parentElement.classList.add("unfolded"));
  }
}

function switchTabs(panel) {
  const [buttons, tabs] = [all(".tab-bar button", panel), all(".tab", panel)];
  const choose = (chosen) =>
    buttons.forEach((button, index) => {
      button.setAttribute("aria-pressed", index === chosen);
      tabs[index].hidden = index !== chosen;
    });
  buttons.forEach((button, index) => button.addEventListener("click", () => choose(index)));
  choose(0);
}

function readRow(element) {
  const badges = [...all(".badge", element), ...all("footer .badge", element.closest(".card"))];
  const parts = [...all("b, small", element), ...badges].map((part) => part.textContent);
  return {
    element,
    name: parts[0],
    text: spellings([...parts, element.title].join("\n")).join("\n"),
    mode: element.title,
    points: element.querySelector("em")?.textContent,
    marked: badges.length > 0,
  };
}

/** All the words must hold for one row. A number or code finds that card; "card 7" or #7 only that. */
function rowTest({ words, mode, points, marked }) {
  const isCode = (word) => document.querySelector(`[data-code="${word.toUpperCase()}"]`);
  const typed = words.value
    .replace(/\b(?:card|karte|code)\s+(\w+)/gi, (both, word) => (isCode(word) ? word : both))
    .replace(/\b(?:card|karte)\s*#?(?=\d+\b)/gi, "#");
  const tests = (typed.match(/[^\s·]+/g) ?? []).map((word) => {
    const forms = spellings(word);
    const isInRow = /^#?\d+$/.test(word)
      ? (row, card) => card.number === word.replace(/^#?0*/, "") || row.name.includes(word)
      : (row) => forms.some((form) => row.text.includes(form));
    return (row, card) => card.code === word.toUpperCase() || isInRow(row, card);
  });
  if (mode?.value) tests.push((row) => row.mode === mode.value);
  if (points?.value) tests.push((row) => row.points === points.value);
  if (marked.checked) tests.push((row) => row.marked);
  return tests.length ? (row, card) => tests.every((test) => test(row, card)) : null;
}

class DeckList {
  constructor(element) {
    this.element = element;
    this.cards = all(".card", element).map((card) => ({ element: card }));
    this.more = element.querySelector("button.more");
    this.more.addEventListener("click", () => this.reveal(MORE_CARDS));
    this.matches = [];
    this.shown = 0;
  }

  /** Gives how many cards have a row that passes the test. */
  filter(test, deck) {
    for (const card of this.matches.slice(0, this.shown)) card.element.classList.remove("shown");
    const rows = (card) => (card.rows ??= all("li", card.element).map(readRow));
    const cards = !deck || deck === this.element.dataset.deck ? this.cards : [];
    const passes = (card) => rows(card).some((row) => test(row, card.element.dataset));
    Object.assign(this, { test, shown: 0, matches: test ? cards.filter(passes) : cards });
    this.element.hidden = !this.matches.length;
    this.reveal(test || deck ? FIRST_MATCHES : FIRST_CARDS);
    return this.matches.length;
  }

  reveal(count) {
    const { test, matches } = this;
    for (const { element, rows = [] } of matches.slice(this.shown, this.shown + count)) {
      element.classList.add("shown");
      for (const row of rows) {
        row.element.classList.toggle("aside", !!test && !test(row, element.dataset));
      }
    }
    this.shown = Math.min(this.shown + count, matches.length);
    this.more.hidden = this.shown === matches.length;
    const part = `${this.shown} of ${matches.length.toLocaleString("en")}`;
    this.element.querySelector(".count").textContent = this.more.hidden ? "" : part;
  }
}

function searchCards(form) {
  const decks = all(".deck").map((element) => new DeckList(element));
  const fields = form.elements;
  const search = () => {
    const test = rowTest(fields);
    const found = decks.reduce((sum, deck) => sum + deck.filter(test, fields.deck?.value), 0);
    const result = found ? `Found ${counted(found, "card")}.` : "No card matches.";
    document.getElementById("found").textContent = test ? result : "";
  };
  form.addEventListener("input", search);
  form.addEventListener("submit", (event) => event.preventDefault());
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a.card-link");
    const card = link && document.getElementById(link.getAttribute("href").slice(1));
    if (!card) return;
    event.preventDefault();
    form.reset();
    fields.deck.value = card.closest(".deck").dataset.deck;
    fields.words.value = `#${card.dataset.number}`;
    search();
    location.assign("#cards");
  });
  search();
}

document.addEventListener("DOMContentLoaded", () => {
  unfoldOnClick();
  all(".tabs").forEach(switchTabs);
  searchCards(document.querySelector("form.search"));
});
