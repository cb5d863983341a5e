// One paper.

/** Each piece is [text, whether it is an explanation term, the strength of its sentence from 0 to 4]. */
function marked(pieces) {
  return pieces.map(([text, isTerm, level]) => {
    const words = isTerm ? h("mark", {}, text) : text;
    return level ? h("span.sentence", { style: `--level: ${level}` }, words) : words;
  });
}

function paperLabel(paper, pending) {
  return pending.findLast((message) => message.do === "rate" && message.paper === paper.id)?.label ?? paper.label;
}

/** All that `card` reads. */
function cardInputs(paper, { view, pending, labels, largest, expanded }) {
  const thumbs = view.thumbs && paper.terms.map(({ text }) => labels.get(text));
  return [paper, paperLabel(paper, pending), thumbs, largest, expanded.has(paper.id), view.highlighted];
}

function card(paper, { view, pending, send, labels, largest, expanded, toggle }) {
  const label = paperLabel(paper, pending);
  const rating = (sign, words) =>
    h(
      `button.${tone(sign)}`,
      { "aria-pressed": label === sign, onclick: () => send({ do: "rate", paper: paper.id, label: label === sign ? 0 : sign }) },
      words,
    );
  const advise = view.thumbs && ((term, sign) => send({ do: "advise", term, label: sign, paper: paper.id }));
  const isHighlighted = view.highlighted?.id === paper.id && paper.terms.length > 0;
  const isOpen = expanded.has(paper.id);
  const highlight = () => send({ do: "highlight", paper: isHighlighted ? null : paper.id, passing: true });
  const link = paper.url && { href: paper.url, target: "_blank", rel: "noopener noreferrer" };
  return h(
    "article.card",
    { key: paper.id, tabindex: -1, "aria-label": paper.title.map(([text]) => text).join(""), "data-held": paper.held },
    h(
      "header",
      {},
      h("h3", {}, h("a", link || {}, marked(paper.title))),
      paper.rank && h("span.rank.muted", {}, rankChange(paper.was, paper.rank), ` #${paper.rank.toLocaleString("en")}`),
    ),
    h(
      "p.byline.row.muted",
      {},
      h("span.clip.grow", {}, paper.byline),
      paper.abstract.length > 0 && [
        paper.terms.length > 0 && h("button.why.quiet", { "aria-pressed": isHighlighted, onclick: highlight }, "Key sentences"),
        h("button.expand.quiet", { disabled: isHighlighted, "aria-expanded": isOpen, onclick: () => toggle(paper.id) }, isOpen ? "Fold" : "Read all"),
      ],
    ),
    h("p.abstract", { "data-open": isOpen || isHighlighted }, marked((isHighlighted ? view.highlighted : paper).abstract)),
    isHighlighted &&
      h("p.key.muted", {}, "Share in this paper's score: ", marked(["none", "slight", "some", "strong", "strongest"].map((text, level) => [` ${text} `, false, level]))),
    h(
      "footer",
      {},
      h("ul.terms", { "aria-label": "Why this paper" }, paper.terms.map((term) => termRow(term, largest, labels, advise))),
      h("div.ratings", {}, rating(1, "More like this"), rating(-1, "Less like this")),
    ),
  );
}
