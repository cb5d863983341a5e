// The Facets page: filters, results, and what corrections changed.

const count = (number) => number.toLocaleString("en");

function filterList(view, pending, send) {
  const isOn = (value) => pending.findLast((message) => message.do === "filter" && message.value === value)?.on ?? view.values.includes(value);
  return h(
    "ul.filters",
    { "aria-label": "Predicted values" },
    view.counts.map(([value, left], place) =>
      h(
        "li",
        { key: value, style: hue(place) },
        h(
          "label.row",
          { "data-empty": !left, title: value },
          h("input", { type: "checkbox", checked: isOn(value), "aria-label": value, onchange: ({ target }) => send({ do: "filter", value, on: target.checked }) }),
          h("span.clip.grow", {}, value),
          h("span.size", {}, count(left)),
        ),
      ),
    ),
  );
}

function evidence(value, at, context) {
  const { corrections } = context.view;
  const terms = value.terms[at];
  const advised = (term) => corrections.standing.find((each) => each.value === value.name && each.term === term)?.label;
  return h(
    "div.evidence",
    {},
    h("p.muted", {}, `Terms that speak for ${value.name} in the outlined sentence. Click another to see its terms.`),
    h(
      "ul.terms",
      {},
      terms.map(([term, size]) =>
        h(
          "li.term",
          { key: term },
          corrections && thumbs({ do: "advise", value: value.name, term }, advised(term), (sign) => `${term} is ${sign < 0 ? "not " : ""}${value.name}`, context),
          h("span.weight.grow", { style: `--share: ${size / terms[0][1]}` }, h("span.clip", {}, term), h("span.size", {}, twoPlaces(size))),
        ),
      ),
    ),
  );
}

function result(item, context) {
  const { view, chosen, choose } = context;
  const mine = chosen.get(item.id) ?? {};
  const place = ({ name }) => view.counts.findIndex(([each]) => each === name);
  const value = item.values.find(({ name }) => name === mine.name);
  const hasLeft = item.values.some(({ name, isPredicted }) => !isPredicted && view.values.includes(name));
  const levels = value?.levels ?? [];
  const at = levels[mine.at] ? mine.at : levels.indexOf(Math.max(1, ...levels));
  const [title, ...text] = item.sentences.map((words, number) =>
    sentence(words, levels[number], () => choose(item.id, { ...mine, at: number }), number === at),
  );
  const verdict = ({ name, label }) =>
    thumbs({ do: "rate", value: name, item: item.id }, label, (sign) => `${sign < 0 ? "Disagree" : "Agree"} with ${name}`, context);
  const isOpen = Boolean(value || mine.isOpen);
  return h(
    "article.card",
    { key: item.id, "aria-label": item.sentences[0], "data-held": hasLeft, style: value && hue(place(value)) },
    h("h3", {}, title),
    h(
      "p.byline.row.muted",
      {},
      h("span.clip.grow", { title: "The collection's own year and categories" }, item.byline),
      hasLeft && h("span.tag", {}, "No longer matches"),
      !value && text.length > 0 && h("button.quiet", { onclick: () => choose(item.id, { isOpen: !isOpen }) }, isOpen ? "Fold" : "Read all"),
    ),
    h(
      "ul.values",
      {},
      item.values.map((each) =>
        valueBar(each, place(each), each === value, () => choose(item.id, each === value ? {} : { name: each.name }), view.corrections && verdict(each)),
      ),
    ),
    value && highlightKey(() => choose(item.id, { isOpen })),
    h("p.abstract", { "data-open": isOpen }, text),
    value && (at < 0 ? h("p.none.muted", {}, `No sentence is influential for ${value.name}${view.method === "shares" ? "" : " by Equation 1"}.`) : evidence(value, at, context)),
  );
}

function correctionsPane({ change, standing }, send) {
  const moved = (verb, { count: total, titles }) =>
    total > 0 &&
    h("section", {}, h("h3", {}, `${count(total)} ${verb} ${change.value}`), h("ul", {}, titles.map((title) => h("li.clip", { title }, title))));
  const withdraw = ({ value, term, item }) => send(term ? { do: "advise", value, term, label: 0 } : { do: "rate", value, item, label: 0 });
  return h(
    "aside.pane",
    { "aria-label": "Corrections" },
    change
      ? [
          h("section", {}, h("h3", {}, "Last change"), h("p.action", {}, change.action)),
          moved("left", change.left),
          moved("joined", change.joined),
          !change.left.count && !change.joined.count && h("p.muted", {}, "No item joined or left."),
          change.terms.length > 0 &&
            h(
              "section",
              {},
              h("h3", {}, "Weights"),
              change.terms.map(([term, before, after]) => h("p.row", {}, h("span.clip.grow", {}, term), h("span.size", {}, `${twoPlaces(before)} → ${twoPlaces(after)}`))),
            ),
        ]
      : [
          h("p.muted", {}, "A value is predicted when its bar passes the tick. Click its name to see the sentences behind it."),
          h("p.muted", {}, "Thumb the value, or a term behind a sentence, to correct its classifier."),
        ],
    standing.length > 0 &&
      h(
        "section.standing",
        {},
        h("h3", {}, `Corrections (${count(standing.length)})`),
        standing.map((each) => h("p.row", {}, h("span.grow", {}, each.text), iconButton("close", `Take back: ${each.text}`, () => withdraw(each)))),
      ),
  );
}

function controls(view, send) {
  const look = (at) => send({ do: "look", at });
  const onsubmit = (event) => {
    event.preventDefault();
    look({ q: event.target.elements.q.value });
  };
  const choice = (name, label, options) =>
    h("label.row.muted", {}, label, select(options, view[name], (value) => look({ [name]: value })));
  const { corrections, error, total } = view;
  return h(
    "div.toolbar",
    {},
    h(
      "form.row",
      { onsubmit, role: "search" },
      h("input.grow", { name: "q", type: "search", value: view.q, maxlength: 200, placeholder: "Keywords", "aria-label": "Search the items" }),
      h("button", {}, "Search"),
      corrections && undoButtons(corrections, send),
    ),
    h(
      "div.found.row.wrap",
      {},
      h("p.grow.muted", { role: "status", "data-error": Boolean(error) }, error || (total ? `${count(total)} ${total === 1 ? "item" : "items"}` : "Nothing matches. Try other words or fewer values.")),
      view.isOutdated && h("button.primary", { onclick: () => look({ page: view.page }) }, "Update list"),
      view.values.length > 0 && choice("order", "Order", [["best", view.q ? "Best match" : "Most confident"], ["doubtful", "Least confident"]]),
      choice("method", "Highlights", [["shares", "Additive shares"], ["equation-1", "Equation 1"]]),
    ),
  );
}

export default channel((root, send) => {
  const chosen = new Map();
  let view, pending;

  function choose(id, choice) {
    chosen.set(id, choice);
    draw(view, pending);
  }

  function draw(...latest) {
    if (view && view.page !== latest[0].page) root.scrollIntoView({ block: "start" });
    [view, pending] = latest;
    patch(
      root,
      h(
        "div.browser",
        {},
        h("nav.pane", {}, h("h3", {}, "Predicted values"), filterList(view, pending, send)),
        h(
          "div.results",
          {},
          controls(view, send),
          h("div.cards", {}, view.items.map((item) => result(item, { view, pending, send, chosen, choose }))),
          pager(view.page, view.pages, (page) => send({ do: "look", at: { page } })),
        ),
        view.corrections && correctionsPane(view.corrections, send),
      ),
    );
  }
  return draw;
});
