"use strict";

async function copy(line) {
  const notice = document.getElementById("copied");
  const said = await Promise.resolve()
    .then(() => navigator.clipboard.writeText(line))
    .then(() => "Copied:", () => "Select this line and copy it:");
  [notice.firstElementChild.textContent, notice.lastElementChild.textContent] = [said, line];
  notice.hidden = false;
}

document.addEventListener("click", (event) => {
  const { target } = event;
  if (!target.closest("#copied")) document.getElementById("copied").hidden = true;
  if (target.dataset.copy) copy(target.dataset.copy);
  if (target.matches("a[href^='#']")) {
    event.preventDefault(); // Following the link would replace the view in the address.
    const section = document.querySelector(target.hash);
    section.closest("details")?.setAttribute("open", "");
    section.hidden = false;
    section.scrollIntoView();
  }
});
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((each) => (each.open = true)));
document.getElementById("find-class")?.addEventListener("input", ({ target }) => {
  const words = target.value.toLowerCase().split(/\s+/);
  for (const row of document.getElementById("classes").tBodies[0].rows) {
    row.hidden = !words.every((word) => row.cells[0].textContent.toLowerCase().includes(word));
  }
});
