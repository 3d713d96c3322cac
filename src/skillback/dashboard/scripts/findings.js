// Findings and leads, as cards and as one-line items.

const SEVERITY_TONES = { High: "bad", Medium: "warn" };
const STATUS_PILLS = {
  fixed: ["Fixed", "good", "check"],
  edited: ["Edited", "accent", "clock"],
  dismissed: ["Dismissed", "", "pause"],
};

function ratingPills(finding) {
  if (!isOpen(finding)) return pill(...STATUS_PILLS[finding.status]);
  if (finding.lead) return pill("Unproven", "", "info");
  return [
    pill(`${finding.severity} severity`, SEVERITY_TONES[finding.severity], "alert"),
    pill(finding.confidence),
  ];
}

function owner(finding, ...after) {
  const skill = DATA.skills[finding.skill];
  return skill ? skillLink(skill, after) : el("span.name", finding.name || "A new skill");
}

/** `inFull` is for the skill's own page, which adds the eval and every command. */
function findingCard(finding, inFull = false) {
  const origin = inFull
    ? el("span.mono.faint", [finding.id, finding.pattern].filter(Boolean).join(" · "))
    : owner(finding, icon("right"));
  const steps = inFull
    ? finding.steps.length > 0 &&
      el(
        "dl.steps",
        finding.steps.map((step, i) => [
          el("dt", step.label),
          el("dd", commandLine(step.command, i === 0 && needsFix(finding))),
        ]),
      )
    : finding.steps.length > 0 && commandLine(finding.steps[0].command, true);
  return el(
    "article.card.finding",
    el(
      "div",
      el("div.finding-head", origin, el("div.row", ratingPills(finding))),
      el("h3", prose(capital(finding.summary))),
      el("p.soft", prose(finding.evidence)),
    ),
    finding.diff.length > 0 && diffBlock(finding.diff, finding.place),
    finding.fix && note("wrench", finding.fix),
    finding.progress &&
      note(
        finding.status === "fixed" ? "check" : "clock",
        finding.progress,
        finding.status === "fixed" ? "good" : "",
      ),
    el("div.finding-foot", costLine(finding), inFull && finding.eval && evalBlock(finding), steps),
  );
}

function note(iconName, text, tone = "") {
  return el(`div.note.${tone}`, icon(iconName), el("p", prose(text)));
}

function costLine({ cost, last_seen }) {
  const part = (n, one, many) =>
    n > 0 && el("span", el("strong", roughly(n)), ` ${plural(n, one, many)}`);
  return el(
    "p.cost",
    part(cost.sessions, "session"),
    part(cost.calls, "call lost", "calls lost"),
    part(cost.tokens, "token lost", "tokens lost"),
    el("span.seen", `Last seen ${date(last_seen)}`),
  );
}

function evalBlock(finding) {
  const test = finding.eval;
  const checks = (label, texts) =>
    texts.map((text) => el("li", el("span.faint", label), el("code", text)));
  return el(
    "details.eval",
    { open: needsFix(finding) && "" },
    el("summary", icon("right"), "Eval", el("span.faint", "to check the fix")),
    el(
      "div",
      el("p.soft", test.prompt),
      el(
        "ul",
        checks("Output has ", test.must_contain),
        checks("Output lacks ", test.must_not_contain),
      ),
      el(
        "button.button",
        { onclick: () => copy(JSON.stringify(test, null, 2)) },
        icon("copy"),
        "Copy as JSON",
      ),
    ),
  );
}

function findingItem(finding) {
  const label =
    finding.name || !isOpen(finding) ? ratingPills(finding) : pill("New skill?", "accent", "info");
  return el(
    "li",
    el("div.lead-in", label),
    el(
      "div.grow",
      el(
        "p",
        finding.name
          ? [owner(finding), ": ", prose(finding.summary)]
          : prose(capital(finding.summary)),
      ),
      el("p.small.faint", prose(isOpen(finding) ? finding.evidence : finding.progress)),
    ),
    el("span.when.roomy-only", `Last seen ${date(finding.last_seen)}`),
  );
}
