"""What a host's adapter makes of a home, in a form that a test can compare."""

from pathlib import Path

from hypothesis import strategies

from skillback.common.home import Home
from skillback.hosts.protocol import ReadLog
from skillback.hosts.registry import host
from skillback.model.events import Call, Fork, Interrupt, Load, Prompt

json_values = strategies.recursive(
    strategies.none() | strategies.booleans() | strategies.integers() | strategies.text(max_size=8),
    lambda inner: (
        strategies.lists(inner, max_size=2)
        | strategies.dictionaries(strategies.text(max_size=4), inner, max_size=2)
    ),
    max_leaves=3,
)


def sources(name, folder=None):
    return list(host(name).sources(Home(folder)))


def events(name, folder=None, *, only="", log=None):
    """The events of each source whose key holds `only`."""
    chosen = [source for source in sources(name, folder) if only in source.key]
    return [event for source in chosen for event in host(name).read(source, log or ReadLog())]


def of_kind(kind, found):
    return [event for event in found if isinstance(event, kind)]


def story(found):
    """Prompts, loads, calls, interrupts and forks, one short line each."""
    lines = []
    for event in found:
        match event:
            case Prompt():
                lines.append(f"{event.voice}: {event.text}")
            case Load():
                lines.append(f"load {event.name} by {event.trigger}")
            case Call():
                lines.append(f"{event.outcome}: {event.target or event.name}")
            case Interrupt() | Fork():
                lines.append(type(event).__name__.lower())
    return lines


def skill_roots(name, folder):
    """The roots that exist, relative to the home."""
    found = [Path(root.path) for root in host(name).skill_roots(Home(folder))]
    return [path.relative_to(folder).as_posix() for path in found if path.is_dir()]


def damage(value, data):
    """Replace one value, at any depth, with any other JSON value."""
    while True:
        keys = list(value) if isinstance(value, dict) else range(len(value))
        key = data.draw(strategies.sampled_from(keys))
        if not (isinstance(value[key], dict | list) and value[key] and data.draw(_MOSTLY)):
            value[key] = data.draw(json_values)
            return
        value = value[key]


_MOSTLY = strategies.sampled_from([True, True, True, False])
