// Confidence bars and highlighted sentences, for the Facets page and the facet study.

// Okabe and Ito's colours. A value is always named beside its colour, and a sentence's level is also its underline.
const HUES = ["#009e73", "#e69f00", "#3d9be0", "#cc79a7", "#d55e00", "#c9bd1a", "#8c8c8c"];
const LEVEL_NAMES = ["not influential", "less influential", "somewhat influential", "more influential", "most influential"];
const hue = (place) => `--hue: ${HUES[place % HUES.length]}`;
const percent = (fraction) => `${Math.round(100 * fraction)}%`;

/** A value's name, which `choose` makes a button, and its confidence if it has one. */
function valueBar(value, place, isChosen, choose, ...more) {
  const { name, confidence, threshold } = value;
  const label = [h("span.swatch"), h("span.clip", {}, name)];
  const title = threshold != null && `Predicted above ${percent(threshold)}`;
  return h(
    "li.value.row",
    { key: name, style: hue(place), "data-dropped": value.isPredicted === false },
    choose
      ? h("button.name", { "aria-pressed": isChosen, "aria-label": `Highlight ${name}`, title: name, onclick: choose }, label)
      : h("span.name", {}, label),
    confidence != null &&
      h(
        "span.bar.grow",
        { role: "meter", "aria-label": `Confidence in ${name}`, "aria-valuenow": Math.round(100 * confidence), title, style: `--share: ${confidence}` },
        title && h("span.tick", { style: `left: ${percent(threshold)}` }),
        h("span.figure", {}, percent(confidence)),
      ),
    more,
  );
}

/** `pick` makes a highlighted sentence a button. */
function sentence(text, level, pick, isPicked) {
  const onkeydown = (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), pick());
  const button = level && pick ? { role: "button", tabindex: 0, "aria-pressed": isPicked, onclick: pick, onkeydown } : {};
  return h("span.line", { "data-level": level || null, title: level ? LEVEL_NAMES[level] : null, ...button }, text);
}

function highlightKey(hide) {
  return h(
    "div.key.row.wrap.muted",
    { role: "group", "aria-label": "Key" },
    LEVEL_NAMES.map((name, level) => h("span.line", { "data-level": level }, level % 4 ? name.split(" ")[0] : name)),
    h("span.grow"),
    h("button", { onclick: hide }, "Hide"),
  );
}
