"use strict";
// Draws the data that html.cpp puts in the page. Users' text only ever goes into text nodes.
// What is selected lives in the address's fragment, so that a view can be linked to.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const PAGE_SIZE = 200;
const CAUSES_SHOWN = 40;
const EXCERPT_LINES = 12;

// In the order of Standing in run.hpp. Each has a sign, so that colour is never needed.
const [PASSED, SKIPPED, KNOWN, FAILED] = [
  { style: "passed", sign: "✓", title: "passed", legend: "all pass", rank: 3 },
  { style: "skipped", sign: "–", title: "skipped", legend: "not tested", rank: 2 },
  { style: "known", sign: "△", title: "known failures", legend: "known failures", rank: 1 },
  { style: "failed", sign: "✗", title: "failed", legend: "unexplained failures", rank: 0 },
];
const standings = [PASSED, SKIPPED, KNOWN, FAILED];
const owners = { KFAIL: "debugger", XFAIL: "runtime", KPASS: "now fixed", XPASS: "now fixed" };

function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

function button(text, action, style) {
  const node = element("button", { type: "button", class: style }, text);
  node.addEventListener("click", action);
  return node;
}

const number = (value) => value.toLocaleString("en");
const pairTitle = (pair) => [pair.debugger, pair.runtime].filter(Boolean).join(" on ");

class Check {
  constructor(pair, job, fields) {
    this.pair = pair;
    this.job = job;
    this.fields = fields;
    this.verdict = data.verdicts[fields[0]][0];
    this.standing = standings[data.verdicts[fields[0]][1]];
    this.name = data.texts[fields[1]];
  }

  get details() {
    const details = this.known ? [["known failure", this.known]] : [];
    for (let at = 3; at < this.fields.length; at += 2) {
      details.push([data.texts[this.fields[at]], data.texts[this.fields[at + 1]]]);
    }
    return details;
  }

  get known() { return data.texts[this.fields[2]]; }

  get cause() {
    if (this.verdict === "PASS") return "";
    const details = new Map(this.details);
    if (details.has("flaky")) return "flaky";
    const stated = (details.get("cause") ?? "").split("\n")[0];
    return this.known || stated || (details.has("seen") ? "wrong answer" : "no cause given");
  }

  matches(words) {
    if (words.length === 0) return true;
    this.haystack ??= [this.job.name + ":", this.name, this.verdict,
      ...this.details.filter(([key]) => key !== "repeat").map(([, text]) => text)]
      .join(" ").toLowerCase();
    return words.every((word) => this.haystack.includes(word));
  }
}

const checks = data.pairs
  .flatMap((pair) => pair.jobs.flatMap((job) => job.results.map((r) => new Check(pair, job, r))))
  .sort((left, right) => left.standing.rank - right.standing.rank);

// The view

const view = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function address(changes) {
  const entries = Object.entries({ ...view(), ...changes }).filter(([, value]) => value);
  return "#" + new URLSearchParams(entries);
}

function change(changes) {
  history.replaceState(null, "", address(changes));
  draw();
}

const searchWords = () => (view().search ?? "").toLowerCase().split(/\s+/).filter(Boolean);

// One check

const badge = (check) => check
  ? element("span", { class: "badge " + check.standing.style }, `${check.standing.sign} ${check.verdict}`)
  : element("span", { class: "badge skipped" }, "none");

// The lines of the transcript that lead up to the check's result.
function excerpt(check, transcript) {
  const lines = transcript.split("\n");
  const endings = [`${check.verdict}: ${check.job.name}: ${check.name}`, `${check.verdict}: ${check.name}`];
  const end = lines.map((line) => line.replace(/\s\(PRMS.*\)$/, ""))
    .findIndex((line) => endings.some((ending) => line.endsWith(ending)));
  return end < 0 ? "" : lines.slice(Math.max(0, end - EXCERPT_LINES), end + 1).join("\n");
}

function transcriptOf(check) {
  const transcript = check.job.transcript ? JSON.parse(byId(check.job.transcript).textContent) : "";
  if (!transcript) return [element("p", { class: "quiet" }, "There is no transcript.")];
  const shown = element("pre", { tabindex: 0 },
    excerpt(check, transcript) || "This result is not in the part of the transcript that the page holds.");
  const file = "./" + check.job.log.split("/").map(encodeURIComponent).join("/");
  return [shown, button("Whole transcript", () => { shown.textContent = transcript; }),
    element("a", { href: file }, check.job.log)];
}

function checkRow(check, badges) {
  const place = data.pairs.length > 1 ? `${check.job.name} · ${pairTitle(check.pair)}` : check.job.name;
  const row = element("details", {}, element("summary", {}, ...badges,
    element("code", {}, check.name), element("span", { class: "quiet" }, place)));
  row.addEventListener("toggle", () => {
    const details = check.details.flatMap(([key, text]) => [element("dt", {}, key), element("dd", {}, text)]);
    row.append(element("div", { class: "opened" }, element("dl", {}, ...details), ...transcriptOf(check)));
  }, { once: true });
  return row;
}

// Only a page of rows is in the document at first, however many there are.
function drawRows(parent, items, makeRow, from = 0) {
  if (from === 0) parent.replaceChildren();
  const end = from + PAGE_SIZE;
  parent.append(...items.slice(from, end).map(makeRow));
  if (end >= items.length) return;
  const more = button(`Show more (${number(items.length - end)} left)`, () => {
    more.remove();
    drawRows(parent, items, makeRow, end);
  }, "more");
  parent.append(more);
}

// The grid

class Tally extends Map {
  add(check) { this.set(check.standing, this.of(check.standing) + 1); }
  of(standing) { return this.get(standing) ?? 0; }
  get worst() { return [FAILED, KNOWN, PASSED].find((standing) => this.has(standing)) ?? SKIPPED; }
  get words() {
    return [PASSED, FAILED, KNOWN, SKIPPED].filter((standing) => this.has(standing))
      .map((standing) => `${number(this.of(standing))} ${standing.title}`).join(", ");
  }
  // Rounded down, so that 100% means all.
  get share() {
    const tried = this.of(PASSED) + this.of(KNOWN) + this.of(FAILED);
    if (tried === 0) return "";
    return tried === this.of(PASSED) ? "100%" : (Math.floor(this.of(PASSED) * 1000 / tried) / 10).toFixed(1) + "%";
  }
}

function gridCell(tally, pair, capability) {
  const link = element("a", {
    href: "#" + new URLSearchParams({ pair: pair.name, ...(capability && { capability }) }),
    title: tally.words || "not run",
    "data-pair": pair.name,
    "data-capability": capability,
  }, `${tally.worst.sign} ${tally.share}`);
  if (tally.has(FAILED)) link.append(element("small", {}, `${number(tally.of(FAILED))} failed`));
  link.addEventListener("click", () => byId("selection").scrollIntoView());
  return element("td", { class: tally.worst.style }, link);
}

function drawGrid() {
  const rows = new Map(); // By capability; "" is the total.
  const row = (name) => rows.get(name) ??
    rows.set(name, new Map(data.pairs.map((pair) => [pair, new Tally()]))).get(name);
  const total = row("");
  for (const check of checks) {
    total.get(check.pair).add(check);
    row(check.job.capability).get(check.pair).add(check);
  }
  byId("grid").append(
    element("tr", {}, element("th", { scope: "row" }, "Capability"), ...data.pairs.map((pair) =>
      element("th", { scope: "col", title: pair.device }, pair.debugger, element("small", {}, pair.runtime)))),
    ...[...rows.keys()].sort().map((name) => element("tr", { class: name ? undefined : "total" },
      element("th", { scope: "row" }, name || "All checks"),
      ...data.pairs.map((pair) => gridCell(row(name).get(pair), pair, name)))));
  byId("legend").append(...[PASSED, KNOWN, FAILED, SKIPPED].map((standing) =>
    element("span", { class: standing.style }, `${standing.sign} ${standing.legend}`)));
}

// The selected checks

function drawCauses(selected) {
  const groups = new Map();
  for (const check of selected) {
    const { cause, verdict } = check;
    if (!cause) continue;
    const key = `${verdict} ${cause}`;
    if (!groups.has(key)) groups.set(key, { check, size: 0 });
    groups.get(key).size++;
  }
  const sorted = [...groups.values()].sort((left, right) =>
    left.check.standing.rank - right.check.standing.rank || right.size - left.size);
  const row = (tag, ...cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  byId("causes").hidden = sorted.length === 0;
  byId("causes").replaceChildren(row("th", "Verdict", "Cause", "Fault of", "Checks"),
    ...sorted.slice(0, CAUSES_SHOWN).map(({ check, size }) => row("td", badge(check),
      element("a", { href: address({ cause: check.cause }) }, check.cause), owners[check.verdict] ?? "", number(size))));
  if (sorted.length > CAUSES_SHOWN) {
    byId("causes").append(row("td", "", `and ${number(sorted.length - CAUSES_SHOWN)} more causes`));
  }
}

function drawSelection() {
  const { pair, capability, cause, verdict, search } = view();
  const words = searchWords();
  const selected = checks.filter((check) =>
    (!pair || check.pair.name === pair) && (!capability || check.job.capability === capability) &&
    (!verdict || check.verdict === verdict || (verdict === "other" && check.verdict !== "PASS")) &&
    (!cause || check.cause === cause) && check.matches(words));
  const chosen = data.pairs.find(({ name }) => name === pair);
  byId("selection-title").textContent =
    [capability ?? "All checks", chosen && pairTitle(chosen), cause].filter(Boolean).join(" · ");
  if (byId("search").value !== (search ?? "")) byId("search").value = search ?? "";
  byId("verdict").value = verdict ?? "";
  for (const link of byId("grid").querySelectorAll("a")) {
    const current = link.dataset.pair === pair && link.dataset.capability === (capability ?? "");
    link.ariaCurrent = current ? "true" : null;
  }
  const tally = new Tally();
  selected.forEach((check) => tally.add(check));
  byId("found").textContent = tally.words || "No check matches.";
  drawCauses(selected);
  drawRows(byId("checks"), selected, (check) => checkRow(check, [badge(check)]));
}

// The comparison

function readDifferences() {
  const jobs = new Map(data.pairs.flatMap((pair) => pair.jobs.map((job) => [`${pair.name}/${job.name}`, job])));
  return data.comparison.differences.map(([kind, pairText, jobText, was, is]) => {
    const [pairName, jobName] = [data.texts[pairText], data.texts[jobText]];
    const pair = data.pairs.find(({ name }) => name === pairName) ?? { debugger: pairName };
    const before = was && new Check(pair, { name: jobName }, was);
    const after = is && new Check(pair, jobs.get(`${pairName}/${jobName}`), is);
    return { title: data.comparison.titles[kind], before, after, latest: after ?? before };
  });
}
const differences = data.comparison ? readDifferences() : [];

function drawComparison() {
  const { titles, unchanged } = data.comparison;
  const wanted = view().change;
  const looks = [FAILED, FAILED, PASSED, SKIPPED, SKIPPED];
  byId("changes").replaceChildren(...titles.map((title, at) => {
    const size = differences.filter((difference) => difference.title === title).length;
    return element("a", {
      class: (size > 0 ? looks[at] : SKIPPED).style,
      href: address({ change: title === wanted ? "" : title }),
      "aria-current": title === wanted ? "true" : undefined,
    }, `${title}: ${number(size)}`);
  }), `unchanged: ${number(unchanged)}`);
  const words = searchWords();
  drawRows(byId("differences"),
    differences.filter(({ title, latest }) => (!wanted || title === wanted) && latest.matches(words)),
    ({ before, after, latest }) => checkRow(latest, [badge(before), "→ ", badge(after)]));
}

// The page

function drawHeader() {
  const total = new Tally();
  checks.forEach((check) => total.add(check));
  const standing = data.status === 0 ? PASSED : FAILED;
  const verdict = data.status === 0 ? "As expected" : data.gaps.length > 0 ? "Incomplete"
    : data.status === 1 ? "Not as expected" : "Nothing tested";
  byId("status").className = standing.style;
  byId("status").textContent = `${standing.sign} ${verdict}: ${total.words || "no results"}`;
  byId("gaps").append(...data.gaps.map((gap) => element("li", {}, gap)));
  const devices = new Set(data.pairs.map((pair) => pair.device));
  byId("about").textContent = [data.started, `cldbg ${data.version}`, ...devices].filter(Boolean).join(" · ");
}

function draw() {
  drawSelection();
  if (data.comparison) drawComparison();
}

byId("verdict").append(new Option("every verdict", ""), new Option("all but PASS", "other"),
  ...[...new Set(checks.map((check) => check.verdict))].map((verdict) => new Option(verdict)));
byId("verdict").addEventListener("change", (event) => change({ verdict: event.target.value }));
byId("search").addEventListener("input", (event) => change({ search: event.target.value }));
byId("reset").addEventListener("click", () => { location.hash = ""; });
byId("comparison").hidden = !data.comparison;
addEventListener("hashchange", draw);
drawHeader();
drawGrid();
draw();
