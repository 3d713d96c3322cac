"""Values that their name gives away: `DB_PASSWORD=…`, `"apiKey": "…"`, `--token …`."""

import re

from skillback.privacy.rules.randomness import is_opaque
from skillback.privacy.rules.rule import Span, has_digit, words
from skillback.privacy.rules.values import (
    is_literal,
    is_location,
    is_unlike_a_word,
    names_a_secret,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# How much a name says. After PASSWORD any literal goes; after TOKEN one that is no plain word;
# after MAYBE only a long hex or random one.
PASSWORD, TOKEN, MAYBE = "password", "token", "maybe"

_PASSWORD_ENDS = (
    "password", "passwd", "passphrase", "passcode", "passwort", "kennwort", "contraseña", "senha",
    "storepass", "keypass", "sshpass", "dbpass", "requirepass", "пароль", "密码", "パスワード",
)  # fmt: skip
_SHORT_PASSWORDS = words("pass pw pwd psk")
_TOKEN_ENDS = ("secret", "token", "apikey", "authkey", "accesskey", "secretkey", "privatekey")
_MAYBE = words(
    "key keys auth authorization credential credentials creds salt sig signature session "
    "sessionid sid cookie pat bearer secrets tokens"
)
_SECRET_KEYS = words(
    "api secret private access account auth app client master encryption signing license admin "
    "service subscription shared"
)
_PUBLIC_KEYS = words(
    "cache public pub primary foreign sort partition idempotency object row host gpg recv "
    "publishable page next max num"
)
_ABOUT_A_SECRET = words(
    "file path dir url uri endpoint type name id ids length len count limit policy field label "
    "prompt env var ref arn stdin header prefix ttl expiry at sha sha256 fingerprint version"
)
_HINTS = (
    "pass", "pw", "psk", "secret", "token", "key", "auth", "cred", "salt", "sig", "session", "sid",
    "cookie", "_pat", "bearer", "kennwort", "contraseña", "senha", "пароль", "密码", "パスワード",
)  # fmt: skip

_QUOTE = r"""\\{0,3}["'`]"""
_JOIN = (
    rf"(?P<field>(?:{_QUOTE})?,?\s{{1,40}}+(?:{_QUOTE})?[Vv]alue(?:{_QUOTE})?[:=] ?"
    rf"|{_QUOTE},{_QUOTE}value{_QUOTE}:)"
    r"|(?P<default>:-(?=[^\s}]{1,200}+\}))"
    rf"|(?P<sign>(?:{_QUOTE})?\]?\*{{0,2}}[ \t]{{0,40}}+"
    r"(?:: ?&?[Ss]tr(?:ing)? ?=|:=|=>|\?=|[:=：](?![=:])|%3[Dd])(?:\*\*(?= ))?[ \t]{0,40}+)"
    r"|(?P<tag>>(?=[^<\n]{1,200}+</))"
    r"""|(?P<call>(?:\(|["'], ?)(?=["'][^"'\n]{1,200}+["']\)))"""
    r"|(?P<space>[ \t]{1,8}+(?=[^\s-]))"
)
_QUOTED = (
    r"""\\+"((?:[^"\\\n]|\\++[^"\n]){0,4000}+)\\+"|[bru]?"((?:[^"\\\n]|\\.){0,4000}+)\""""
    r"""|[bru]?'([^'\n]{0,4000}+)'|`([^`\n]{0,4000}+)`|[“‘]([^“‘”’\n]{0,4000}+)[”’]"""
)
_BARE = r"""(?:[^\s"'`\\;&,]|[;&,](?![\w -]{1,30}=)(?=[^\s;&"'])|\\(?![nrt"']))"""
_TAKES_A_VALUE = r"(?i)(?:\bENV|\bsetx?|\bsetenv|\bset -\w+|\bconfig|--global) +$"
_JUDGED = 200  # characters of a value; the rest is read only once the value is known to go


def find(text: str, lowered: str) -> "Iterator[Span]":
    hints = [hint for hint in _HINTS if hint in lowered]
    done = 0
    for start, end in _names(lowered, hints):
        if start >= done and (span := _value(text, start, end)):
            done = span[1]
            yield span


def _names(lowered: str, hints: list[str]) -> list[tuple[int, int]]:
    """Where each name that holds a hint starts and ends, in order."""
    names = set()
    for hint in hints:
        place = lowered.find(hint)
        while place >= 0:
            start = end = place
            while start and _in_name(lowered[start - 1]):
                start -= 1
            while end < len(lowered) and _in_name(lowered[end]):
                end += 1
            names.add((max(start, end - 100), end))
            place = lowered.find(hint, end)
    return sorted(names)


def _in_name(character: str) -> bool:
    return character.isalnum() or character in "_-"


def _value(text: str, name_start: int, name_end: int) -> Span | None:
    name, before = text[name_start:name_end], text[max(0, name_start - 16) : name_start]
    ahead = text[name_end : name_end + 60].split()
    if ahead and ahead[0].isalpha() and ahead[0].lower() != "value" and not _is_set(name, before):
        return None  # a word in a sentence: the common case, settled without a pattern
    join = re.compile(_JOIN).match(text, name_end)
    if not join or not (kind := _kind(name, before)):
        return None
    form = join.lastgroup
    if name == "PASS" and join[0].startswith(":"):
        return None  # a test runner's verdict
    if form == "space" and not _is_set(name, before):
        return None
    if form == "call" and not (before.endswith(("('", '("')) or name.startswith(("set", "with"))):
        return None
    category = "password" if kind == PASSWORD else "named-secret"
    if quoted := re.compile(_QUOTED).match(text, join.end()):
        group = quoted.lastindex or 0
        if text[quoted.end() : quoted.end() + 1].isalnum() and text[join.end() + 1] in " ,":
            return None  # that quote closed the string that holds the name
        found = _is_secret(kind, quoted[group][:_JUDGED], plain_counts=form != "call")
        return (*quoted.span(group), category) if found else None
    start = join.end() + (text[join.end() : join.end() + 1] in ("'", '"'))
    bare = re.compile({"tag": "[^<]+", "default": "[^}]+"}.get(form or "", _BARE + "+"))
    if not (match := bare.match(text, start, start + _JUDGED)):
        return None
    value = _trimmed(match[0])
    after = text[start + len(value) : start + len(value) + 40]
    in_shell = form in ("space", "tag", "default") or (join[0] == "=" and name.isupper())
    if not in_shell and _is_code(value, after):
        return None
    if not _is_secret(kind, value, plain_counts=_stands_alone(value, join[0], after, in_shell)):
        return None
    if len(match[0]) == _JUDGED and (whole := bare.match(text, start)):
        return start, whole.end(), category
    return start, start + len(value), category


def _is_set(name: str, before: str) -> bool:
    """Whether a space is enough to give this name a value."""
    if name.startswith("-"):
        return not name.startswith(("--no-", "--ask-", "--with-", "--show-"))
    is_variable = "_" in name or name.isupper() or before.endswith(".")
    return name == "requirepass" or (
        is_variable and re.search(_TAKES_A_VALUE, before.rstrip(".")) is not None
    )


def _kind(name: str, before: str) -> str | None:
    parts = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+", name)
    parts = [part.lower() for part in parts] or [""]
    last, previous = parts[-1], parts[-2] if len(parts) > 1 else ""
    is_public = previous in _PUBLIC_KEYS and last.startswith(("key", "token"))
    if last in _ABOUT_A_SECRET or is_public or before.endswith(("/etc/", "--")):
        return None
    if last.endswith(_PASSWORD_ENDS):
        return None if last == "nopasswd" else PASSWORD
    if last in _SHORT_PASSWORDS:
        return TOKEN if name in ("PASS", "PWD", "pass", "Pass", "pwd") else PASSWORD
    if last == "secret" and name.isupper():
        return PASSWORD
    if last.endswith(_TOKEN_ENDS) or (last == "key" and previous in _SECRET_KEYS):
        return TOKEN
    if any(part.endswith(_PASSWORD_ENDS) for part in parts):
        return TOKEN
    if last in _MAYBE or "key" in parts or any(part.endswith(_TOKEN_ENDS) for part in parts):
        return MAYBE
    return None


def _trimmed(value: str) -> str:
    """Without the punctuation of the sentence or the brackets around it."""
    if value.endswith("..."):
        return value
    unopened = "".join(close for opener, close in ("()", "[]", "{}", "<>") if opener not in value)
    return value.rstrip(".:" + unopened)


def _is_code(value: str, after: str) -> bool:
    """A call, a lookup or a variable."""
    if re.match(r"[&*!]*[A-Za-z_][\w.:?>-]*[(\[<]|[(\[{]", value):
        return (
            not has_digit(value) or value.endswith(tuple(")]>([")) or "." in value or "()" in value
        )
    if re.fullmatch(r"[&*:@]?[A-Za-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]+)+!?", value):
        return not is_opaque(value)
    name = value.lstrip("&*:@")
    is_name = name.isidentifier() and not has_digit(name)
    return is_name and (names_a_secret(name) or after.startswith((",", ")")))


def _stands_alone(value: str, join: str, after: str, in_shell: bool) -> bool:
    """Whether a bare word is the whole value, and not the start of a sentence."""
    rest = after.partition("\n")[0].strip()
    if join.isspace():
        return not value.isupper() and (not rest or not rest[0].isalpha()) and value not in _PROSE
    return in_shell or join == "=" or ((not rest or rest[0] in "#\\\"'") and value not in _PROSE)


_PROSE = words("flag option argument parameter is and or to instead missing invalid incorrect")


def _is_secret(kind: str, value: str, *, plain_counts: bool) -> bool:
    if not is_literal(value) or is_location(value):
        return False
    if kind == MAYBE:
        return len(value) >= 16 and not re.search(r" |^[A-Za-z]+:", value) and is_opaque(value)
    if " " in value:
        is_sentence = names_a_secret(value) or value[0] == " " or value[-1] in " .:"
        return (
            kind == PASSWORD
            and not is_sentence
            and not (value[0].isupper() and value[1:].islower())
        )
    if kind == PASSWORD:
        return plain_counts or is_unlike_a_word(value)
    if value.replace(",", "").replace(".", "").replace("_", "").isdigit():
        return len(value) >= 12
    return len(value) >= 8 and (is_unlike_a_word(value) or is_opaque(value))
