// Conveniences only: every page works without this.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// "/" goes to the page's main field, and Ctrl+Enter sends a text area's form.
document.addEventListener("keydown", (event) => {
  const main = document.querySelector("[data-main]");
  if (event.key === "/" && main && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    main.focus();
  } else if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.matches("textarea")) {
    event.preventDefault();
    event.target.form.requestSubmit();
  }
});

// A chart or a long list is one stop for the Tab key, and the arrow keys move among its links.
for (const group of all("[data-roving]")) {
  const links = all("a", group);
  links.forEach((link, at) => link.setAttribute("tabindex", at ? "-1" : "0"));
  group.addEventListener("keydown", (event) => {
    const at = links.indexOf(event.target);
    const moves = { ArrowLeft: at - 1, ArrowUp: at - 1, ArrowRight: at + 1, ArrowDown: at + 1, Home: 0, End: links.length - 1 };
    const next = links[moves[event.key]];
    if (next && at >= 0 && !event.altKey) {
      event.preventDefault();
      event.target.setAttribute("tabindex", "-1");
      next.setAttribute("tabindex", "0");
      next.focus();
    }
  });
  // Browsers show a title to the pointer only.
  const caption = group.closest("figure")?.querySelector("figcaption");
  if (caption) {
    const reading = caption.appendChild(document.createElement("output"));
    const show = (event) => (reading.textContent = event.target.closest("a")?.querySelector("title")?.textContent ?? "");
    group.addEventListener("focusin", show);
    group.addEventListener("pointerover", show);
  }
}

// Suggestions for the filters.
for (const form of all("[data-suggestions]")) {
  let timer;
  form.addEventListener("input", ({ target: field }) => {
    clearTimeout(timer);
    if (!field.list || !field.value) return;
    timer = setTimeout(async () => {
      const reply = await fetch(`${form.dataset.suggestions}?${new URLSearchParams({ field: field.name, q: field.value })}`);
      if (reply.ok) field.list.replaceChildren(...(await reply.json()).map((value) => new Option("", value)));
    }, 150);
  });
}

// An address is shorter, and better to share, without the fields that were left empty.
document.addEventListener("formdata", ({ formData }) => {
  const filled = [...formData].filter(([, value]) => value !== "");
  new Set(formData.keys()).forEach((name) => formData.delete(name));
  filled.forEach(([name, value]) => formData.append(name, value));
});

// The editor numbers its lines, and puts the caret at an error.
for (const editor of all(".editor")) {
  const text = editor.querySelector("textarea");
  const gutter = editor.querySelector(".gutter");
  text.addEventListener("input", () => (gutter.textContent = text.value.split("\n").map((_, at) => `${at + 1}\n`).join("")));
  text.addEventListener("scroll", () => (gutter.scrollTop = text.scrollTop));
  if (text.dataset.line) {
    const lines = text.value.split("\n");
    const row = text.dataset.line - 1;
    // The server counts code points, and a text area UTF-16 units.
    const before = [...lines.slice(0, row), [...lines[row]].slice(0, text.dataset.column - 1).join("")].join("\n");
    window.addEventListener("load", () => {
      text.focus({ preventScroll: true });
      text.setSelectionRange(before.length, before.length + Number(text.dataset.length));
      text.scrollTop = Math.max(0, (row - 5) * parseFloat(getComputedStyle(text).lineHeight));
    });
  }
}

// What matters is brought into view.
const centre = (box, element) => {
  if (element) box.scrollLeft += element.getBoundingClientRect().left + element.getBoundingClientRect().width / 2 - innerWidth / 2;
};
all("[data-centre]").forEach((box) => centre(box, box.querySelector(".subject")));
for (const chosen of all(".examples [aria-current]")) {
  chosen.closest("ul").scrollTop = chosen.offsetTop - chosen.closest("ul").offsetTop - 60;
}
if (matchMedia("(max-width: 46rem)").matches) all("[data-closed-if-narrow]").forEach((details) => (details.open = false));

// While the index is first made the page looks again, unless someone is typing.
if (document.querySelector("[data-reload]")) {
  setInterval(() => document.activeElement.matches("input, select") || location.reload(), 3000);
}
