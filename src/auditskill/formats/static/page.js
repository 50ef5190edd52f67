for (const form of document.querySelectorAll("form[data-drop]")) {
  const holdsFiles = (event) => event.dataTransfer.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    form.classList.add("dropping");
  });
  document.addEventListener("dragleave", () => form.classList.remove("dropping"));
  document.addEventListener("drop", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    form.classList.remove("dropping");
    form.skill_md.value = form.skill_url.value = "";
    form.file.files = event.dataTransfer.files;
    form.requestSubmit();
  });
}

for (const heading of document.querySelectorAll("table[data-sortable] th")) {
  heading.addEventListener("click", () => {
    const rising = heading.ariaSort !== "ascending";
    for (const other of heading.parentElement.children) other.ariaSort = null;
    heading.ariaSort = rising ? "ascending" : "descending";
    const body = heading.closest("table").tBodies[0];
    const key = (row) => row.cells[heading.cellIndex].dataset.value ?? row.cells[heading.cellIndex].textContent;
    const compare = new Intl.Collator("en", { numeric: true }).compare;
    body.append(...[...body.rows].sort((a, b) => compare(key(a), key(b)) * (rising ? 1 : -1)));
  });
}
