// What projects keep in their own files. A shared page has none of it.

function projectsSection(seen) {
  const records = (name) =>
    DATA.records[name].filter((record) => [ANY, record.project].includes(seen.project));
  const where = (record) =>
    seen.project === ANY && DATA.projects.length > 1 && DATA.projects[record.project];
  const panels = [
    proposalsPanel(records("proposals"), where),
    budgetPanel(records("budget"), where),
    transitionsPanel(records("transitions"), where),
    ledgerPanel(records("scores"), records("tensions"), where),
  ];
  const note =
    seen.host === ANY
      ? "From each project’s own files"
      : "From each project’s own files, for every host";
  return section("projects", "Projects", note, el("div.pair", panels));
}

const details = (...parts) => el("p.small.faint", parts.filter(Boolean).join(" · "));

function proposalsPanel([latest], where) {
  if (!latest) {
    return panel(
      "Proposals",
      "",
      empty(
        "info",
        "No proposals yet",
        "Ask which skills fit a task.",
        'skillback suggest "YOUR TASK"',
      ),
    );
  }
  const draw = (item) =>
    el(
      "li",
      el(
        "div.grow",
        el(
          "p.row",
          nameLink(item.name),
          item.used && pill("Used", "good", "check"),
          !item.installed && pill("Not installed", "warn"),
        ),
        details(capital(item.reason)),
      ),
      el("div.gauge.small.soft", `Confidence ${item.confidence}`, meter(item.confidence / 100)),
    );
  const note = [where(latest), date(latest.day), !latest.fresh && "over a day old"]
    .filter(Boolean)
    .join(" · ");
  return panel(
    "Proposals",
    note,
    latest.task && el("p.task.soft", el("span.faint", "For the task: "), latest.task),
    itemList(latest.items, 5, draw),
  );
}

function budgetPanel(budgets, where) {
  if (!budgets.length) {
    return panel(
      "Budget",
      "",
      empty(
        "info",
        "No spend this month",
        "Sessions in a project on this disk are priced from their tokens. Set the limit with `budget.monthly_usd` in your config.",
        "skillback feedback status",
      ),
    );
  }
  const drawSpend = (budget, spend) => {
    const isHigh = spend.percent >= budget.threshold;
    const tone = spend.percent >= 100 ? "bad" : isHigh ? "warn" : "";
    const title =
      spend.scope === "task"
        ? "The latest task"
        : spend.name
          ? `Branch ${spend.name}`
          : "This project";
    return el(
      "div.spend",
      el(
        "p.row",
        el("span.name", title),
        isHigh && pill(spend.percent >= 100 ? "Over budget" : "High usage", tone, "alert"),
      ),
      el(
        "p.figure",
        budget.unpriced.length > 0 && el("small", "at least "),
        dollars(spend.usd),
        el("small", ` of ${dollars(budget.usd)}, ${spend.percent}%`),
      ),
      meter(spend.usd / budget.usd, tone),
    );
  };
  const draw = (budget) =>
    el(
      "li",
      el(
        "div.grow.spends",
        where(budget) && el("p.mono.faint", where(budget)),
        budget.spends.map((spend) => drawSpend(budget, spend)),
        details(
          `High usage starts at ${budget.threshold}%`,
          budget.unpriced.length > 0 && `No price is known for ${listing(budget.unpriced)}`,
        ),
      ),
    );
  const [year, month] = budgets[0].month.split("-");
  return panel(
    "Budget",
    `${MONTHS[month - 1]} ${year}, at list prices of ${date(budgets[0].prices_as_of)}`,
    itemList(budgets, 2, draw),
  );
}

function transitionsPanel(changes, where) {
  if (!changes.length) {
    return panel(
      "Health transitions",
      "",
      empty(
        "info",
        "No transitions",
        "Run this in a project, now and then. It records each time that a skill gets worse or recovers.",
        "skillback observe --sessions",
      ),
    );
  }
  const draw = (change) => {
    const tone = !change.worse ? "good" : change.current === "concerning" ? "bad" : "warn";
    const move = el(
      "span.row.move",
      el("span.small.faint", change.previous),
      icon("arrow"),
      el("span.unseen", "to"),
      pill(change.current, tone, change.worse ? "alert" : "check"),
    );
    return el(
      "li",
      el(
        "div.grow",
        el("p.row", el("span.name", change.subject), move),
        details(capital(change.evidence), where(change)),
      ),
      el("span.when", date(change.day)),
    );
  };
  return panel("Health transitions", "The latest first", itemList(changes, 5, draw));
}

function ledgerPanel(scores, tensions, where) {
  if (!scores.length && !tensions.length) {
    return panel(
      "Ledger",
      "",
      empty(
        "info",
        "No ledger entries",
        "Record kudos and reprimands for a project’s agents and skills, and each gets a score.",
        "skillback ledger kudo --help",
      ),
    );
  }
  const signed = (n) => (n > 0 ? "+" : n < 0 ? "−" : "") + Math.abs(n).toFixed(1);
  const body = el("tbody");
  const more = firstOf(scores, 6, body, (score) =>
    el(
      "tr",
      el(
        "th.wraps",
        { scope: "row" },
        nameLink(score.subject),
        where(score) && details(where(score)),
      ),
      [score.kudos, score.reprimands].map((n) =>
        el(`td.number.${n ? "soft" : "faint"}`, n ? signed(n) : "–"),
      ),
      el(`td.number.name.${score.net < 0 ? "bad" : "good"}`, signed(score.net)),
    ),
  );
  const head = el(
    "thead",
    el(
      "tr",
      ["Subject", "Kudos", "Reprimands", "Score"].map((text, i) =>
        el(i ? "th.number" : "th", { scope: "col" }, text),
      ),
    ),
  );
  const drawTension = (tension) =>
    el(
      "li",
      el(
        "div.grow",
        el(
          "p.row",
          pill("Open tension", "warn", "alert"),
          nameLink(tension.subject),
          el(
            "span.small.faint",
            [tension.id, `item ${tension.item}`, where(tension)].filter(Boolean).join(" · "),
          ),
        ),
        tension.sides.map((side) =>
          el(
            "p.small.soft",
            el("span.faint", `${capital(side.type)} from ${side.issuer}: `),
            side.text,
          ),
        ),
      ),
      tension.day && el("span.when", date(tension.day)),
    );
  const table = el("div.table", el("table", { "aria-label": "Ledger scores" }, head, body));
  return panel(
    "Ledger",
    "The lowest score first",
    scores.length > 0 && table,
    more,
    tensions.length > 0 && el("div.tensions", itemList(tensions, 3, drawTension)),
  );
}
