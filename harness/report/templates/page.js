"use strict";
const all = (selector) => [...document.querySelectorAll(selector)];
// Each side of a search is spelled alike: without accents, and with sqrt(n) as √n.
const plain = (text) =>
  text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/√/g, "sqrt ")
    .replace(/θ/g, "theta")
    .replace(/ω/g, "omega")
    .replace(/ε|epsilon/g, "eps")
    .replace(/(?<=\p{L})-(?=\p{L})/gu, "")
    .replace(/[\s()]+/g, " ")
    .trim();
const form = document.querySelector("#search");
const heading = document.querySelector("#claims");
const items = all(".item").map((element) => ({
  element,
  text: plain(`${element.dataset.family ?? ""} ${element.textContent}`),
}));
const groups = all(".group").map((element) => ({ element, wasOpen: element.open }));

// "Theorem 1" must not find Theorem 12.
function holds(text, part) {
  const ends = text.split(part).slice(1);
  return ends.some((end) => !(/\d$/.test(part) && /^\d/.test(end)));
}

function filter() {
  const phrase = plain(form.words.value);
  const verdict = form.verdict.value;
  // A number or a single letter stays with the word before it, if they occur together anywhere.
  const parts = (phrase.match(/\S+(?: (?:\d\S*|\S(?!\S)))?/g) ?? []).flatMap((part) =>
    items.some(({ text }) => holds(text, part)) ? [part] : part.split(" "),
  );
  for (const { element, text } of items) {
    const hasVerdict = !verdict || element.dataset.tags.split(" ").includes(verdict);
    element.hidden = !(hasVerdict && parts.every((part) => holds(text, part)));
  }
  const isFiltered = Boolean(phrase || verdict);
  for (const { element, wasOpen } of groups) {
    element.hidden = !element.querySelector(".item:not([hidden])");
    element.open = isFiltered || wasOpen;
  }
  const count = all(".item:not([hidden])").length;
  const found = ["Nothing matches.", "There is 1 match."][count] ?? `There are ${count} matches.`;
  form.found.value = isFiltered ? found : "";
  const sought = [form.words.value && `“${form.words.value}”`, verdict && form.verdict.selectedOptions[0].text];
  const notice = `This print shows only the ${count} of ${items.length} entries that match ${sought.filter(Boolean).join(" and ")}.`;
  document.querySelector("#filtered").textContent = isFiltered ? notice : "";
  history.replaceState({ words: form.words.value, verdict }, "");
}

// Going back returns to the search that was made there.
function restore() {
  if (!history.state) return;
  form.words.value = history.state.words;
  form.verdict.value = history.state.verdict;
  filter();
}

function show(verdict) {
  form.words.value = "";
  form.verdict.value = verdict;
  filter();
}

function reveal() {
  const target = document.getElementById(location.hash.slice(1).replace(/%2f/gi, "/"));
  if (!target) return;
  if (target.closest("[hidden]")) show("");
  for (let part = target; part; part = part.parentElement) {
    if (part.matches("details")) part.open = true;
  }
  target.scrollIntoView();
}

// A site links to its report by the night. If another run has replaced it, that night has a page.
const wanted = new URLSearchParams(location.search).get("night");
const { night } = document.querySelector("header").dataset;
if (night && /^night-[\d-]+$/.test(wanted) && wanted !== night) {
  location.replace(`../nights/${wanted}.html${location.hash}`);
}

form.hidden = false;
form.addEventListener("input", () => {
  filter();
  // The form stays on the screen, but its matches may lie far above.
  if (heading.getBoundingClientRect().top < 0) heading.scrollIntoView();
});
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", reveal);
addEventListener("popstate", restore);
addEventListener("pageshow", restore);
addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link?.dataset.filter) {
    event.preventDefault();
    show(link.dataset.filter);
    heading.scrollIntoView();
  } else if (link?.href === location.href) {
    reveal(); // the address stays the same, so there is no hashchange
  }
});
reveal();
