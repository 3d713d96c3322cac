// The frame: filters, navigation, the theme and the keys.

const [HOME, DETAIL, NAV] = ["home", "detail", "nav"].map((id) => document.getElementById(id));
const SECTIONS = [
  ["fix", "What to fix", fixSection],
  ["skills", "Skills", skillsSection],
  ["heat", "Heat map", heatSection],
  ["unused", "Unused", unusedSection],
  ["projects", "Projects", projectsSection],
].filter(([id]) => id !== "projects" || !DATA.share);

const choice = { host: ANY, project: ANY };
const [headline, sections] = [el("div", { "aria-live": "polite" }), el("div")];
let cameFrom = null; // where the reader was before opening a skill

function filter(label, field, names) {
  if (!names.length) return null;
  const onchange = (event) => {
    choice[field] = Number(event.target.value);
    drawHome();
  };
  const options = names.map((name, value) => el("option", { value }, name));
  const select = el(
    "select",
    { onchange, "aria-label": label },
    el("option", { value: ANY }, "All"),
    options,
  );
  return el("label.field", label, select, icon("down"));
}

function drawHome() {
  const seen = view(choice.host, choice.project);
  fill(headline, verdict(seen));
  fill(
    sections,
    glance(seen),
    SECTIONS.map(([, , draw]) => draw(seen)),
  );
}

function route() {
  const skill = SKILLS_BY_HASH.get(location.hash);
  const wasOnSkill = !DETAIL.hidden;
  HOME.hidden = Boolean(skill);
  DETAIL.hidden = !skill;
  fill(DETAIL, skill && detailPage(skill));
  document.title = skill ? `${skill.label} · skillback` : "skillback";
  if (skill) {
    scrollTo(0, 0);
    DETAIL.querySelector("h1").focus({ preventScroll: true });
  } else if (wasOnSkill && cameFrom?.hash === location.hash) {
    scrollTo(0, cameFrom.top);
    cameFrom.link.focus({ preventScroll: true });
  } else {
    const target = document.getElementById(location.hash.slice(1));
    if (target) target.scrollIntoView();
    else if (wasOnSkill) scrollTo(0, 0);
    target?.querySelector("h2")?.focus({ preventScroll: true });
  }
  if (!skill) cameFrom = null;
  markSection();
}

function leaveSkill(event) {
  event.preventDefault();
  if (cameFrom) history.back();
  else location.hash = "#skills";
}

function markSection() {
  const isAtEnd = scrollY > 0 && innerHeight + scrollY >= document.body.scrollHeight - 2;
  const isReached = ([id]) =>
    isAtEnd || document.getElementById(id).getBoundingClientRect().top < innerHeight / 3;
  const current = DETAIL.hidden ? (SECTIONS.findLast(isReached) ?? SECTIONS[0])[0] : "skills";
  for (const link of NAV.children) link.ariaCurrent = link.hash === `#${current}` ? "true" : null;
}

function themeButton() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const other = () =>
    (root.dataset.theme ?? (system.matches ? "dark" : "light")) === "dark" ? "light" : "dark";
  const button = el("button.button.square", { onclick: () => set(other()) });
  function set(theme) {
    try {
      if (theme) localStorage.setItem("skillback-theme", (root.dataset.theme = theme));
      else if ((theme = localStorage.getItem("skillback-theme"))) root.dataset.theme = theme;
    } catch {
      // Some browsers give a file no storage. The choice then lasts until the page is closed.
      if (theme) root.dataset.theme = theme;
    }
    button.title = button.ariaLabel = `Switch to the ${other()} theme`;
    fill(button, icon(other() === "dark" ? "moon" : "sun"));
  }
  system.addEventListener("change", () => set());
  set();
  return button;
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select"))
    return;
  if (event.key === "Escape" && !DETAIL.hidden) leaveSkill(event);
  if (event.key === "/" && DETAIL.hidden) {
    event.preventDefault();
    document.getElementById("search")?.focus();
  }
});
HOME.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link) cameFrom = { link, hash: location.hash, top: scrollY };
});
addEventListener("hashchange", route);
addEventListener("scroll", markSection, { passive: true });

history.scrollRestoration = "manual";
fill(
  NAV,
  SECTIONS.map(([id, title]) => el("a", { href: `#${id}` }, title)),
);
fill(
  document.getElementById("tools"),
  DATA.demo && pill("Sample data", "accent"),
  DATA.share && pill("No local detail", "", "lock"),
  themeButton(),
);
fill(
  HOME,
  el(
    "div.hero",
    headline,
    el(
      "div.filters",
      filter("Host", "host", DATA.hosts),
      filter("Project", "project", DATA.projects),
    ),
  ),
  sections,
);
drawHome();
route();
