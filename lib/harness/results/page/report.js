// The page's sections, and what moves between its views.

const CHECKS_AT_ONCE = 200;
const CAUSES_AT_ONCE = 10;

// However many items there are, only SIZE of them are drawn at first: those around the one at START.
function drawRows(parent, items, makeRow, size, start = 0) {
  let first = start - start % size;
  let end = first + size;
  const reveal = (from, to, place) => {
    const rows = items.slice(from, to).map(makeRow);
    place(...rows);
    label();
    rows[0].querySelector("summary, a").focus();
  };
  const earlier = button("", () => reveal(first -= size, first + size, (...rows) => earlier.after(...rows)), "earlier");
  const more = button("", () => reveal(end, end += size, (...rows) => more.before(...rows)), "more");
  const label = () => {
    Object.assign(earlier, { hidden: first === 0, textContent: `Show earlier (${number(first)} left)` });
    Object.assign(more, { hidden: end >= items.length, textContent: `Show more (${number(items.length - end)} left)` });
  };
  parent.replaceChildren(earlier, ...items.slice(first, end).map(makeRow), more);
  label();
}

function drawResults(parent, items, makeRow) {
  const { check } = view();
  drawRows(parent, items, makeRow, CHECKS_AT_ONCE, Math.max(0, items.findIndex(({ id }) => id === check)));
}

// "76", or "4 of 76".
const partOf = (some, all) => (some.length < all.length ? `${number(some.length)} of ` : "") + number(all.length);

function showHeading(id) {
  byId(id).focus({ preventScroll: true });
  byId(id).scrollIntoView();
}

// The grid

// A check that involved no debugger is in no share, but its failure still marks the cell.
function gridCell(inCell, pair, capability) {
  const all = tallyOf(inCell);
  const shared = tallyOf(inCell.filter((check) => check.involvesDebugger));
  const { sign, style } = all.of(FAILED) ? FAILED : shared.worst;
  const link = element("a", {
    href: addressOf({ pair: pair.name, capability }),
    title: all.words || "not run",
    "data-pair": pair.name,
    "data-capability": capability,
  }, `${sign} ${shared.share}`);
  if (all.of(FAILED)) link.append(element("small", {}, `${number(all.of(FAILED))} failed`));
  link.addEventListener("click", () => link.hash === location.hash && showHeading("selection-title"));
  return element("td", { class: style }, link);
}

function drawGrid() {
  const rows = new Map(); // By capability; "" is the total.
  const row = (name) => rows.get(name) ??
    rows.set(name, new Map(data.pairs.map((pair) => [pair, []]))).get(name);
  for (const check of checks.filter(({ job }) => !isAudit(job))) {
    for (const name of ["", check.job.capability]) row(name).get(check.pair).push(check);
  }
  byId("shares").hidden = rows.size === 0;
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

function causeRow({ check, size }, isWhole) {
  const { note, cause } = check;
  const firstSentence = note?.explanation.match(/^(`[^`]*`|[^])*?(\.(?=\s)|$)/)[0];
  return element("div", { class: "cause" },
    element("p", {}, badge(check), " ", element("a", { href: address({ cause, line: "" }) }, cause), " ",
      element("span", { class: "place" }, `${number(size)} ${size === 1 ? "check" : "checks"}`), " ",
      note && !isWhole && element("span", { class: "owner" }, noteTitle(note))),
    note && (isWhole ? noteView(note) : quiet(...prose(firstSentence))));
}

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
  drawRows(byId("causes"), sorted, (group) => causeRow(group, sorted.length === 1), CAUSES_AT_ONCE);
}

function drawSelection(found) {
  const { pair, capability, cause, verdict, truth, search } = view();
  const selected = checks.filter((check) =>
    (!pair || check.pair.name === pair) && (!capability || check.job.capability === capability) &&
    (!verdict || check.verdict === verdict || (verdict === "other" && check.verdict !== "PASS")) &&
    (!cause || check.cause === cause) && (!truth || isVariableWith(truth)(check)) && found.matches(check));
  const chosen = data.pairs.find(({ name }) => name === pair);
  byId("selection-title").textContent =
    [capability ?? (truth ? `Variables: ${TRUTHS.get(truth)?.title ?? truth}` : "All checks"), chosen && pairTitle(chosen), cause].filter(Boolean).join(" · ");
  if (byId("search").value !== (search ?? "")) byId("search").value = search ?? "";
  byId("verdict").value = verdict ?? "";
  for (const link of byId("grid").querySelectorAll("a")) {
    const current = link.dataset.pair === pair && link.dataset.capability === (capability ?? "");
    link.ariaCurrent = current ? "true" : null;
  }
  const tally = tallyOf(selected);
  const part = selected.length < checks.length && `${partOf(selected, checks)} checks:`;
  byId("found").textContent = tally.words ? [part, tally.words, found.reading].filter(Boolean).join(" ") : "No check matches.";
  drawCauses(selected);
  drawResults(byId("checks"), selected, checkRow);
}

// The comparison

const differencesOf = (title) => differences.filter((difference) => difference.title === title);

function incompleteness({ partial, gaps }) {
  const isUntold = partial && !gaps.some((gap) => gap.endsWith(partial));
  return [...isUntold ? [`a partial run, with ${partial}`] : [], ...gaps].map((gap) => element("li", {}, gap));
}

function drawEarlierRun({ name, earlier, untested }) {
  byId("earlier").append(
    element("p", {}, "The earlier run is ", element("code", {}, ...breakable(name)),
      ...earlier.started ? [", from ", element("time", {}, earlier.started)] : [], "."),
    element("ul", {}, ...earlier.pairs.map((pair) =>
      element("li", {}, `${pairTitle(pair)}: ${tallyOfPairs([pair]).words || "no results"}`)),
    ...incompleteness(earlier)),
    ...untested.map((pair) => element("p", { class: "failed" }, `Neither run passed a check with ${pair}.`)));
  byId("changes").append(...data.comparison.titles.map((title) => {
    const ofKind = differencesOf(title);
    return element("a", { class: lookOfChange(title, ofKind).style, "data-change": title }, `${title}: ${number(ofKind.length)}`);
  }), `unchanged: ${number(data.comparison.unchanged)}`);
}

function lookOfChange(title, ofKind) {
  const [regressions, vanished, fixes] = data.comparison.titles;
  if (ofKind.length === 0) return SKIPPED;
  if (title === fixes) return PASSED;
  const isWorse = title === regressions || title === vanished || ofKind.some(({ after }) => after?.standing === FAILED);
  return isWorse ? FAILED : SKIPPED;
}

function drawDifferences(found) {
  const wanted = view().change;
  for (const link of byId("changes").querySelectorAll("a")) {
    const current = link.dataset.change === wanted;
    link.href = address({ change: !current && link.dataset.change, line: "" });
    link.ariaCurrent = current ? "true" : null;
  }
  const kinds = data.comparison.titles.filter((title) => (!wanted || title === wanted) && differencesOf(title).length > 0);
  byId("differences").replaceChildren(...kinds.flatMap((title) => {
    const matching = differencesOf(title).filter(({ latest }) => found.matches(latest));
    const list = element("div", {});
    drawResults(list, matching, differenceRow);
    return [heading(`${title[0].toUpperCase()}${title.slice(1)}: ${partOf(matching, differencesOf(title))}`), list];
  }));
}

// What "cldbg compare" would fail for, such as "76 regressions, 1 vanished check".
function worsening() {
  const [regressions, vanished, , added] = (data.comparison?.titles ?? []).map(differencesOf);
  const failing = added?.filter(({ after }) => after.standing === FAILED);
  return [[regressions, "regression"], [vanished, "vanished check"], [failing, "new failure"]]
    .filter(([found]) => found?.length > 0)
    .map(([found, noun]) => `${number(found.length)} ${noun}${found.length === 1 ? "" : "s"}`).join(", ");
}

// The page

function outcome() {
  if (data.status === 0) return "As expected";
  if (data.gaps.length > 0) return "Incomplete";
  return data.status === 1 ? "Not as expected" : "Nothing tested";
}

function drawHeader() {
  const worse = worsening();
  const standing = data.status === 0 && !worse ? PASSED : FAILED;
  const verdict = [worse && `Worse than the earlier run: ${worse}.`, worse && data.status === 0 ? "This run" : outcome()];
  byId("status").className = standing.style;
  byId("status").textContent = `${standing.sign} ${verdict.filter(Boolean).join(" ")}: ${tallyOfPairs(data.pairs).words || "no results"}`;
  byId("gaps").append(...incompleteness(data));
  const devices = new Set(data.pairs.map((pair) => pair.device));
  byId("about").textContent = [data.started, `cldbg ${data.version}`, ...devices].filter(Boolean).join(" · ");
}

function drawVerdicts() {
  const present = new Set(checks.map((check) => check.verdict));
  byId("verdict").append(new Option("every verdict", ""), new Option("all but PASS", "other"),
    ...[...present].map((verdict) => new Option(verdict)));
  const explained = Object.keys(MEANINGS).filter((name) => present.has(name) || name === "KFAIL" || name === "XFAIL");
  byId("meanings").append(...explained.flatMap((verdict) => [
    element("dt", {}, badge({ verdict, standing: verdicts.find(({ name }) => name === verdict).standing })),
    element("dd", {}, MEANINGS[verdict])]));
}

function draw() {
  drawnView = view();
  const found = searchFor(drawnView.search);
  drawSelection(found);
  if (data.comparison) drawDifferences(found);
}

// For a control, which keeps the focus.
function change(changes) {
  rewrite(changes);
  draw();
}

function showCheck(id) {
  const row = [...document.querySelectorAll("details")].find((details) => details.dataset.id === id);
  if (!row) {
    byId("found").textContent = `The check "${id}" is not in this view.`;
    return showHeading("selection-title");
  }
  row.fill();
  row.open = true;
  showRow(row);
}

function showRow(row) {
  row.querySelector("summary").focus({ preventScroll: true });
  row.scrollIntoView();
}

// For a link or a new address: the window and the focus go to what it has chosen.
function follow() {
  const before = drawnView;
  draw();
  const line = audits.length > 0 && drawChosenAudit();
  const differs = (key) => drawnView[key] !== before[key];
  if (drawnView.check) showCheck(drawnView.check);
  else if (line && (differs("line") || differs("kernel") || before.check)) showRow(line);
  else if (["pair", "capability", "cause", "verdict", "truth", "search"].some(differs)) showHeading("selection-title");
  else if (data.comparison && differs("change")) showHeading("comparison-title");
  else if (audits.length > 0 && differs("kernel")) showHeading("audit-title");
}

byId("verdict").addEventListener("change", (event) => change({ verdict: event.target.value }));
byId("search").addEventListener("input", (event) => change({ search: event.target.value }));
byId("reset").addEventListener("click", () => {
  history.pushState(null, "", "#");
  draw();
});
addEventListener("hashchange", follow);
history.scrollRestoration = "manual";
byId("comparison").hidden = !data.comparison;
drawHeader();
drawAudits();
drawGrid();
drawVerdicts();
if (data.comparison) drawEarlierRun(data.comparison);
follow();
