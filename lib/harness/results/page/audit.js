// An audit's figures, and a kernel's source with each line's variables.

const TRUTHS = new Map([
  ["right", { sign: "✓", style: "passed" }],
  ["wrong", { sign: "✗", style: "failed" }],
  ["missing", { sign: "?", style: "known" }],
  ["undecided", { sign: "–", style: "skipped" }],
]);

const isAudit = (job) => job.capability === "audit" || Boolean(job.checks[0]?.detail("truth"));
const variablesOf = (jobs) => jobs.flatMap((job) => job.checks).filter((check) => check.detail("variable"));
const withTruth = (variables, truth) => variables.filter((check) => check.detail("truth") === truth);
const audits = data.pairs.flatMap((pair) => pair.jobs.filter(isAudit).map((job) => ({ pair, job })));

function truthRow(pair) {
  const variables = variablesOf(pair.jobs);
  return element("tr", {}, element("th", { scope: "row", title: pair.device }, pairTitle(pair)),
    ...[...TRUTHS].map(([truth, { style }]) => {
      const count = withTruth(variables, truth).length;
      const tally = new Tally([[PASSED, count], [KNOWN, variables.length - count]]);
      return element("td", { class: count > 0 ? style : undefined },
        element("a", { href: addressOf({ pair: pair.name, search: `truth: ${truth}` }) },
          tally.share || "–", element("small", {}, number(count))));
    }));
}

// "sum", or "stop" and "backtrace" for the line's own checks.
const subjectOf = (check) => check.detail("variable") || check.name.split(": ").at(-1);

function truthChip(check) {
  const { sign, style } = TRUTHS.get(check.detail("truth"));
  return element("span", { class: "chip " + style, title: check.detail("truth") }, `${sign} ${subjectOf(check)}`);
}

function variableRow(check) {
  const finding = [check.detail("finding"), check.known].filter(Boolean).join(" · ");
  return element("tr", {},
    element("th", { scope: "row" }, truthChip(check)),
    element("td", { class: "value" }, check.detail("recorded")),
    element("td", { class: "value" }, check.detail("shown")),
    element("td", {}, element("a", { href: addressOf({ ...view(), check: check.id }) }, finding || check.detail("truth")),
      element("small", {}, [check.detail("visit"), check.detail("evidence")].filter(Boolean).join(". ")),
      element("small", {}, check.detail("location"))));
}

function sourceRow(line, text, lineChecks) {
  const code = [element("span", { class: "number" }, String(line)), element("code", {}, text)];
  if (!lineChecks) return element("div", { class: "line" }, ...code);
  const marked = lineChecks.filter((check) => check.detail("variable") || check.detail("finding"));
  const row = element("details", {},
    element("summary", { class: "line" }, ...code, element("span", { class: "chips" }, ...marked.map(truthChip))));
  row.addEventListener("toggle", () => row.children.length > 1 || row.append(element("div", { class: "scroll" },
    element("table", {}, element("tr", {}, ...["", "Recorded", "Shown", "Finding"].map((title) => element("th", { scope: "col" }, title))),
      ...lineChecks.map(variableRow)))));
  return row;
}

// For each file, the text of its lines. The log holds those around each stop.
function sourcesOf(job) {
  const files = new Map();
  for (const { file, line, source } of JSON.parse(byId(job.transcript)?.textContent ?? "{}").stops ?? []) {
    files.set(file, new Map([[line, ""], ...files.get(file) ?? [], ...source]));
  }
  return files;
}

function drawAuditedSource({ job }) {
  const byPlace = new Map();
  for (const check of job.checks) byPlace.set(check.detail("at"), [...byPlace.get(check.detail("at")) ?? [], check]);
  const rows = [];
  for (const [file, lines] of sourcesOf(job)) {
    rows.push(element("p", { class: "path" }, ...breakable(file)));
    for (const [line, text] of [...lines].sort(([left], [right]) => left - right)) {
      if (line > 1 && !lines.has(line - 1)) rows.push(element("div", { class: "line quiet" }, element("span", { class: "number" }, "⋮")));
      rows.push(sourceRow(line, text, byPlace.get(`${file}:${line}`)));
    }
  }
  byId("audited-source").replaceChildren(...rows.length > 0 ? rows : [quiet("The log of this audit holds no source.")]);
  const worst = byId("audited-source").querySelector(".failed") ?? byId("audited-source").querySelector(".chip");
  if (worst) worst.closest("details").open = true;
}

function drawAudits() {
  byId("audit").hidden = audits.length === 0;
  if (audits.length === 0) return;
  byId("truths").append(
    element("tr", {}, element("td", {}), ...[...TRUTHS].map(([truth, { sign }]) => element("th", { scope: "col" }, `${sign} ${truth}`))),
    ...data.pairs.filter((pair) => pair.jobs.some(isAudit)).map(truthRow));
  const keyOf = ({ pair, job }) => `${pair.name}: ${job.name}`;
  const chooser = byId("audited-kernel");
  chooser.append(...audits.map((audit) => {
    const variables = variablesOf([audit.job]);
    const figures = ["wrong", "missing"].map((truth) => `${number(withTruth(variables, truth).length)} ${truth}`);
    return new Option(`${audit.job.name}, ${pairTitle(audit.pair)}: ${figures.join(", ")}`, keyOf(audit));
  }));
  const firstRed = audits.findIndex(({ job }) => job.checks.some((check) => check.standing === FAILED));
  const linked = audits.findIndex((audit) => keyOf(audit) === view().kernel);
  chooser.selectedIndex = [linked, firstRed, 0].find((index) => index >= 0);
  chooser.addEventListener("change", () => {
    history.replaceState(null, "", address({ kernel: chooser.value }));
    drawAuditedSource(audits[chooser.selectedIndex]);
  });
  drawAuditedSource(audits[chooser.selectedIndex]);
}
