// One check's row, and what it shows when it is opened. Users' text only ever goes into text nodes.

function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.filter(Boolean));
  return node;
}

function button(text, action, style) {
  const node = element("button", { type: "button", class: style }, text);
  node.addEventListener("click", action);
  return node;
}

const quiet = (...children) => element("p", { class: "quiet" }, ...children);
const heading = (text) => element("h3", {}, text);
const block = (style, ...children) => element("pre", { class: style, tabindex: 0 }, ...children);

function badge(check) {
  if (!check) return element("span", { class: "badge skipped" }, "none");
  const { verdict, standing } = check;
  return element("span", { class: "badge " + standing.style, title: MEANINGS[verdict] }, `${standing.sign} ${verdict}`);
}

// A name may be longer than a narrow line. It then breaks after a sign, and not within a word.
const breakable = (text) => text.split(/(?<=[/:,([])(?=\w)/).flatMap((part) => [part, element("wbr", {})]);

// TEXT with each part between backticks as code.
const prose = (text) => text.split("`").map((part, at) => at % 2 ? element("code", {}, ...breakable(part)) : part);

function noteView(note) {
  return element("div", { class: "note" },
    element("p", {}, element("strong", {}, note.id), ": ", noteTitle(note)),
    note.explanation ? element("p", {}, ...prose(note.explanation)) : quiet("Its file gives no explanation."),
    note.reproducer && block("reproducer", note.reproducer));
}

function detailsView(check) {
  const details = check.details.filter(([key]) => key !== "repeat" && key !== "debugger");
  return details.length > 0 && element("dl", {},
    ...details.flatMap(([key, text]) => [element("dt", {}, key), element("dd", {}, ...breakable(text))]));
}

// LINES as text, with those from FIRST up to END marked.
function marked(lines, first, end) {
  const text = (from, to) => lines.slice(from, to).map((line) => line + "\n").join("");
  return [text(0, first), element("mark", {}, text(first, end)), text(end)];
}

// An audit has checks of lines on which the debugger never stopped.
function stopView({ file, line, source }, job) {
  const width = String(source.at(-1)?.[0]).length;
  const lines = source.map(([at, text]) => `${at === line ? "▶" : " "} ${String(at).padStart(width)}  ${text}`);
  const stop = source.findIndex(([at]) => at === line);
  return [heading(isAudit(job) ? "Its line" : "Where it had stopped"), element("p", { class: "path" }, ...breakable(`${file}:${line}`)),
    stop >= 0 && block("source", ...marked(lines, stop, stop + 1))];
}

// In the order of Excerpt::Kind in transcript.hpp.
const EXCERPT_KINDS = [
  { isPlaced: true, isOwn: true },
  { isPlaced: true, isOwn: true, remark: "These are the last lines. The whole transcript has the rest." },
  { isPlaced: true, remark: "This check asked nothing itself. These are the last lines before it." },
  { isPlaced: true, remark: "The transcript has no question of this check alone." },
  { remark: "The transcript was too long for this page, and this part was cut. The log has it." },
  { remark: "This result is not in the transcript." },
];

function wholeTranscript(lines, first, end) {
  const whole = block("whole", ...marked(lines, first, end));
  whole.hidden = true;
  const toggle = button("Whole transcript", () => {
    whole.hidden = !whole.hidden;
    toggle.ariaExpanded = String(!whole.hidden);
    if (whole.hidden) return;
    whole.scrollTop = whole.querySelector("mark").offsetTop - whole.clientHeight / 3;
    whole.focus({ preventScroll: true });
    whole.scrollIntoView({ block: "nearest" });
  });
  toggle.ariaExpanded = "false";
  return { toggle, whole };
}

function transcriptView({ job, index }) {
  const stored = byId(job.transcript);
  if (!stored) return { parts: [quiet("There is no transcript.")], actions: [] };
  const { lines, excerpts, stops } = JSON.parse(stored.textContent);
  const [kind, first, end, verdict, stop] = excerpts[index];
  const { isPlaced, isOwn, remark } = EXCERPT_KINDS[kind];
  const { toggle, whole } = wholeTranscript(lines, isOwn ? first : verdict, isPlaced ? verdict + 1 : 0);
  const log = "./" + job.log.split("/").map(encodeURIComponent).join("/");
  return {
    parts: [heading("Question and answer"), remark && quiet(remark),
      first < end && block("excerpt", lines.slice(first, end).join("\n")),
      ...stop === null ? [] : stopView(stops[stop], job)],
    actions: [toggle, element("a", { href: log }, job.log)],
    whole,
  };
}

// BEFORE and AFTER are a check's results in the earlier run and in this one. One may be missing.
function openedView({ id, before, after }) {
  const note = after?.note ?? before?.note;
  const { parts, actions, whole } = after ? transcriptView(after) : { parts: [], actions: [] };
  return element("div", { class: "opened" },
    quiet(after ? `${after.verdict}: ${MEANINGS[after.verdict]}` : "Only the earlier run has this check."),
    after && !after.involvesDebugger && quiet("It involved no debugger, so it is in no share."),
    after && detailsView(after),
    placeholdersView([before, after].filter(Boolean)),
    ...before?.details.length ? [heading(`In the earlier run: ${before.verdict}`), detailsView(before)] : [],
    note && noteView(note),
    ...parts,
    ...after?.repeat ? [heading("To repeat it"), block("repeat", after.repeat)] : [],
    element("p", { class: "actions" }, ...actions, element("a", { href: addressOf({ check: id }) }, "Link to this check")),
    whole);
}

function resultRow(item, badges) {
  const { name, place } = item.after ?? item.before;
  const row = element("details", { "data-id": item.id }, element("summary", {}, ...badges, " ",
    element("code", {}, ...breakable(name)), ...place.flatMap((part) => [" ", element("span", { class: "place" }, ...breakable(part))])));
  row.fill = () => row.children.length > 1 || row.append(openedView(item));
  row.addEventListener("toggle", () => {
    if (row.open) row.fill();
    if (!row.isConnected || row.open === (view().check === item.id)) return;
    rewrite({ check: row.open && item.id });
  });
  return row;
}

const checkRow = (check) => resultRow({ id: check.id, after: check }, [badge(check)]);
const differenceRow = (difference) => resultRow(difference, [badge(difference.before), " → ", badge(difference.after)]);
