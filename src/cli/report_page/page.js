"use strict";
// Names come from the profiled program, so they enter the page only through textContent.

const profile = JSON.parse(document.getElementById("data").textContent);
const ROW_HEIGHT = 22;
const THINNEST_FRAME = 0.001; // of the graph's width
const NARROWEST_TEXT = 36; // pixels
const ROWS_AT_FIRST = 25;
const NUMBERS_PER_NODE = 6;

// Hue, saturation and lightness.
const PALETTE = {
  program: [24, 92, 70],
  library: [45, 88, 68],
  kernel: [205, 68, 74],
  generated: [140, 45, 68],
  unnamed: [220, 10, 80],
  thread: [222, 22, 84],
};

const nameOf = row => row.name;
const VIEWS = [
  { title: "Symbols", rows: "symbols", heading: "Symbol", name: nameOf, searchable: true,
    placeHeading: "Library", place: row => row.library },
  { title: "Libraries", rows: "libraries", heading: "Library", name: nameOf,
    placeHeading: "Path", place: row => row.path },
  { title: "Threads", rows: "threads", heading: "Thread", name: nameOf,
    placeHeading: "Process / thread", place: row => `${row.pid} / ${row.tid}` },
  { title: "Core types", rows: "core_types", heading: "Core type", name: nameOf },
  { title: "Lines", rows: "lines", heading: "Line",
    name: row => row.file ? `${row.file}:${row.line}` : "[unknown]",
    placeHeading: "Library", place: row => row.library },
];

const state = {
  event: null, root: null, zoom: null, search: "",
  view: VIEWS[0], order: "weight", rowLimit: ROWS_AT_FIRST,
};

const $ = id => document.getElementById(id);
const grouped = number => number.toLocaleString("en-US");
const shareOf = weight => state.event.weight ? weight / state.event.weight : 0;
const percent = weight => `${(100 * shareOf(weight)).toFixed(2)}%`;
const matches = name => name.toLowerCase().includes(state.search);

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function duration(ns) {
  const [unit, size] = [["s", 1e9], ["ms", 1e6], ["µs", 1e3]].find(([, size]) => ns >= size) ??
    ["ns", 1];
  return `${Number((ns / size).toPrecision(3))} ${unit}`;
}

function drawTabs(parent, choices, title, chosen, choose) {
  parent.replaceChildren(...choices.map(choice => {
    const tab = element("button", title(choice));
    tab.setAttribute("aria-pressed", choice === chosen);
    tab.onclick = () => choose(choice);
    return tab;
  }));
}

function drawStatus() {
  const event = state.event;
  const amount = event.unit === "ns" ? duration : grouped;
  const facts = [
    ["Event", event.event],
    ["Samples", grouped(event.samples)],
    ["They stand for", amount(event.weight)],
    ["Counted", event.count !== null && amount(event.count)],
    ["Shortfall", event.shortfall && amount(event.shortfall)],
    ["Lost", grouped(event.lost)],
    ["Throttled", event.throttled && grouped(event.throttled)],
    ["Duration", profile.elapsed_ns && duration(profile.elapsed_ns)],
    ["Threads", grouped(event.threads.length)],
  ];
  $("status").className = `card ${event.status}`;
  $("status-name").textContent = event.status;
  $("reason").textContent = event.reason ?? (event.count === null || event.note
    ? "Nothing was lost or throttled." : "The samples add up to the counter's total.");
  $("remarks").replaceChildren(
    ...(event.note ? [element("li", `Note: ${event.note}`)] : []),
    ...profile.warnings.map(warning => element("li", `Warning: ${warning}`, "warning")));
  $("facts").replaceChildren(...facts.filter(([, value]) => value).map(([name, value]) => {
    const fact = element("div");
    fact.append(element("dt", name), element("dd", value));
    return fact;
  }));
}

function growTree(event) {
  const root = { label: { name: "all", library: null }, children: [], depth: 0, self: 0,
                 samples: event.samples, weight: event.weight };
  const byNumber = new Map([[0, root]]);
  for (let i = 0; i < event.nodes.length; i += NUMBERS_PER_NODE) {
    const [number, parentNumber, label, samples, weight, self] =
      event.nodes.slice(i, i + NUMBERS_PER_NODE);
    const parent = byNumber.get(parentNumber);
    const node = { label: event.labels[label], parent, children: [], depth: parent.depth + 1,
                   samples, weight, self };
    parent.children.push(node);
    byNumber.set(number, node);
  }
  for (const node of byNumber.values())
    node.children.sort((a, b) => b.weight - a.weight);
  return root;
}

function kindOf({ name, library }) {
  if (library === null) return "thread";
  if (library.startsWith("[kernel")) return "kernel";
  if (name === "[unknown]") return "unnamed";
  if (library.startsWith("[jit")) return "generated";
  return /\.so(\.|$)|^\[vdso/.test(library) ? "library" : "program";
}

// A shade for each name keeps neighbours apart, and a function the same wherever it is.
function colour(kind, name = "") {
  const [hue, saturation, lightness] = PALETTE[kind];
  let hash = 0;
  for (const character of name) hash = (hash * 31 + character.codePointAt(0)) % 1009;
  const shift = name ? hash / 1009 - 0.5 : 0;
  return `hsl(${hue + 14 * shift} ${saturation}% ${lightness + 9 * shift}%)`;
}

function describe(node) {
  const { name, library } = node.label;
  return `${name}${library ? `  (${library})` : ""}: ${percent(node.weight)}, ` +
    `${grouped(node.samples)} samples; self ${percent(node.self)}`;
}

function frameOf(node, left, width) {
  const label = node.label;
  const frame = element("button", label.name === "[unknown]" ? label.library ?? label.name
    : label.name, "frame");
  frame.classList.toggle("inlined", Boolean(label.inlined));
  frame.classList.toggle("narrow", width * innerWidth < NARROWEST_TEXT);
  frame.classList.toggle("above", node.depth < state.zoom.depth);
  frame.classList.toggle("match", Boolean(state.search && node.parent) && matches(label.name));
  frame.style.cssText = `left: ${100 * left}%; width: ${100 * width}%; ` +
    `top: ${node.depth * ROW_HEIGHT}px; --fill: ${colour(kindOf(label), label.name)}`;
  frame.title = describe(node);
  frame.onclick = () => zoomTo(node);
  frame.onmouseenter = frame.onfocus = () => { $("detail").textContent = frame.title; };
  return frame;
}

// A match within a match counts once.
function matchedWeight() {
  let weight = 0;
  for (const waiting = [...state.root.children]; waiting.length;) {
    const node = waiting.pop();
    if (matches(node.label.name)) weight += node.weight;
    else for (const child of node.children) waiting.push(child);
  }
  return weight;
}

function drawFlames() {
  const frames = document.createDocumentFragment();
  let deepest = 0;
  for (let node = state.zoom.parent; node; node = node.parent)
    frames.prepend(frameOf(node, 0, 1));
  for (const waiting = [[state.zoom, 0]]; waiting.length;) {
    let [node, left] = waiting.pop();
    frames.append(frameOf(node, left, node.weight / state.zoom.weight));
    deepest = Math.max(deepest, node.depth);
    for (const child of node.children) {
      const width = child.weight / state.zoom.weight;
      if (width >= THINNEST_FRAME) waiting.push([child, left]);
      left += width;
    }
  }
  $("flames").replaceChildren(frames);
  $("flames").style.height = `${(deepest + 1) * ROW_HEIGHT}px`;
  $("flames").classList.toggle("searching", Boolean(state.search));
  $("matched").textContent = state.search && `${percent(matchedWeight())} matched`;
  $("reset").disabled = state.zoom === state.root;
  $("detail").textContent = !state.event.has_stacks
    ? "No stacks were recorded; pmukit record -g does that."
    : "Callers are above their callees. Click a frame to zoom; Esc goes back." +
      (state.event.least_weight ? " The thinnest frames are left out." : "");
}

function drawLegend() {
  const kinds = new Set(state.event.labels.map(kindOf));
  kinds.delete("thread");
  $("legend").replaceChildren(...Object.keys(PALETTE).filter(kind => kinds.has(kind)).map(kind => {
    const key = element("span", kind);
    key.style.setProperty("--fill", colour(kind));
    return key;
  }));
}

function shareHeading(title, order, chosenOrder) {
  const heading = element("th", "", "number");
  heading.append(element("button", title));
  if (order === chosenOrder) heading.setAttribute("aria-sort", "descending");
  heading.onclick = () => { state.order = order; drawTable(); };
  return heading;
}

function rowOf(row, shares) {
  const view = state.view, line = element("tr");
  for (const [, field] of shares) {
    line.append(element("td", percent(row[field]), "number share"));
    line.lastChild.style.setProperty("--share", shareOf(row[field]));
  }
  line.append(element("td", grouped(row.samples), "number"), element("td", view.name(row), "name"));
  if (view.place) line.append(element("td", view.place(row), "place"));
  if (view.searchable) {
    line.className = "searchable";
    line.onclick = () => search(row.name);
  }
  return line;
}

function drawTable() {
  const view = state.view, all = state.event[view.rows];
  const shares = [["Self", "weight"], ["Inclusive", "inclusive_weight"]]
    .filter(([, field]) => all.length && field in all[0]);
  const order = shares.length > 1 ? state.order : "weight";
  const rows = all.filter(row => !view.searchable || matches(row.name))
    .sort((a, b) => b[order] - a[order]);
  drawTabs($("views"), VIEWS, view => view.title, view, chosen => {
    Object.assign(state, { view: chosen, rowLimit: ROWS_AT_FIRST });
    drawTable();
  });
  $("titles").replaceChildren(...shares.map(([title, field]) => shareHeading(title, field, order)),
    element("th", "Samples", "number"), element("th", view.heading),
    ...(view.place ? [element("th", view.placeHeading, "place")] : []));
  $("rows").replaceChildren(...rows.slice(0, state.rowLimit).map(row => rowOf(row, shares)));
  $("more").hidden = rows.length <= state.rowLimit;
  $("more").textContent = `Show more (${grouped(rows.length - state.rowLimit)} left)`;
}

function zoomTo(node) {
  state.zoom = node;
  drawFlames();
}

function search(text) {
  $("search").value = text;
  state.search = text.trim().toLowerCase();
  drawFlames();
  drawTable();
}

function showEvent(event) {
  state.event = event;
  state.zoom = state.root = growTree(event);
  drawTabs($("events"), profile.events, event => event.event, event, showEvent);
  $("graph").hidden = $("tables").hidden = !event.samples;
  drawStatus();
  drawLegend();
  drawFlames();
  drawTable();
}

$("title").textContent = profile.file.split("/").pop();
document.title = `${$("title").textContent} · pmukit`;
$("origin").textContent = $("origin").title =
  [profile.host, profile.arch, profile.command_line].filter(Boolean).join("  ·  ");
$("events").hidden = profile.events.length < 2;
$("search").oninput = () => search($("search").value);
$("reset").onclick = () => zoomTo(state.root);
$("more").onclick = () => { state.rowLimit += 20 * ROWS_AT_FIRST; drawTable(); };
window.onresize = drawFlames;
document.onkeydown = event => {
  if (event.key === "Escape") {
    if (state.search) search("");
    else zoomTo(state.root);
  } else if (event.key === "/" && event.target !== $("search")) {
    event.preventDefault();
    $("search").focus();
  }
};
showEvent(profile.events[0]);
