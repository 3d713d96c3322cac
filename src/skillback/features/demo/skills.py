"""The skills of the demo's invented team, which runs a web shop."""

# Folder under the home: description, then body.
USED = {
    ".claude/skills/db-migrate": (
        "Apply database migrations. Use when the schema has changed.",
        "# Migrate the database\nRun `./scripts/db.sh migrate --all`.\nReport what was applied.",
    ),
    "shop/.claude/skills/review-pr": (
        "Review a pull request. Use when asked to review or look over a PR.",
        "# Review a pull request\n\n1. Read the change with `gh pr diff <number>`.\n"
        "2. List the files that changed most.\n3. Check that each change has a test.",
    ),
    "shop/.claude/skills/export-orders": (
        "Export orders for the accountants. Use when asked for an order export.",
        "# Export orders\n\n```bash\n./scripts/export.sh --format csv --month <month>\n```\n\n"
        "Report the number of rows.",
    ),
    ".agents/skills/run-tests": (
        "Run the test suite and explain failures. Use when asked to test.",
        "# Run the tests\n\nRun `pytest -q`. For each failure, find the cause before you edit.",
    ),
    ".agents/skills/commit-style": (
        "Write a commit message in the team's style. Use before every commit.",
        "# Commit messages\n\nRun `git diff --staged`, then write `area: summary`.",
    ),
    ".claude/skills/release-notes": (
        "Draft release notes from the git log. Use when preparing a release.",
        "# Release notes\n\nRun `git log --oneline`, then write one paragraph.",
    ),
}

UNUSED = {
    "pdf-invoices": "Render invoices, credit notes and packing slips as PDF, with the shop's"
    " letterhead, tax lines and page numbers. Use when the user asks for an invoice, a receipt"
    " or any printable document about an order.",
    "translate-pages": "Translate product pages, emails and checkout texts into French, German"
    " or Spanish, keeping brand names, units and placeholders intact. Use when the user mentions"
    " translation, a locale or a new market.",
    "optimise-images": "Resize product photos, strip their metadata and convert them to WebP and"
    " AVIF at the sizes that the storefront serves. Use when images are added or a page is slow"
    " to load.",
    "k8s-debug": "Find out why a pod is pending, restarting or unreachable, from its events, logs"
    " and resource limits. Use when the user mentions Kubernetes, a crash loop or a failed"
    " rollout.",
    "seo-audit": "Check titles, descriptions, canonical links, structured data and the sitemap of"
    " the storefront, and list what costs it search traffic. Use when the user mentions SEO,"
    " rankings or indexing.",
}
