"""The Python API: what `report`, `show`, `uses` and `scan` do, as functions."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import TypedDict, Unpack

from skillback.common.clock import parse_window
from skillback.common.errors import SkillbackError as SkillbackError
from skillback.common.home import Home
from skillback.diagnosis.diagnose import diagnose, update_index
from skillback.diagnosis.scope import Scope
from skillback.features.report import details, overview
from skillback.features.report.details import SkillDetails as SkillDetails
from skillback.features.report.overview import Report as Report
from skillback.hosts.registry import PACKAGES
from skillback.model.findings import Finding as Finding
from skillback.model.findings import Use as Use
from skillback.privacy.scrub import scrub_text as scrub_text


class SkillbackWarning(UserWarning):
    """Something was skipped, such as an unreadable transcript."""


class Options(TypedDict, total=False):
    """The keyword arguments of every function, named after the flags."""

    since: str
    now: datetime | None
    home: str | os.PathLike[str] | None
    hosts: Sequence[str]
    project: str | os.PathLike[str] | None
    demo: bool


def report(**options: Unpack[Options]) -> Report:
    """Which skills are used, and what needs fixing."""
    with _scope(options) as scope:
        return overview.report(diagnose(scope, _warn))


def show(skill: str, **options: Unpack[Options]) -> SkillDetails:
    """One skill's findings, leads, versions and uses."""
    with _scope(options) as scope:
        return details.details(diagnose(scope, _warn), skill, _warn)


def uses(**options: Unpack[Options]) -> list[Use]:
    """Every use, oldest first."""
    with _scope(options) as scope:
        return diagnose(scope, _warn).uses


def scan(**options: Unpack[Options]) -> int:
    """Update the index only, and return how many transcripts were new or changed."""
    with _scope(options) as scope:
        return update_index(scope, _warn).read


@contextmanager
def _scope(options: Options) -> Iterator[Scope]:
    for name in options.keys() - Options.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {name!r}")
    now, home, hosts = options.get("now"), options.get("home"), options.get("hosts", ())
    hosts = (hosts,) if isinstance(hosts, str) else tuple(hosts)
    for name in set(hosts) - set(PACKAGES):
        raise SkillbackError(f"{name!r} is not a host.", f"Use one of {', '.join(PACKAGES)}.")
    if home is not None and not os.path.isdir(Home(home).path):
        raise SkillbackError(f"{os.fspath(home)} is not a folder.", "Give the home to read.")
    try:
        window = parse_window(options.get("since", "30d"), now and now.astimezone(UTC))
    except ValueError as error:
        raise SkillbackError(str(error)) from error
    scope = Scope(Home(home), window, hosts, os.fspath(options.get("project") or ""))
    if not options.get("demo"):
        yield scope
        return
    from skillback.features.demo.team import demo_home

    with demo_home(window.now) as folder:
        yield scope._replace(home=Home(folder), is_demo=True)


def _warn(message: str) -> None:
    warnings.warn(message, SkillbackWarning, stacklevel=2)
