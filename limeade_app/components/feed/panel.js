// Beside the feed: what the last action did, what the feed has learnt, and its settings.

const POLICIES = [["fresh", "Fresh: avoid repeats"], ["gamma", "Gamma: sample"], ["greedy", "Greedy: the largest"]];
const RANKERS = [["hybrid", "Hybrid: kernel ridge"], ["paper", "Paper: linear SVM"]];

const section = (title, ...content) => h("section", { key: title }, h("h3", {}, title), content);
const hint = (text) => h("p.muted", {}, text);
const paperLine = ({ id, title }, note) => h("li.row", { key: id }, h("span.clip.grow", { title }, title), note);

/** A slider over `steps` that also has room for a value set elsewhere. */
function slider(label, steps, value, choose, text) {
  const values = [...new Set([...steps, value])].sort((a, b) => a - b);
  const input = h("input.grow", {
    type: "range", min: 0, max: values.length - 1, value: values.indexOf(value),
    "aria-label": label, "aria-valuetext": text(value),
    oninput: ({ target }) => (target.nextSibling.textContent = text(values[target.value])),
    onchange: ({ target }) => choose(values[target.value]),
  });
  return h("span.slider.row", {}, input, h("span.size", {}, text(value)));
}

const strengthSlider = (label, value, choose) => slider(label, [0.25, 0.5, 1, 2, 4, 8], value, choose, (times) => `×${times}`);

function changes({ effect }) {
  if (!effect) return hint("Rate a paper or thumb a term, and you will see here which papers rose and which fell.");
  const moved = (title, moves) =>
    moves.length > 0 &&
    section(title, h("ul", {}, moves.map((move) => paperLine(move, h(`span.change.${tone(move.before - move.after)}`, {}, `${move.before} → ${move.after}`)))));
  return [
    h("p.action", {}, effect.action),
    !effect.rose.length && !effect.fell.length && hint(effect.isFirst ? "This gave the feed its first ranking." : "The page kept its order."),
    moved("Rose", effect.rose),
    moved("Fell", effect.fell),
    effect.sources.length > 0 &&
      section(
        "The pseudo-instance",
        hint(`Your advice became one made-up example: the mean of ${effect.holders} ${effect.holders === 1 ? "paper that holds" : "papers that hold"} the term. These weigh most:`),
        h("ul.sources", {}, effect.sources.map((source) => paperLine(source, h("span.size", {}, `${(100 * source.share).toFixed(1)}%`)))),
      ),
  ];
}

function profile(view, pending, send) {
  const labels = termLabels(view, pending);
  const largest = Math.max(1e-4, ...[...view.drawn, ...view.avoided].map(({ size }) => Math.abs(size)));
  const terms = (title, some) =>
    some.length > 0 && section(title, h("ul", {}, some.map((term) => termRow(term, largest, labels, (text, label) => send({ do: "advise", term: text, label })))));
  const piece = ({ term, label, strength, isHeld }) =>
    h(
      "li.piece.row",
      { key: term },
      h(`span.change.row.${tone(label)}`, { role: "img", "aria-label": label > 0 ? "More about" : "Less about" }, icon(tone(label))),
      h("span.clip.grow", { title: term }, term, !isHeld && h("span.muted", {}, " (in no paper)")),
      strengthSlider(`Strength of ${term}`, strength, (times) => send({ do: "advise", term, label, strength: times })),
      iconButton("close", `Withdraw ${term}`, () => send({ do: "advise", term, label: 0 })),
    );
  return [
    section("Your advice", view.advice.length ? h("ul", {}, view.advice.map(piece)) : hint("None yet.")),
    terms("Strongest terms", view.drawn),
    terms("Most avoided", view.avoided),
  ];
}

function settings(view, pending, send) {
  const now = Object.assign({}, view.settings, ...pending.map(({ setting, value }) => ({ [setting]: value })));
  const set = (setting) => (value) => send({ do: "configure", setting, value });
  const gamma = (value) => set("gamma")(value === Infinity ? "Infinity" : value);
  return [
    field("Policy", select(POLICIES, now.policy, set("policy")), "How each paper's four terms are chosen. It leaves the ranking alone."),
    field("Gamma", slider("Gamma", [0.5, 1, 2, 4, 8, 16, Infinity], Number(now.gamma), gamma, (value) => (value === Infinity ? "∞" : value)), "For the gamma policy: lower is more varied, higher more faithful."),
    field("Advice strength", strengthSlider("Advice strength", now.strength, set("strength")), "How many ratings one thumb is worth."),
    field("Ranker", select(RANKERS, now.ranker, set("ranker"))),
  ];
}

export default channel((root, send) => {
  let tab = "changes";
  return function draw(view, pending) {
    const choose = (chosen) => {
      tab = chosen;
      draw(view, pending);
    };
    const names = [["changes", "What changed"], ["profile", "Profile"], ["settings", "Settings"]];
    patch(root, tabs("About this feed", names, tab, choose), h("div.pane", { key: tab }, { changes, profile, settings }[tab](view, pending, send)));
  };
});
