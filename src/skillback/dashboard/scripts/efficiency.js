// The heat map of inefficient skills, and the unused ones.

const HEAT_PERIODS = periods(11);
const LEVELS = [1, 2, 3, 4, 5];

const shade = (reports, top) => Math.ceil((LEVELS.length * reports) / top);

function heatSection(seen) {
  const rows = DATA.heat
    .map((row) => {
      const reports = row.reports.filter(seen.holds);
      return { ...row, cells: series(reports, HEAT_PERIODS, "reports") };
    })
    .filter((row) => sum(row.cells));
  const title = "Inefficient skills";
  if (!rows.length) {
    const text =
      "When someone corrects the agent after a skill, it is counted here. You can also record it yourself.";
    return section(
      "heat",
      title,
      "",
      el(
        "div.card",
        empty(
          "check",
          "No pushback",
          text,
          'skillback feedback record SKILL --signal "what was wrong"',
        ),
      ),
    );
  }
  const top = Math.max(3, ...rows.flatMap((row) => row.cells));
  const dates = rows[0].cells.map((_, i) =>
    el("span", i % 3 === 0 && tickLabel(HEAT_PERIODS.first(i))),
  );
  const head = el(
    "div.heat-row.heat-head",
    { "aria-hidden": true },
    el("span", "Skill"),
    el("div.cells", dates),
    el("span", "Heat"),
    el("span", "Suggestion"),
  );
  const list = el("ul.heat");
  const more = firstOf(rows, 8, list, (row) => heatRow(row, top));
  const scale = el(
    "div.card-foot.scale",
    el(
      "span",
      `Heat compares a skill’s reports with those of the skill that has the most${seen.isFiltered ? ", over every host and project" : ""}.`,
    ),
    el(
      "div",
      el("span", `Reports per ${HEAT_PERIODS.unit}: 1`),
      (top < LEVELS.length ? LEVELS.slice(0, top).map((n) => shade(n, top)) : LEVELS).map((level) =>
        el(`i.level-${level}`),
      ),
      el("span", top),
    ),
  );
  return section(
    "heat",
    title,
    "Where people correct the agent",
    el("div.card", head, list, more, scale),
  );
}

function heatRow(row, top) {
  const skill = DATA.skills[row.skill];
  const hasLate = skill && row.direct < row.total;
  const cells = row.cells.map((n, i) => {
    const text = `${HEAT_PERIODS.label(i)}: ${count(n, "report")}`;
    const attributes = n
      ? { title: text, role: "img", "aria-label": text }
      : { title: text, "aria-hidden": true };
    return el(`span.cell.level-${shade(n, top)}`, attributes, n > 0 && roughly(n));
  });
  const pips = el(
    "span.pips",
    { "aria-hidden": true },
    LEVELS.map((level) => el(level <= row.level ? "i.on" : "i.off")),
  );
  return el(
    "li.heat-row",
    el(
      "div",
      skill ? skillLink(skill) : el("span.name", row.name),
      el(
        "p.small.faint",
        count(row.total, "report"),
        row.uses > 0 && `${hasLate ? "," : " in"} ${count(row.uses, "use")}`,
      ),
      hasLate && el("p.small.faint", `${number(row.direct)} during a use or recorded`),
    ),
    el("div.cells", cells),
    el(
      "div.row",
      { title: `Inefficiency ${row.percent} of 100` },
      pips,
      el("span.small.soft", `${row.level} of 5`),
    ),
    el(
      "div",
      el("p", row.suggestion),
      row.signals.length > 0 &&
        el("p.quotes", row.signals.map((signal) => `“${signal}”`).join(", ")),
    ),
  );
}

function unusedSection(seen) {
  const skills = seen.unused.toSorted((a, b) => b.tokens - a.tokens);
  const title = "Unused skills";
  if (!skills.length) {
    const text =
      "A skill’s description is sent in every session, used or not. Any that goes unused will be listed here with its cost.";
    return section(
      "unused",
      title,
      "",
      el("div.card", empty("check", "No installed skill went unused", text)),
    );
  }
  const { since, tokens, is_every_session } = DATA.unused;
  const cost = is_every_session
    ? `about ${count(tokens, "token")} to every session`
    : `up to ${count(tokens, "token")} to a session`;
  const note = [
    since && `No use since ${date(since)}`,
    tokens > 0 && !seen.isFiltered && `Their descriptions add ${cost}`,
  ];
  const body = el("tbody");
  const more = firstOf(skills, 8, body, (skill) =>
    el(
      "tr",
      el(
        "th.fills",
        { scope: "row" },
        skillLink(skill),
        skill.file && el("span.mono.faint.roomy-only", skill.file),
      ),
      el(
        "td",
        el(
          "div.with-meter",
          meter(skill.tokens / skills[0].tokens),
          el("span", count(skill.tokens, "token")),
        ),
      ),
      el("td.number.soft.wide-only", skill.last_used ? date(skill.last_used) : "Not seen"),
    ),
  );
  const columns = [
    ["Skill", ""],
    ["Context cost", "number"],
    ["Last used", "number.wide-only"],
  ];
  const head = el(
    "thead",
    el(
      "tr",
      columns.map(([text, classes]) => el(`th.${classes}`, { scope: "col" }, text)),
    ),
  );
  const advice = el(
    "p.card-foot",
    prose(
      "Remove what you do not need. To keep a skill for typing only, set `disable-model-invocation: true` in its front matter.",
    ),
  );
  const table = el("div.table", el("table", { "aria-labelledby": "unused-title" }, head, body));
  return section(
    "unused",
    title,
    note.filter(Boolean).join(". "),
    el("div.card", table, more, advice),
  );
}
