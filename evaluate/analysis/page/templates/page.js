"use strict";

const form = document.getElementById("controls");
const { budget, words, millions, commercial, count } = form.elements;
const body = document.querySelector("#board tbody");
const headers = [...document.querySelectorAll("#board thead th")];
const rows = [...body.rows];

const budgetColumn = () => headers.findIndex((header) => header.dataset.budget === budget.value);
let order = { column: budgetColumn(), sign: 1 };

// What was not measured comes last in either direction.
function sorted({ column, sign }) {
  const isText = headers[column].classList.contains("text");
  const value = (row) => row.cells[column].dataset.value;
  return rows.toSorted((first, second) => {
    const [a, b] = [value(first), value(second)];
    if (a === "" || b === "") return (a === "") - (b === "");
    return sign * (isText ? a.localeCompare(b, "en", { numeric: true }) : a - b);
  });
}

function passes({ dataset }) {
  return (
    words.value.toLowerCase().split(/\s+/).every((word) => dataset.words.includes(word)) &&
    (millions.value === "" || parseFloat(dataset.millions) <= millions.valueAsNumber) &&
    (!commercial.checked || dataset.commercial === "1")
  );
}

function update() {
  const column = budgetColumn();
  headers.forEach((header, index) => {
    if (index === order.column) header.ariaSort = order.sign > 0 ? "ascending" : "descending";
    else header.removeAttribute("aria-sort");
    if (!header.dataset.budget) return;
    for (const cell of [header, ...rows.map((row) => row.cells[index])]) cell.hidden = index !== column;
  });
  // The rank is by error at the chosen budget among all encoders, whatever is sorted or filtered.
  sorted({ column, sign: 1 }).forEach((row, place) => {
    row.cells[0].textContent = row.cells[column].dataset.value === "" ? "–" : place + 1;
    row.hidden = !passes(row);
  });
  body.append(...sorted(order));
  count.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} shown`;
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
form.hidden = false;
update();
