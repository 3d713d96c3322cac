// The first screen: the verdict, the figures, and what needs fixing.

function verdict(seen) {
  const failing = seen.skills.filter(({ state }) => state === "concerning").length;
  const sessions = sum(seen.sessions, (place) => place.sessions);
  const hosts = DATA.hosts.filter((_, host) => seen.sessions.some((place) => place.host === host));
  const from = hosts.length ? ` from ${listing(hosts)}` : "";
  let title = `${count(failing, "skill needs", "skills need")} a fix`;
  if (!failing)
    title = seen.skills.some(({ uses }) => uses)
      ? "No skill needs a fix"
      : sessions
        ? "No skill was used"
        : "No sessions";
  return [
    el("h1", { tabindex: -1 }, title),
    el(
      "p.soft",
      sessions ? `${count(sessions, "session")}${from}, ${DATA.window}` : capital(DATA.window),
    ),
  ];
}

function stats(...figures) {
  const draw = ([label, figure, detail]) =>
    el("div", el("dt", label), el("dd.figure", figure), el("dd.small.faint", detail));
  return el("dl.stats", figures.map(draw));
}

function blamedStat({ uses, blamed }) {
  const share = rate(blamed, uses);
  return ["Blamed uses", number(blamed), share ? `${share} of uses` : `of ${count(uses, "use")}`];
}

function lostStat(findings) {
  const lost = (field) => sum(findings.filter(needsFix), (finding) => finding.cost[field]);
  return ["Tokens lost", roughly(lost("tokens")), "to open findings"];
}

function glance(seen) {
  const rows = seen.skills.flatMap((item) => item.rows);
  const total = totals(rows);
  if (!total.uses) return null;
  const used = seen.skills.filter(({ uses }) => uses).length;
  return el(
    "div.card.glance",
    stats(
      ["Uses", number(total.uses), `of ${count(used, "skill")}`],
      blamedStat(total),
      lostStat(seen.findings),
      [
        "Unused skills",
        number(seen.unused.length),
        seen.isFiltered || !DATA.unused.tokens
          ? "installed, not loaded"
          : `up to ${roughly(DATA.unused.tokens)} tokens`,
      ],
    ),
    usesChart(rows),
  );
}

function fixSection(seen) {
  const open = seen.findings.filter(needsFix);
  const cards = el("div.pair");
  const body = open.length
    ? el(
        "div",
        cards,
        firstOf(open, 6, cards, (finding) => findingCard(finding)),
      )
    : el("div.card", nothingToFix(seen));
  const edited = seen.findings.filter(
    (finding) => !finding.lead && ["edited", "fixed"].includes(finding.status),
  );
  const leads = seen.findings.filter((finding) => finding.lead && isOpen(finding));
  const rest = [
    edited.length > 0 && panel("After an edit", "Did it help?", itemList(edited, 4, findingItem)),
    leads.length > 0 &&
      panel("Leads", "Unproven, and not held against a skill", itemList(leads, 4, findingItem)),
  ];
  let costs = seen.isFiltered ? "Costs cover every host and project" : "The most harmful first";
  if (DATA.share) costs += ". A word in <angle brackets> stands for a local one";
  return section("fix", "What to fix", open.length > 0 && costs, el("div.stack", body, rest));
}

function nothingToFix(seen) {
  if (seen.skills.some(({ uses }) => uses)) {
    return empty(
      "check",
      "Nothing to fix",
      "No failure is proven to be a skill’s fault. Hosts delete old transcripts, so add the hooks to keep the record whole.",
      "skillback install",
    );
  }
  if (seen.isFiltered)
    return empty("search", "No skill was used here", "Choose another host or project.");
  if (DATA.has_older)
    return empty(
      "clock",
      "No skill was used in this time",
      "There are older sessions. Look further back.",
      DATA.wider_command,
    );
  if (seen.sessions.length)
    return empty(
      "info",
      "No skill was used",
      "Use a skill in your agent, then write this page again. The sample sessions show what you will get.",
      "skillback dashboard --demo",
    );
  return empty(
    "info",
    "No transcripts found",
    "`skillback report` lists where it looked, and `--home DIR` reads another home. The sample sessions show what you will get.",
    "skillback dashboard --demo",
  );
}
