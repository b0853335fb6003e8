// An audit's figures, and a kernel's source with each line's variables.

const TRUTHS = new Map([
  ["right", { sign: "✓", style: "passed", title: "right" }],
  ["grouped", { sign: "▤", style: "known", title: "in group's array" }],
  ["wrong", { sign: "✗", style: "failed", title: "wrong" }],
  ["missing", { sign: "?", style: "known", title: "missing" }],
  ["undecided", { sign: "–", style: "skipped", title: "undecided" }],
]);

// What stands in a recorded or a shown value in place of a number.
const PLACEHOLDERS = new Map([
  ["<racing>", "Another work-item may be changing this part, so it is not compared."],
  ["<unwritten>", "The kernel has not written this part yet, so it is not compared."],
  ["<not recorded>", "The recording does not hold this part, so it is not compared."],
  ["<optimized out>", "The debugger knows the name, but has no value for it."],
  ["<synthetic pointer>", "The debugger has no address for this part."],
  ["<missing>", "The debugger does not know the name."],
  ["<outside the kernel>", "The name means something outside the kernel, such as a function of the C library."],
  ["<unasked>", "The debugger was not asked at this stop."],
  ["{{{", "An array [z][y][x] with an element for each work-item of the group, as PoCL 3 documents it."],
]);

const isFloors = (job) => Boolean(job.checks[0]?.detail("floor"));
const isAudit = (job) => job.capability === "audit" || Boolean(job.checks[0]?.detail("truth")) || isFloors(job);
const variablesOf = (jobs) => jobs.flatMap((job) => job.checks).filter((check) => check.detail("variable"));
const isVariableWith = (truth) => (check) => Boolean(check.detail("variable")) && check.detail("truth") === truth;
const breakageOf = (job) => job.checks.find((check) => check.standing === FAILED && check.detail("stage"));

const audits = data.pairs.flatMap((pair) => pair.jobs.filter((job) => isAudit(job) && !isFloors(job))
  .map((job) => ({ pair, job, key: `${pair.name}: ${job.name}` })));
const shownTruths = [...TRUTHS].filter(([truth]) => truth !== "grouped" || checks.some(isVariableWith(truth)));

function truthRow(pair) {
  const variables = variablesOf(pair.jobs);
  return element("tr", {}, element("th", { scope: "row", title: pair.device }, pairTitle(pair)),
    ...shownTruths.map(([truth, { sign, style, title }]) => {
      const count = variables.filter(isVariableWith(truth)).length;
      const tally = new Tally([[PASSED, count], [KNOWN, variables.length - count]]);
      return element("td", { class: count > 0 ? style : undefined, "data-title": `${sign} ${title}` },
        element("a", { href: addressOf({ pair: pair.name, truth }) },
          tally.share || "–", element("small", {}, number(count))));
    }));
}

// "sum", or "stop" and "backtrace" for the line's own checks.
const subjectOf = (check) => check.detail("variable") || check.name.split(": ").at(-1);

function truthChip(check) {
  const { sign, style, title } = TRUTHS.get(check.detail("truth"));
  return element("span", { class: "chip " + (check.standing === FAILED ? "failed" : style), title }, `${sign} ${subjectOf(check)}`);
}

// Explains the placeholders in the values of SOME_CHECKS.
function placeholdersView(someChecks) {
  const values = someChecks.map((check) => check.detail("recorded") + check.detail("shown")).join();
  const used = [...PLACEHOLDERS].filter(([text]) => values.includes(text));
  return used.length > 0 && element("dl", { class: "placeholders" },
    ...used.flatMap(([text, meaning]) => [element("dt", {}, text), element("dd", {}, meaning)]));
}

// The link leaves out the filters, which might hide its check. PLACE goes into the address that it
// leaves too, so that Back returns to the line.
function checkLink(check, place, text) {
  const link = element("a", { href: addressOf({ ...place, check: check.id }) }, text);
  link.addEventListener("click", () => history.replaceState(null, "", address(place)));
  return link;
}

function variableRow(check, place) {
  const finding = [check.detail("finding"), check.known].filter(Boolean).join(" · ");
  const lost = check.detail("lost") && `Lost in: ${check.detail("lost")}`;
  return element("tr", {},
    element("th", { scope: "row" }, truthChip(check)),
    element("td", { class: "value", "data-title": "Recorded" }, check.detail("recorded")),
    element("td", { class: "value", "data-title": "Shown" }, check.detail("shown")),
    element("td", {}, checkLink(check, place, finding || check.detail("truth")),
      ...[[check.detail("visit"), check.detail("evidence")].filter(Boolean).join(". "), check.detail("location"), lost]
        .map((text) => text && element("small", {}, text))));
}

// PLACE is the kernel and the line, as the address has them.
function sourceRow(line, text, lineChecks, place) {
  const code = [element("span", { class: "number" }, String(line)), element("code", {}, text)];
  if (!lineChecks) return element("div", { class: "line" }, ...code);
  const marked = lineChecks.filter((check) => check.detail("variable") || check.detail("finding"));
  const summary = element("summary", { class: "line" }, ...code, element("span", { class: "chips" }, ...marked.map(truthChip)));
  const row = element("details", { "data-line": place.line }, summary);
  row.fill = () => row.children.length > 1 || row.append(element("div", { class: "variables" },
    element("table", {},
      element("tr", { class: "titles" }, ...["", "Recorded", "Shown", "Finding"].map((title) => element("th", { scope: "col" }, title))),
      ...lineChecks.map((check) => variableRow(check, place))),
    placeholdersView(lineChecks)));
  summary.addEventListener("click", () => {
    row.fill();
    if (!row.open || view().line === place.line) rewrite({ ...place, line: !row.open && place.line });
  });
  return row;
}

// For each file, the text of its lines. An older log holds only those around each stop.
function sourcesOf(job) {
  const { stops = [], source = [] } = JSON.parse(byId(job.transcript)?.textContent ?? "{}");
  const files = new Map();
  for (const [file, line, text] of [...stops.map((stop) => [stop.file, stop.line, ""]), ...source]) {
    files.set(file, (files.get(file) ?? new Map()).set(line, text));
  }
  return files;
}

function drawAuditedSource({ job, key }) {
  const byPlace = new Map();
  for (const check of job.checks) byPlace.set(check.detail("at"), [...byPlace.get(check.detail("at")) ?? [], check]);
  const rows = job.checks.filter((check) => check.standing === FAILED && !check.detail("truth")).map((check) =>
    element("p", { class: "failed" }, checkLink(check, { kernel: key }, check.name), ": ", check.detail("cause")));
  const files = sourcesOf(job);
  for (const [file, lines] of files) {
    rows.push(element("p", { class: "path" }, ...breakable(file)));
    for (const [line, text] of [...lines].sort(([left], [right]) => left - right)) {
      if (line > 1 && !lines.has(line - 1)) rows.push(element("div", { class: "line quiet" }, element("span", { class: "number" }, "⋮")));
      const place = { kernel: key, line: files.size > 1 ? `${file}:${line}` : String(line) };
      rows.push(sourceRow(line, text, byPlace.get(`${file}:${line}`), place));
    }
  }
  byId("audited-source").replaceChildren(...rows.length > 0 ? rows : [quiet("The log of this audit holds no source.")]);
}

let drawnAudit;

// Shows the kernel and the line of the address. Without them, it keeps what it shows, and at first
// that is the worst line of the first red kernel. Returns the line's row if the address names one.
function drawChosenAudit() {
  const { kernel, line } = view();
  const chosen = audits.find(({ key }) => key === kernel) ?? drawnAudit ??
    audits.find(({ job }) => job.checks.some((check) => check.standing === FAILED)) ?? audits[0];
  const isNew = chosen !== drawnAudit;
  if (isNew) drawAuditedSource(drawnAudit = chosen);
  byId("audited-kernel").value = chosen.key;
  const source = byId("audited-source");
  const named = [...source.querySelectorAll("details")].find((row) => row.dataset.line === line);
  const opened = named ?? (isNew && (source.querySelector(".chip.failed") ?? source.querySelector(".chip"))?.closest("details"));
  if (opened) {
    opened.fill();
    opened.open = true;
  }
  return named;
}

function figuresOf(job) {
  const breakage = breakageOf(job);
  if (breakage) return `the audit failed at the stage ${breakage.detail("stage")}`;
  const variables = variablesOf([job]);
  if (variables.length === 0) return "not audited";
  return ["wrong", "missing"].map((truth) => `${number(variables.filter(isVariableWith(truth)).length)} ${truth}`).join(", ");
}

function drawAudits() {
  byId("audit").hidden = audits.length === 0;
  if (audits.length === 0) return;
  byId("truths").append(
    element("tr", { class: "titles" }, element("td", {}),
      ...shownTruths.map(([, { sign, title }]) => element("th", { scope: "col" }, `${sign} ${title}`))),
    ...data.pairs.filter((pair) => pair.jobs.some(isAudit)).map(truthRow));
  const chooser = byId("audited-kernel");
  chooser.append(...audits.map(({ pair, job, key }) => new Option(`${job.name}, ${pairTitle(pair)}: ${figuresOf(job)}`, key)));
  chooser.addEventListener("change", () => {
    rewrite({ kernel: chooser.value, line: "" });
    drawChosenAudit();
  });
}
