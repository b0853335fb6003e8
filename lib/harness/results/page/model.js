"use strict";
// The results as objects, from the data that html.cpp puts in the page; searching them; and the
// view, which lives in the address's fragment so that it can be linked to.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

// Each has a sign, so that colour is never needed. Checks are listed in order of rank.
const PASSED = { style: "passed", sign: "✓", words: ["passed"], legend: "all pass", rank: 4 };
const SKIPPED = { style: "skipped", sign: "–", words: ["skipped"], legend: "not tested", rank: 3 };
const KNOWN = { style: "known", sign: "△", words: ["known failure", "known failures"], legend: "known failures", rank: 2 };
const FIXED = { style: "passed", sign: "✓", words: ["known failure now passes", "known failures now pass"], rank: 1 };
const FAILED = { style: "failed", sign: "✗", words: ["failed"], legend: "unexplained failures", rank: 0 };

const MEANINGS = {
  PASS: "The answer was right.",
  FAIL: "The answer was wrong, and no known failure explains it.",
  KFAIL: "A known failure that is the debugger's fault.",
  XFAIL: "A known failure that is the fault of the runtime or its compiler.",
  KPASS: "A known failure of the debugger that now passes.",
  XPASS: "A known failure of the runtime that now passes.",
  UNSUPPORTED: "The check was skipped, because the device or the debugger lacks a feature.",
  UNTESTED: "The test did not make the check.",
  UNRESOLVED: "The check could not be made, because something before it broke.",
  ERROR: "Something broke outside any check.",
};

// The data numbers standings as Standing in run.hpp does.
const verdicts = data.verdicts.map(([name, standing]) => ({
  name,
  standing: ["KPASS", "XPASS"].includes(name) ? FIXED : [PASSED, SKIPPED, KNOWN, FAILED][standing],
}));

const causeNotes = new Map([...data.comparison?.earlier.causes ?? [], ...data.causes]
  .map((note) => [note.id, note]));

const number = (value) => value.toLocaleString("en");
const pairTitle = (pair) => [pair.debugger, pair.runtime].filter(Boolean).join(" on ");
const sumLine = ({ verdict, job, name, known }) =>
  [verdict, job.name, name].filter(Boolean).join(": ") +
  (known ? ` (PRMS${verdict === "KFAIL" ? ":" : ""} ${known})` : "");

// "the debugger's fault · wrong answer · particular to OpenCL"
const noteTitle = (note) =>
  [note.owner && `the ${note.owner}'s fault`, note.kind, note.scope].filter(Boolean).join(" · ");

const searchable = (...texts) => texts.join(" ").toLowerCase().replace(/\s+/g, " ").trim();

class Check {
  // INDEX is its place among the job's results. A result of the earlier run has none.
  constructor(pair, job, fields, index) {
    Object.assign(this, { pair, job, fields, index });
    this.verdict = verdicts[fields[0]].name;
    this.standing = verdicts[fields[0]].standing;
    this.name = data.texts[fields[1]];
    this.known = data.texts[fields[2]];
  }

  get details() {
    const details = [];
    for (let at = 3; at < this.fields.length; at += 2) {
      details.push([data.texts[this.fields[at]], data.texts[this.fields[at + 1]]]);
    }
    return details;
  }

  detail(wanted) { return this.details.find(([key]) => key === wanted)?.[1] ?? ""; }

  get note() { return causeNotes.get(this.known || this.detail("fixed")); }
  get involvesDebugger() { return this.detail("debugger") !== "none"; }
  get place() { return [this.job.name, data.pairs.length > 1 && pairTitle(this.pair)].filter(Boolean); }

  // Older results name the command only where a check has failed.
  get repeat() {
    const fromDetails = (fields) => new Check(this.pair, this.job, fields).detail("repeat");
    return this.job.repeat ||= this.job.results?.map(fromDetails).find(Boolean) ?? this.detail("repeat");
  }

  get cause() {
    if (this.verdict === "PASS") return "";
    if (this.detail("flaky")) return "flaky";
    const stated = this.known || this.detail("fixed") || this.detail("cause").split("\n")[0];
    if (stated) return stated;
    if (this.detail("truth")) return this.detail("finding") || this.detail("truth");
    if (this.detail("stage") && this.detail("stage") !== "check") return `stage ${this.detail("stage")}`;
    return this.detail("seen") ? "wrong answer" : "no cause given";
  }

  // What tells it from other checks. It begins as the check does in cldbg.sum.
  get ownText() {
    return this.own ??= searchable(sumLine(this),
      ...this.details.filter(([key]) => key !== "repeat").map((detail) => detail.join(": ")),
      this.cause, this.note && noteTitle(this.note), this.job.capability, pairTitle(this.pair), this.pair.name);
  }

  // That, and what is shown for many checks alike.
  get allText() {
    return this.all ??= searchable(this.ownText, this.detail("repeat"), this.job.repeat,
      MEANINGS[this.verdict], this.note?.explanation.replaceAll("`", ""));
  }
}

// Gives each item an id for the address. Of several with one name, the second is "#2 of NAME".
function giveIds(items, nameOf) {
  const uses = new Map();
  for (const item of items) {
    const name = nameOf(item);
    uses.set(name, (uses.get(name) ?? 0) + 1);
    item.id = uses.get(name) === 1 ? name : `#${uses.get(name)} of ${name}`;
  }
  return items;
}

const fullName = (check) => `${check.pair.name}: ${check.job.name}: ${check.name}`;

for (const pair of data.pairs) {
  for (const job of pair.jobs) job.checks = job.results.map((fields, at) => new Check(pair, job, fields, at));
}
const checks = giveIds(data.pairs.flatMap((pair) => pair.jobs.flatMap((job) => job.checks)), fullName)
  .sort((left, right) => left.standing.rank - right.standing.rank);

function readDifferences({ differences, titles, earlier }) {
  const jobs = new Map(data.pairs.flatMap((pair) => pair.jobs.map((job) => [`${pair.name}/${job.name}`, job])));
  return giveIds(differences.map(([change, pairText, jobText, fields, index]) => {
    const [pairName, jobName] = [data.texts[pairText], data.texts[jobText]];
    const pair = [...data.pairs, ...earlier.pairs].find(({ name }) => name === pairName);
    const before = fields && new Check(pair, { name: jobName }, fields);
    const after = index === null ? null : jobs.get(`${pairName}/${jobName}`).checks[index];
    return { title: titles[change], before, after, latest: after ?? before };
  }), ({ latest }) => "change of " + fullName(latest));
}
const differences = data.comparison ? readDifferences(data.comparison) : [];

class Tally extends Map {
  add(standing, count = 1) { this.set(standing, this.of(standing) + count); }
  of(standing) { return this.get(standing) ?? 0; }
  get worst() { return [FAILED, KNOWN, PASSED, FIXED].find((standing) => this.of(standing)) ?? SKIPPED; }

  get words() {
    return [PASSED, FAILED, FIXED, KNOWN, SKIPPED].filter((standing) => this.of(standing)).map((standing) =>
      `${number(this.of(standing))} ${standing.words.at(this.of(standing) === 1 ? 0 : -1)}`).join(", ");
  }

  // Rounded down, so that 100% means all.
  get share() {
    const passed = this.of(PASSED) + this.of(FIXED);
    const tried = passed + this.of(KNOWN) + this.of(FAILED);
    if (tried === 0) return "";
    return tried === passed ? "100%" : (Math.floor(passed * 1000 / tried) / 10).toFixed(1) + "%";
  }
}

function tallyOf(someChecks) {
  const tally = new Tally();
  for (const check of someChecks) tally.add(check.standing);
  return tally;
}

function tallyOfPairs(pairs) {
  const tally = new Tally();
  for (const pair of pairs) pair.counts.forEach((count, at) => tally.add(verdicts[at].standing, count));
  return tally;
}

// The narrowest reading of the query that some check matches: one phrase, as when a line is pasted,
// or else each word and "quoted phrase" by itself. A check's own text goes before what it shares.
function searchFor(query = "") {
  const phrase = searchable(query);
  if (!phrase) return { matches: () => true, reading: "" };
  const terms = [...phrase.matchAll(/"([^"]*)"|[^ ]+/g)].map(([word, quoted]) => quoted ?? word);
  const readings = [[[phrase], "with this phrase"], [terms, "with all these words"]]
    .flatMap(([wanted, reading]) => ["ownText", "allText"].map((text) => ({
      matches: (check) => wanted.every((term) => check[text].includes(term)),
      reading: phrase.includes(" ") && (wanted.length > 1 ? reading : "with this phrase"),
    })));
  return readings.find(({ matches }) =>
    checks.some(matches) || differences.some(({ latest }) => matches(latest))) ?? readings[0];
}

const view = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const addressOf = (fields) => "#" + new URLSearchParams(Object.entries(fields).filter(([, value]) => value));

// The present view with CHANGES, and with no opened check unless they name one.
const address = (changes) => addressOf({ ...view(), check: "", ...changes });

// The view that the page shows.
let drawnView = {};

// Puts into the address what the reader has changed in place, with no new step for Back.
function rewrite(changes) {
  history.replaceState(null, "", address(changes));
  drawnView = view();
}
