const filter = document.getElementById("filter");
const plain = (text) => ` ${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ")}`;
let texts;

// A term matches if it has words that begin with each of those typed.
function show() {
  texts ??= new Map([...document.querySelectorAll("article")].map((each) => [each, plain(each.textContent)]));
  const words = plain(filter.value).split(" ").filter(Boolean);
  let count = 0;
  for (const [article, text] of texts) {
    article.hidden = !words.every((word) => text.includes(` ${word}`));
    count += !article.hidden;
  }
  for (const section of document.querySelectorAll("section")) section.hidden = !section.querySelector("article:not([hidden])");
  document.getElementById("matches").textContent = words.length ? `${count} of ${texts.size} terms` : "";
}

filter.hidden = false;
filter.addEventListener("input", () => {
  show();
  filter.scrollIntoView({ block: "nearest" });
});
// A link may lead to a term that the filter hides.
document.addEventListener("click", (event) => {
  const target = document.getElementById(event.target.closest("a")?.getAttribute("href").slice(1));
  if (target?.closest("[hidden]")) {
    filter.value = "";
    show();
  }
});
