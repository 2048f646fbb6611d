
const form = document.getElementById("controls");
const { words, family, millions, commercial, only, count } = form.elements;
const board = document.getElementById("board");
const headers = [...board.tHead.rows[0].cells];
const rows = [...board.tBodies[0].rows];
const pin = (row) => row.querySelector(".pin");

const chosenBudget = () => form.querySelector("[name=budget]:checked").value;
const budgetColumn = () => headers.findIndex((header) => header.dataset.budget === chosenBudget());
let order;

// Rows of the same data stay together. What was not measured comes last in either direction.
function sorted({ column, sign }) {
  const isText = headers[column].classList.contains("text");
  const value = (row) => row.cells[column].dataset.value;
  return rows.toSorted((first, second) => {
    const [a, b] = [value(first), value(second)];
    if (first.dataset.set !== second.dataset.set) return first.dataset.set.localeCompare(second.dataset.set);
    if (a === "" || b === "") return (a === "") - (b === "");
    return sign * (isText ? a.localeCompare(b, "en", { numeric: true }) : a - b);
  });
}

// The rows that have all the words. "ViT-B/16" finds vitb16, and a comma separates alternatives.
function found() {
  const plain = (text) => text.toLowerCase().replace(/[-_/]/g, "");
  const searches = plain(words.value).split(",").filter((each) => each.trim());
  const has = (row, search) => search.split(/\s+/).every((word) => plain(row.dataset.words).includes(word));
  return new Set(rows.filter((row) => !searches.length || searches.some((search) => has(row, search))));
}

// A sentence on two pinned rows, at the chosen budget.
function comparison(pinned, column) {
  if (pinned.length !== 2) return "";
  if (pinned[0].dataset.set !== pinned[1].dataset.set) return "The two pinned errors are of different data, and do not compare.";
  if (pinned.some((row) => row.cells[column].dataset.value === "")) return "One of the two pinned encoders was not measured at this budget.";
  const [a, b] = pinned
    .map((row) => ({ name: row.dataset.name, cell: row.cells[column], ...row.cells[column].dataset }))
    .sort((first, second) => first.value - second.value);
  const [low, high] = [a, b].map(({ cell }) => cell.firstChild.textContent.trim());
  if (low === high) return `${a.name} and ${b.name} have the same error, ${low}.`;
  const sentence = `${a.name} has a lower error than ${b.name}: ${low} against ${high}.`;
  if (!a.ends || !b.ends) return `${sentence} No interval says whether that is more than chance.`;
  const isApart = Number(a.ends.split(" ")[1]) < Number(b.ends.split(" ")[0]);
  return `${sentence} Their 95% intervals ${isApart ? "do not overlap, so the lead is real" : "overlap, so they alone cannot show that the lead is real"}.`;
}

function passes({ dataset }) {
  return (
    !only.checked &&
    (family.value === "" || dataset.family === family.value) &&
    (millions.value === "" || parseFloat(dataset.millions) <= millions.valueAsNumber) &&
    (!commercial.checked || dataset.commercial === "1")
  );
}

function draw() {
  const [column, matches, places] = [budgetColumn(), found(), {}];
  headers.forEach((header, index) => {
    if (index === order.column) header.setAttribute("aria-sort", order.sign > 0 ? "ascending" : "descending");
    else header.removeAttribute("aria-sort");
    if (!header.dataset.budget) return;
    for (const cell of [header, ...rows.map((row) => row.cells[index])]) cell.hidden = index !== column;
  });
  // The rank is by error at the chosen budget among all encoders on the same data, whatever is shown.
  for (const row of sorted({ column, sign: 1 })) {
    const place = (places[row.dataset.set] = (places[row.dataset.set] ?? 0) + 1);
    row.cells[0].textContent = row.cells[column].dataset.value === "" ? "–" : place;
    row.hidden = !(pin(row).checked || (matches.has(row) && passes(row)));
  }
  board.tBodies[0].append(...sorted(order).sort((a, b) => pin(b).checked - pin(a).checked));
  const shown = rows.filter((row) => !row.hidden);
  board.style.setProperty("--zoom", 100 / Math.max(1, ...shown.map((row) => row.dataset.reach)));
  document.getElementById("comparison").textContent = comparison(rows.filter((row) => pin(row).checked), column);
  count.value = `${shown.length} of ${rows.length} shown`;
}

// The address holds the view, so that a reload keeps it and a link shares it.
function saveView() {
  const view = new URLSearchParams([...new FormData(form)].filter(([, value]) => value !== ""));
  view.set("sort", headers[order.column].dataset.key);
  if (order.sign < 0) view.set("descending", "on");
  for (const row of rows) if (pin(row).checked) view.append("pin", row.dataset.name);
  history.replaceState(null, "", `#${view}`);
}

function loadView() {
  const view = new URLSearchParams(location.hash.slice(1));
  form.reset();
  for (const radio of form.querySelectorAll("[name=budget]")) radio.checked ||= radio.value === view.get("budget");
  for (const field of [words, family, millions]) field.value = view.get(field.name) ?? "";
  for (const box of [commercial, only]) box.checked = view.has(box.name);
  for (const row of rows) pin(row).checked = view.getAll("pin").includes(row.dataset.name);
  const column = headers.findIndex((header) => header.dataset.key === view.get("sort"));
  order = { column: column < 0 ? budgetColumn() : column, sign: view.has("descending") ? -1 : 1 };
  draw();
}

function update() {
  draw();
  saveView();
  board.parentElement.scrollTop = 0;
}

headers.forEach((header, column) => {
  header.querySelector("button")?.addEventListener("click", () => {
    order = { column, sign: order.column === column ? -order.sign : 1 };
    update();
  });
});
form.addEventListener("input", ({ target }) => {
  if (target.name === "budget") order = { column: budgetColumn(), sign: 1 };
  update();
});
form.addEventListener("submit", (event) => event.preventDefault());
board.addEventListener("change", () => (draw(), saveView()));
addEventListener("hashchange", loadView);
form.hidden = false;
loadView();
