// The audit form: nothing typed is lost, and what cannot be sent is said before it is.
const form = document.querySelector("form[data-drop]");
const FIELDS = ["skill_md", "skill_url"];
let dropped = null;

function refuse(sentence) {
  const alert = document.querySelector(".problem");
  alert.hidden = false;
  alert.replaceChildren(Object.assign(document.createElement("strong"), { textContent: "That did not work. " }), sentence);
  alert.scrollIntoView({ block: "nearest" });
}

// Some refusals come before the form is read, so the service cannot give its text back.
const typed = JSON.parse(sessionStorage.getItem("typed"));
if (typed && !document.querySelector(".problem").hidden) for (const name of FIELDS) form[name].value ||= typed[name];

function faultIn(files) {
  const size = files.reduce((sum, file) => sum + file.size, 0);
  if (size > form.dataset.skillBytes || files.length > form.dataset.maxFiles) return form.dataset.tooLarge;
  if (dropped) return files.length ? null : "That folder is empty.";
  return new Blob([form.skill_md.value]).size > form.dataset.documentBytes ? form.dataset.tooLarge : null;
}

form.addEventListener("submit", (event) => {
  const fault = faultIn(dropped ?? [...form.file.files]);
  if (fault) {
    event.preventDefault();
    dropped = null;
    refuse(fault);
    return;
  }
  const values = FIELDS.map((name) => [name, form[name].value.slice(0, form.dataset.documentBytes)]);
  sessionStorage.setItem("typed", JSON.stringify(Object.fromEntries(values)));
});

form.addEventListener("formdata", ({ formData }) => {
  if (!dropped) return;
  for (const name of [...FIELDS, "file"]) formData.delete(name);
  for (const file of dropped) formData.append("file", file);
  dropped = null;
});

const clear = form.querySelector("[data-clear]");
const offerToClear = () => (clear.hidden = !form.file.files.length);
form.file.addEventListener("change", offerToClear);
addEventListener("pageshow", offerToClear);
clear.addEventListener("click", () => {
  form.file.value = "";
  offerToClear();
  form.file.focus();
});

async function* filesIn(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    yield new File([file], entry.fullPath.slice(1));
  } else if (entry.name !== ".git") {
    const reader = entry.createReader();
    const more = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    for (let some = await more(); some.length; some = await more()) for (const each of some) yield* filesIn(each);
  }
}

async function filesOf(transfer) {
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  if (!entries.some((entry) => entry.isDirectory)) return [...transfer.files];
  const files = [];
  for (const entry of entries) {
    for await (const file of filesIn(entry)) if (files.push(file) > form.dataset.maxFiles) return files;
  }
  return files;
}

const holdsFiles = (event) => event.dataTransfer.types.includes("Files");
document.addEventListener("dragover", (event) => {
  if (!holdsFiles(event)) return;
  event.preventDefault();
  form.classList.add("dropping");
});
document.addEventListener("dragleave", () => form.classList.remove("dropping"));
document.addEventListener("drop", async (event) => {
  if (!holdsFiles(event)) return;
  event.preventDefault();
  form.classList.remove("dropping");
  try {
    dropped = await filesOf(event.dataTransfer);
    form.requestSubmit();
  } catch {
    refuse("What was dropped could not be read.");
  }
});
