"use strict";

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children); // strings become text, never markup
  return made;
}

for (const article of document.querySelectorAll("article")) {
  const chains = JSON.parse(article.querySelector("script").textContent);
  const text = article.querySelector(".text");
  const panel = article.querySelector(".reason");
  let chosen = null;

  function mentionButton(chain, number) {
    const button = element("button", "chip", chains[chain - 1].texts[number]);
    Object.assign(button.dataset, { chain, number });
    return button;
  }

  function reasons(chain, number) {
    const { links } = chains[chain - 1];
    const back = links.filter(([anaphor]) => anaphor === number);
    const own = back.length ? back : links.filter(([, antecedent]) => antecedent === number);
    return own.map(([anaphor, antecedent, reason]) => element("p", "link",
      mentionButton(chain, anaphor), " refers back to ", mentionButton(chain, antecedent),
      element("span", "quiet", reason)));
  }

  function clear() {
    for (const box of text.querySelectorAll(".member")) box.classList.remove("member", "chosen");
    article.classList.remove("choosing");
    panel.hidden = true;
    chosen = null;
  }

  function choose(chain, number) {
    clear();
    const boxes = [...text.querySelectorAll(`[data-chain="${chain}"]`)];
    const own = boxes.filter((box) => +box.dataset.number === number);
    boxes.forEach((box) => box.classList.add("member"));
    own.forEach((box) => box.classList.add("chosen"));
    const { name, texts } = chains[chain - 1];
    const members = texts.map((_, other) => mentionButton(chain, other));
    members[number].classList.add("chosen");
    panel.style.setProperty("--hue", boxes[0].style.getPropertyValue("--hue"));
    panel.replaceChildren(
      element("button", "close", "Close"),
      element("h2", "", `Chain ${chain}: ${name}`),
      ...reasons(chain, number),
      element("h3", "", `Mention ${number + 1} of ${texts.length}`),
      element("p", "members", ...members));
    article.classList.add("choosing");
    panel.hidden = false;
    chosen = { chain, number, size: texts.length };
    own[0]?.focus({ preventScroll: true });
    own[0]?.scrollIntoView({ block: "nearest" });
  }

  article.addEventListener("click", ({ target }) => {
    const { chain, number } = target.closest("[data-chain]")?.dataset ?? {};
    if (chain) choose(+chain, +number);
    else if (target.matches(".close, .text")) clear();
  });

  article.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (event.key === "Escape") clear();
    else if (step && chosen) choose(chosen.chain, (chosen.number + step + chosen.size) % chosen.size);
    else if (["Enter", " "].includes(event.key) && event.target.matches(".mention")) event.target.click();
    else return;
    event.preventDefault();
  });
}
