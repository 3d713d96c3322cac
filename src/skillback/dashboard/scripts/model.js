// The embedded data (see data.py), and the sums for one choice of host and project.

const DATA = JSON.parse(document.getElementById("data").textContent);
const ANY = -1;

DATA.skills.forEach((skill, index) => Object.assign(skill, { index, rows: [], findings: [] }));
for (const finding of DATA.findings) DATA.skills[finding.skill]?.findings.push(finding);
for (let i = 0, flat = DATA.activity.uses; i < flat.length; i += 8) {
  DATA.skills[flat[i]].rows.push({
    tick: flat[i + 1],
    host: flat[i + 2],
    project: flat[i + 3],
    version: flat[i + 4],
    uses: flat[i + 5],
    blamed: flat[i + 6],
    pushback: flat[i + 7],
  });
}

const isOpen = (finding) => finding.status === "open";
const needsFix = (finding) => isOpen(finding) && !finding.lead;

/** Equal runs of ticks that end with the window. Only the first may be shorter. */
function periods(most, sizes = []) {
  const ticks = DATA.activity.ticks;
  const size = sizes.find((n) => ticks <= n * most) ?? Math.ceil(ticks / most);
  const length = Math.ceil(ticks / size);
  const shift = length * size - ticks;
  const first = (i) => Math.max(0, i * size - shift);
  const last = (i) => (i + 1) * size - shift - 1;
  const unit = DATA.activity.hourly ? "hour" : "day";
  return {
    length,
    first,
    unit: size === 1 ? unit : size === 7 && unit === "day" ? "week" : `${size} ${unit}s`,
    of: (tick) => Math.floor((tick + shift) / size),
    label: (i) => tickLabel(first(i)) + (first(i) === last(i) ? "" : ` to ${tickLabel(last(i))}`),
  };
}

function series(rows, parts, field) {
  const values = new Array(parts.length).fill(0);
  for (const row of rows) values[parts.of(row.tick)] += row[field];
  return values;
}

function totals(rows) {
  const total = { uses: 0, blamed: 0, pushback: 0, last: -1, growth: 0 };
  const middle = (DATA.activity.ticks - 1) / 2;
  for (const row of rows) {
    total.uses += row.uses;
    total.blamed += row.blamed;
    total.pushback += row.pushback;
    total.growth += Math.sign(row.tick - middle) * row.uses;
    if (row.uses) total.last = Math.max(total.last, row.tick);
  }
  return total;
}

function view(host, project) {
  const holds = (place) =>
    (host === ANY || place.host === host) && (project === ANY || place.project === project);
  const isFiltered = host !== ANY || project !== ANY;
  const isHere = (finding) => !isFiltered || finding.places.some(holds);
  const isInstalledHere = (skill) =>
    (host === ANY || skill.hosts.includes(host)) &&
    (project === ANY || [ANY, project].includes(skill.project));
  const skills = DATA.skills
    .map((skill) => {
      const rows = isFiltered ? skill.rows.filter(holds) : skill.rows;
      const isConcerning = skill.findings.some((finding) => needsFix(finding) && isHere(finding));
      const state = skill.state === "concerning" && !isConcerning ? "healthy" : skill.state;
      return { skill, rows, state, ...totals(rows) };
    })
    .filter(
      ({ skill, uses, state }) =>
        uses || state === "concerning" || (state === "dormant" && isInstalledHere(skill)),
    );
  return {
    host,
    project,
    isFiltered,
    holds,
    skills,
    sessions: DATA.activity.sessions.filter(holds),
    findings: DATA.findings.filter(isHere),
    unused: skills.filter(({ state }) => state === "dormant").map(({ skill }) => skill),
  };
}

const STATES = {
  concerning: { text: "Needs a fix", tone: "bad", icon: "alert" },
  healthy: { text: "No open finding", tone: "", icon: "" },
  dormant: { text: "Unused", tone: "", icon: "pause" },
};

/** Says what was seen, as the report does. A filter may hide the finding that was seen. */
function statePill(state, skill) {
  const { text, tone, icon } = STATES[state];
  if (state !== "healthy" || skill.state !== state) return pill(text, tone, icon);
  const isClean = ["no errors seen", "fixed"].includes(skill.seen);
  const words = skill.seen[0].toUpperCase() + skill.seen.slice(1);
  return isClean ? pill(words, "good", "check") : pill(words, tone, icon);
}

// Two skills can share a label, so a later one's address also has its place in the list.
const SKILLS_BY_HASH = new Map();
for (const skill of DATA.skills) {
  const hash = `#skill/${encodeURIComponent(skill.label).replace(/[!'()*~]/g, (sign) => `%${sign.charCodeAt().toString(16)}`)}`;
  skill.hash = SKILLS_BY_HASH.has(hash) ? `${hash}/${skill.index}` : hash;
  SKILLS_BY_HASH.set(skill.hash, skill);
}

/** A long name wraps after its plugin's. */
function skillLink(skill, ...after) {
  const parts = skill.label.split(/(?<=:)/).map((part, i) => [i > 0 && el("wbr"), part]);
  return el("a.name", { href: skill.hash }, el("span", parts), after);
}

/** A name from a project's own files, as a link if just one skill has it. */
function nameLink(name) {
  const found = DATA.skills.filter((skill) => skill.name === name);
  return found.length === 1 ? el("a.name", { href: found[0].hash }, name) : el("span.name", name);
}
