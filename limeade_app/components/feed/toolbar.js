// What stands above the papers.

const KEYS = [
  ["J, K", "next and previous paper"],
  ["M, L", "more or less like this"],
  ["1 to 4", "thumb a term up; down with Shift"],
  ["O, S", "open the abstract; its key sentences"],
  ["U", "undo; redo with Shift"],
  ["/", "type a term or a search"],
];

function menu(summary, ...content) {
  const onkeydown = ({ key, currentTarget }) => key === "Escape" && (currentTarget.open = false);
  return h("details.menu", { name: "menu", onkeydown }, summary, h("div.sheet", {}, content));
}

function heading(view, send) {
  const rename = (event) => {
    event.preventDefault();
    send({ do: "rename", name: event.target.elements.name.value });
    event.target.closest("details").open = false;
  };
  const closing = (message) => (event) => {
    event.target.closest("details").open = false;
    send(message);
  };
  return h(
    "div.heading.row",
    {},
    iconButton("back", "All feeds", () => send({ do: "home", passing: true })),
    h("h2.clip", {}, view.name),
    view.archived && h("span.tag", {}, "Archived"),
    h("span.grow"),
    menu(
      h("summary.quiet.square", { "aria-label": "Manage this feed", title: "Manage this feed" }, icon("more")),
      h("form.row", { onsubmit: rename }, h("input.grow", { name: "name", value: view.name, required: true, maxlength: 200, "aria-label": "Name" }), h("button", {}, "Rename")),
      h(
        "div.row",
        {},
        h("button.grow", { onclick: closing({ do: "duplicate", passing: true }) }, "Duplicate"),
        h("button.grow", { onclick: closing({ do: "archive", archived: !view.archived }) }, view.archived ? "Restore" : "Archive"),
      ),
      h("dl.keys.muted", { "aria-label": "Keys" }, KEYS.map(([keys, what]) => [h("dt", {}, keys), h("dd", {}, what)])),
    ),
  );
}

function filters({ look, categories, facets }, change) {
  const choice = (name, label, options) =>
    options.length > 0 && field(label, select([["", "Any"], ...options], look[name] ?? "", (value) => change({ [name]: value })));
  const day = (name, label) =>
    field(label, h("input", { type: "date", value: look[name], max: "9999-12-31", onchange: ({ target }) => !target.value.startsWith("0") && change({ [name]: target.value }) }));
  const count = ["category", "facet", "since", "until"].filter((name) => look[name]).length;
  return menu(
    h("summary.quiet", { "data-active": count > 0 }, icon("filter"), count ? `Filter (${count})` : "Filter"),
    choice("category", "Category", categories),
    choice("facet", "Predicted facet", facets),
    h("div.row", {}, day("since", "From"), day("until", "To")),
    h("button", { disabled: !count, onclick: () => change({ category: "", facet: "", since: "", until: "" }) }, "Clear filters"),
  );
}

function adviceForm(send) {
  const onsubmit = (event) => {
    event.preventDefault();
    send({ do: "advise", term: event.target.elements.term.value, label: Number(event.submitter.value) });
    event.target.reset();
  };
  const thumb = (sign, words) => h(`button.${tone(sign)}`, { value: sign, "aria-label": `${words} about the typed term` }, icon(tone(sign)), words);
  return h(
    "form.advise.row",
    { onsubmit },
    h("input.grow", { name: "term", required: true, maxlength: 200, autocomplete: "off", placeholder: "Type any term to ask for more or less of it", "aria-label": "Term to give advice on" }),
    thumb(1, "More"),
    thumb(-1, "Less"),
  );
}

function searchForm({ look }, change) {
  const onsubmit = (event) => {
    event.preventDefault();
    change({ q: event.target.elements.q.value });
  };
  return h(
    "form.search.row",
    { onsubmit, role: "search" },
    h("input.grow", { name: "q", type: "search", value: look.q, maxlength: 200, placeholder: "Keywords", "aria-label": "Search the papers" }),
    h("button", {}, "Search"),
  );
}

function toolbar(view, send) {
  const change = (at) => send({ do: "look", at });
  const names = [["feed", "For you"], ["search", "Search"], ["rated", `Rated (${view.rated})`]];
  const { text, isError, leadsOn } = view.status;
  return h(
    "div.toolbar",
    {},
    h("div.row.wrap", {}, tabs("Lists", names, view.look.tab, (tab) => change({ tab })), h("span.grow"), view.managed && filters(view, change), undoButtons(view, send)),
    view.look.tab === "search" ? searchForm(view, change) : view.thumbs && adviceForm(send),
    h(
      "div.status.row",
      {},
      h("p.grow.muted", { role: "status", "data-error": isError, title: text }, text),
      leadsOn && h("button.primary", { onclick: () => change({ tab: "feed" }) }, "Show my feed"),
    ),
  );
}
