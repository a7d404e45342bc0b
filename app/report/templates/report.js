const filter = document.querySelector("form");

function show() {
  const verdicts = new FormData(filter).getAll("verdict");
  const words = filter.words.value.toLowerCase();
  for (const item of document.querySelectorAll("[data-verdict]")) {
    item.hidden = !verdicts.includes(item.dataset.verdict) || !item.dataset.words.toLowerCase().includes(words);
  }
  filter.shown.value = document.querySelectorAll(".claim:not([hidden])").length;
}
filter.addEventListener("input", show);
filter.addEventListener("submit", (event) => event.preventDefault());
addEventListener("pageshow", show);

// A link to a claim that is filtered out clears the filter.
addEventListener("click", (event) => {
  const target = document.getElementById(event.target.closest("a[href]")?.getAttribute("href").slice(1));
  if (target?.closest("[hidden]")) {
    filter.reset();
    show();
  }
});

for (const graph of document.querySelectorAll(".graph")) {
  graph.addEventListener("pointerover", (event) => {
    const id = event.target.closest("a")?.dataset.id;
    for (const edge of graph.querySelectorAll("path")) {
      edge.classList.toggle("lit", edge.dataset.below === id || edge.dataset.above === id);
    }
  });
}

document.querySelector("nav details").open = matchMedia("(min-width: 66rem)").matches;
