const dialog = document.querySelector("dialog");
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });

function explain(button) {
  const panel = document.getElementById(`panel-${button.dataset.panel}`);
  dialog.querySelector("h2").textContent = button.closest("tr").cells[0].textContent;
  dialog.querySelector(".panel").replaceChildren(panel.content.cloneNode(true));
  dialog.showModal();
}

function sortBy(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const body = heading.closest("table").tBodies[0];
  const cell = (row) => row.cells[heading.cellIndex];
  const compare = (a, b) =>
    "key" in a.dataset ? a.dataset.key - b.dataset.key : collator.compare(a.textContent, b.textContent);
  body.append(...[...body.rows].sort((a, b) => sign * compare(cell(a), cell(b))));
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("td")?.querySelector("[data-panel]");
  const heading = target.closest("thead th");
  if (button) explain(button);
  else if (heading) sortBy(heading);
  else if (target === dialog) dialog.close();
});
