"""A history with a marker in everything that is the user's own."""

MARKER = "zqplanted"
ODD_NAMES = ("=cmd|' /C calc'!A0", "</script><img onerror=alert(1)>", "@SUM(1)", '-2+3,"x"')


def stale_skill(home, name="export", sessions=1):
    """A skill whose line 6 has a flag that is gone."""
    file = home.skill(name, "Run `ordertool export --format csv`.", description="Exports orders.")
    for _ in range(sessions):
        session = home.claude().prompt("export them").load(file)
        session.shell("ordertool export --format csv", "error: unknown flag: --format", exit=2)
        session.shell("ordertool export --output csv").save()
    return file


def plant(home):
    """Returns the texts that must not get out. The skill `deploy` gets findings and a lead."""
    m = MARKER
    command = f"{m}ctl {m}push --region {m}-region /srv/{m}/app"
    body = f"Ask {m}-team first.\nRun `{command}`.\nRun `scripts/{m}.sh`."
    file = home.skill("deploy", body, description=f"Deploys {m}.", under=f"{m}-shop/.claude/skills")
    private = [m, str(home.path)]
    for start in (home.claude, home.codex, home.claude):
        session = start(cwd=home.path / f"{m}-shop")
        session.prompt(f"deploy {m} for {m}@corp.io").load(file)
        session.shell(command, f"{m}.internal: error: unknown flag: --region", exit=2)
        session.shell(command.replace("--region ", "--zone new-"), f"deployed {m}")
        session.shell(f"scripts/{m}.sh", f"bash: scripts/{m}.sh: No such file or directory", 127)
        session.say(f"Deployed {m}.").save()
        private.append(session.id)
    session = home.claude(cwd=home.path / f"{m}-shop").prompt(f"deploy {m}").load(file)
    session.say("Done.").prompt(f"No, that's wrong. You forgot to use {m}!").say("Sorry.").save()
    return [*private, session.id]


def use_odd_names(home):
    for number, name in enumerate(ODD_NAMES):
        text = f"---\nname: {name!r}\ndescription: Audits invoices.\n---\n\nStep {number}.\n"
        file = home.write(f".agents/skills/odd{number}/SKILL.md", text)
        home.codex().prompt("go").load(file).say("Done.").save()
