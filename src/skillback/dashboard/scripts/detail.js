// One skill's page. It covers every host and project, and says how its uses split between them.

function detailPage(skill) {
  const total = totals(skill.rows);
  const findings = skill.findings.filter((finding) => !finding.lead);
  const leads = skill.findings.filter((finding) => finding.lead);
  const known = skill.versions.filter((version) => version.known);
  known.forEach((version, i) => (version.label = `v${i + 1}`));
  const marks = known
    .slice(1)
    .filter((version) => version.first !== null)
    .map(({ first, label }) => ({ tick: first, label }));
  const cards = (items) =>
    el(
      "div.stack",
      items.map((finding) => findingCard(finding, true)),
    );
  const figures = stats(
    ["Uses", number(total.uses), `in ${count(skill.sessions, "session")}`],
    blamedStat(total),
    ["Pushback", number(total.pushback), `${count(skill.interrupted, "use")} interrupted`],
    lostStat(findings),
  );
  return [
    el(
      "div.hero",
      el(
        "div.about",
        el("a.back", { href: "#skills", onclick: leaveSkill }, icon("back"), "All skills"),
        el("div.title", el("h1", { tabindex: -1 }, skill.label), statePill(skill.state, skill)),
        skill.description && el("p.soft", skill.description),
        skill.file && el("p.mono.faint", skill.file),
        skill.problem && note("alert", `${capital(skill.problem)}.`),
      ),
      el("p.faint.small", capital(DATA.window)),
    ),
    total.uses > 0
      ? el("div.card", figures, usesChart(skill.rows, { tall: true, marks }))
      : el("div.card", notUsed(skill)),
    (total.uses > 0 || findings.length > 0) &&
      section(
        "findings",
        "Findings",
        "",
        findings.length
          ? cards(findings)
          : el(
              "div.card",
              empty("check", "No findings", "No failure is proven to be this skill’s fault."),
            ),
      ),
    total.uses > 0 &&
      section(
        "versions",
        "Before and after",
        "Each version against the one before it",
        versionsPart(skill, known),
      ),
    leads.length > 0 &&
      section("leads", "Leads", "Unproven, and not held against the skill", cards(leads)),
    total.uses > 0 && section("where", "How it is used", "", splits(skill, total.uses)),
  ];
}

function notUsed(skill) {
  const before = skill.last_used ? `It was last used on ${date(skill.last_used)}. ` : "";
  const cost = skill.tokens
    ? `Its description adds about ${count(skill.tokens, "token")} to each session that lists it. `
    : "";
  const advice =
    skill.state === "dormant"
      ? "Remove it, or reword its description so that the agent picks it."
      : "";
  return empty("pause", `No use, ${DATA.window}`, before + cost + advice);
}

function versionsPart(skill, known) {
  if (known.length < 2) {
    const text = known.length
      ? "Edit the skill and keep using it. The uses before and after the edit will be compared here."
      : "The transcripts do not hold this skill’s text, so its versions cannot be told apart.";
    return el(
      "div.card",
      empty("clock", known.length ? "One version so far" : "No version is known", text),
    );
  }
  const changes = known
    .slice(1)
    .map((version, i) => [known[i], version])
    .reverse();
  const cards = el("div.stack");
  return [cards, firstOf(changes, 3, cards, ([before, after]) => changeCard(skill, before, after))];
}

function changeCard(skill, before, after) {
  const note =
    after.first === null ? "Not used since the edit" : `First used ${tickDay(after.first)}`;
  const sides = el(
    "div.sides",
    versionSide(skill, before, "Before"),
    icon("arrow"),
    versionSide(skill, after, "After"),
  );
  const caption = `What changed${after.more_lines ? `: the first ${after.diff.length} of ${number(after.diff.length + after.more_lines)} lines` : ""}`;
  return panel(
    `${before.label} to ${after.label}`,
    note,
    el("div.change", sides, after.diff.length > 0 && diffBlock(after.diff, caption)),
  );
}

function versionSide(skill, version, title) {
  const index = skill.versions.indexOf(version);
  const { uses, blamed, pushback, last } = totals(
    skill.rows.filter((row) => row.version === index),
  );
  const share = rate(blamed, uses);
  const days = uses ? [...new Set([version.first, last].map(tickDay))].join(" to ") : "";
  return el(
    "div",
    el(
      "p.small.soft",
      el("strong", title),
      ` · ${version.label}`,
      version.id && ` · ${version.id}`,
      version.current && " · on disk",
    ),
    el(
      "p.figure",
      uses
        ? [
            `${number(blamed)} of ${number(uses)} `,
            el("small", `${plural(uses, "use")} blamed${share && `, ${share}`}`),
          ]
        : "No use yet",
    ),
    meter(blamed / uses, "bad"),
    el(
      "p.small.faint",
      uses ? `${days} · ${number(pushback)} pushback` : "Use it, then write this page again.",
    ),
  );
}

function splits(skill, uses) {
  const by = (field, names) =>
    [...Map.groupBy(skill.rows, (row) => row[field])].map(([i, rows]) => [
      names[i],
      totals(rows).uses,
    ]);
  const card = (title, parts) => {
    const shown = parts.filter(([name, n]) => name && n).sort((a, b) => b[1] - a[1]);
    const rest = shown.splice(5);
    if (rest.length) shown.push([`${number(rest.length)} more`, sum(rest, ([, n]) => n)]);
    const draw = ([name, n]) =>
      el("li", el("span.soft", name), el("strong", number(n)), meter(n / uses));
    return (
      shown.length > 0 && el("div.card.padded", el("h3", title), el("ul.split", shown.map(draw)))
    );
  };
  return el(
    "div.trio",
    card("Loaded", Object.entries(skill.triggers)),
    card("Hosts", by("host", DATA.hosts)),
    card("Projects", by("project", DATA.projects)),
  );
}
