// The parts of a step.

const joined = (pieces) => pieces.map(([text]) => text).join("");

function question({ text, options, ends, longest, required }, number, { draft, change }) {
  const set = (answer) => change(() => (draft.answers[number] = answer));
  const answer = draft.answers[number];
  if (!options.length) {
    const common = { required, maxlength: longest, oninput: ({ target }) => set(target.value) };
    const input = required ? h("input", { ...common, value: answer, autocomplete: "off" }) : h("textarea", { ...common, rows: 3 }, answer);
    return h("label.written", {}, required ? text : `${text} (optional)`, input);
  }
  const [low, high] = ends?.map((end) => h("span.end.muted", {}, end)) ?? [];
  const radios = options.map((option, place) =>
    h("label", {}, h("input", { type: "radio", name: `q${number}`, required, checked: answer === place, onchange: () => set(place) }), option),
  );
  return h("fieldset", {}, h("legend", {}, text), h("div.options", {}, low, radios, high));
}

function paperCard(paper, { expanded, change }, footer) {
  const isOpen = expanded.has(paper.id);
  const toggle = () => change(() => expanded.delete(paper.id) || expanded.add(paper.id));
  return h(
    "article.card",
    { key: paper.id },
    h("h3", {}, joined(paper.title)),
    h(
      "p.byline.row.muted",
      {},
      h("span.clip.grow", {}, paper.byline),
      paper.abstract.length > 0 && h("button.quiet", { type: "button", "aria-expanded": isOpen, onclick: toggle }, isOpen ? "Fold" : "Read all"),
    ),
    h("p.abstract", { "data-open": isOpen }, joined(paper.abstract)),
    footer,
  );
}

function questionnaire(context) {
  const { view, finish, isSent } = context;
  const onsubmit = (event) => {
    event.preventDefault();
    finish();
  };
  const asked = view.questions.map((each, number) => question(each, number, context));
  return h(
    "form.questions",
    { onsubmit },
    view.papers?.map((paper, number) => paperCard(paper, context, asked[number])) ?? asked,
    h("div", {}, h("button.primary", { disabled: isSent }, view.button)),
  );
}

function seedPicker(context) {
  const { view, draft, change, send, finish, isSent } = context;
  const isChosen = (id) => draft.seeds.some((seed) => seed.id === id);
  const toggle = (id, title) => () => change(() => (draft.seeds = isChosen(id) ? draft.seeds.filter((seed) => seed.id !== id) : [...draft.seeds, { id, title }]));
  const isFull = draft.seeds.length === view.wanted;
  const onsubmit = (event) => {
    event.preventDefault();
    send({ do: "search", q: event.target.elements.q.value });
  };
  const choose = ({ id, title }) =>
    h("button.choose.up", { "aria-pressed": isChosen(id), disabled: isFull && !isChosen(id), onclick: toggle(id, joined(title)) }, isChosen(id) ? "Chosen" : "Choose");
  return [
    h(
      "div.chosen",
      {},
      h(
        "form.row",
        { onsubmit, role: "search" },
        h("input.grow", { name: "q", type: "search", value: view.q, maxlength: 200, "aria-label": "Search the papers" }),
        h("button", {}, "Search"),
      ),
      h(
        "div.row",
        {},
        h("p.muted", { role: "status" }, `${draft.seeds.length} of ${view.wanted} chosen`),
        h("div.seeds.row.grow", {}, draft.seeds.map(({ id, title }) => h("span.tag.row", { key: id, title }, h("span.clip", {}, title), iconButton("close", `Remove ${title}`, toggle(id))))),
        h("button.primary", { disabled: !isFull || isSent, onclick: () => finish({ papers: draft.seeds.map(({ id }) => id) }) }, view.button),
      ),
    ),
    h("div.cards", {}, view.papers.map((paper) => paperCard(paper, context, choose(paper)))),
    !view.papers.length && h("p.muted", {}, "No paper matches. Try other words."),
  ];
}

/** `context.lit` is the place of the value whose sentences are highlighted. */
function judgedItem(context) {
  const { view, change, lit } = context;
  const light = (place) => () => change(() => (context.lit = place));
  const key = view.values[0].levels && highlightKey(light(null));
  key?.toggleAttribute("inert", lit == null);
  return h(
    "article.card",
    { style: lit != null && hue(lit) },
    h("p.muted", {}, view.values[0].levels ? "Selected categories. Press one to highlight its sentences." : "Selected categories"),
    h("ul.values", {}, view.values.map((value, place) => valueBar(value, place, place === lit, value.levels && light(place === lit ? null : place)))),
    key,
    h("p.text", {}, view.sentences.map((words, number) => sentence(words, view.values[lit]?.levels[number]))),
  );
}

function clockBar(context) {
  const { view, change, finish, isSent, isLeaving } = context;
  const left = Math.max(Math.ceil((context.deadline - performance.now()) / 1000), 0);
  const leave = (sure) => () => change(() => (context.isLeaving = sure));
  // The feed is another component, and closing it would drop the clicks that it has yet to send.
  const isSaving = () => [...document.querySelectorAll(".st-key-feed-main *")].some(({ shadowRoot }) => Number(shadowRoot?.querySelector("[data-pending]")?.dataset.pending));
  const finishOnceSaved = () => (isSaving() ? setTimeout(finishOnceSaved, 100) : finish());
  return h(
    "div.clockbar.row",
    {},
    h("h2.clip.grow", {}, view.heading),
    view.error && h("span.error", { role: "alert" }, view.error),
    h("span.muted", { role: "timer" }, `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")} left`),
    isLeaving
      ? [h("button.primary", { disabled: isSent, onclick: finishOnceSaved }, "Yes, close this feed"), h("button.stay", { onclick: leave(false) }, "Keep going")]
      : h("button.stay", { onclick: leave(true) }, "I am done"),
  );
}
