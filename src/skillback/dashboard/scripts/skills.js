// The skills table. Its search and order outlive a change of host or project.

const ROWS_AT_FIRST = 15;
const STATE_ORDER = ["dormant", "healthy", "concerning"];
const NAME_ORDER = new Intl.Collator("en", { numeric: true });

const tally = (n, tone = "") => el(`td.number.${n ? tone : "faint"}`, number(n));
const lastUsed = ({ skill, last }) => (last >= 0 ? tickTime(last).slice(0, 10) : skill.last_used);

const SKILL_COLUMNS = [
  { title: "Skill", key: (item) => item.skill.label, cell: nameCell, ascends: true },
  {
    title: "State",
    key: (item) => STATE_ORDER.indexOf(item.state),
    cell: (item) => el("td", statePill(item.state, item.skill)),
    only: "roomy-only",
  },
  { title: "Uses", key: (item) => item.uses, cell: (item) => tally(item.uses), isNumber: true },
  {
    title: "Trend",
    key: (item) => item.growth,
    cell: (item) => el("td", sparkline(item.rows)),
    hint: "Sorts by the uses in the second half, less those in the first",
  },
  {
    title: "Blamed",
    key: (item) => item.blamed,
    cell: (item) => tally(item.blamed, "bad"),
    isNumber: true,
    hint: "Uses that are evidence for a finding",
  },
  {
    title: "Pushback",
    key: (item) => item.pushback,
    cell: (item) => tally(item.pushback),
    isNumber: true,
    only: "wide-only",
    hint: "Times that someone corrected the agent after the skill loaded",
  },
  {
    title: "Last used",
    key: lastUsed,
    cell: (item) => el("td.number.soft", lastUsed(item) ? date(lastUsed(item)) : "–"),
    isNumber: true,
    only: "wide-only",
  },
];

const tableChoice = {
  query: "",
  state: "",
  column: SKILL_COLUMNS[2],
  ascends: false,
  showsAll: false,
};

function nameCell({ skill, state }) {
  return el(
    "th.fills",
    { scope: "row" },
    skillLink(skill),
    skill.description && el("span.small.faint.roomy-only", skill.description),
    el("span.narrow-only", statePill(state, skill)),
  );
}

function skillRow(item) {
  const cells = SKILL_COLUMNS.map((column) => {
    const cell = column.cell(item);
    if (column.only) cell.classList.add(column.only);
    return cell;
  });
  const onclick = (event) => {
    if (!event.target.closest("a") && getSelection().isCollapsed) cells[0].firstChild.click();
  };
  return el("tr.opens", { onclick }, cells);
}

function chosenSkills(items) {
  const { query, state, column, ascends } = tableChoice;
  const words = query.toLowerCase().split(/\s+/);
  const matches = ({ skill }) =>
    words.every((word) => `${skill.label} ${skill.description}`.toLowerCase().includes(word));
  const compare = (a, b) => (typeof a === "string" ? NAME_ORDER.compare(a, b) : a - b);
  return items
    .filter((item) => (!state || item.state === state) && matches(item))
    .sort((a, b) => compare(column.key(a), column.key(b)) * (ascends ? 1 : -1));
}

function skillsSection(seen) {
  if (!seen.skills.length) {
    const text = seen.isFiltered
      ? "Choose another host or project."
      : "A skill is a folder with a `SKILL.md`, in your agent’s skills folder. It appears here once it is installed or used.";
    return section("skills", "Skills", "", el("div.card", empty("info", "No skills", text)));
  }
  const [body, after, status] = [el("tbody"), el("div"), el("span", { role: "status" })];
  const choose = (change) => {
    Object.assign(tableChoice, change);
    draw();
  };
  const headers = SKILL_COLUMNS.map((column) => {
    const onclick = () =>
      choose({
        column,
        ascends: tableChoice.column === column ? !tableChoice.ascends : Boolean(column.ascends),
      });
    const button = el("button", { onclick, title: column.hint }, column.title, icon("sort"));
    return el(
      `th.${column.isNumber ? "number" : ""}.${column.only ?? ""}`,
      { scope: "col" },
      button,
    );
  });
  const states = ["", ...Object.keys(STATES)];
  const segments = states.map((state) =>
    el("button", { onclick: () => choose({ state }) }, STATES[state]?.text ?? "All"),
  );
  const search = el("input", {
    id: "search",
    type: "search",
    placeholder: "Search skills",
    "aria-label": "Search skills",
    "aria-keyshortcuts": "/",
    autocomplete: "off",
    value: tableChoice.query,
    oninput: () => choose({ query: search.value }),
  });

  function draw() {
    const items = chosenSkills(seen.skills);
    const clear = () => {
      search.value = "";
      search.focus();
      choose({ query: "", state: "" });
    };
    const none = () =>
      empty(
        "search",
        "No skill matches",
        "The search reads names and descriptions.",
        el("button.button", { onclick: clear }, "Show every skill"),
      );
    tableChoice.showsAll ||= body.rows.length > ROWS_AT_FIRST;
    const most = tableChoice.showsAll ? Infinity : ROWS_AT_FIRST;
    fill(after, firstOf(items, most, fill(body), skillRow), !items.length && none());
    fill(
      status,
      (items.length < seen.skills.length ? `${number(items.length)} of ` : "") +
        count(seen.skills.length, "skill"),
    );
    headers.forEach(
      (header, i) =>
        (header.ariaSort =
          SKILL_COLUMNS[i] !== tableChoice.column
            ? null
            : tableChoice.ascends
              ? "ascending"
              : "descending"),
    );
    segments.forEach((button, i) => (button.ariaPressed = states[i] === tableChoice.state));
  }

  draw();
  const table = el(
    "table",
    { "aria-labelledby": "skills-title" },
    el("thead", el("tr", headers)),
    body,
  );
  const controls = el(
    "div.filters",
    el("div.segments", { role: "group", "aria-label": "State" }, segments),
    el("label.field", icon("search"), search),
  );
  return section(
    "skills",
    "Skills",
    status,
    el("div.card.clips", el("div.table", table), after),
    controls,
  );
}
