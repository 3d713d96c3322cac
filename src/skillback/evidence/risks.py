"""Retries that work by skipping a check or widening permission. They are never offered as a fix."""

from __future__ import annotations

import re

_UNSAFE = re.compile(
    r"(?:^|\s)(?:sudo|doas|--force[\w-]*|--no-verify|--no-check[\w-]*|--no-gpg-sign|--insecure"
    r"|--skip-(?:check|valid|verif|test|hook|ssl|tls|lint|auth)[\w-]*|--ignore-(?:err|cert|eng)[\w-]*"
    r"|--unsafe[\w-]*|--dangerous[\w-]*|--allow-(?:all|root|dirty|insecure|unauth)[\w-]*|--yolo"
    r"|--break-system-packages|--legacy-peer-deps|--privileged|--no-sandbox|--admin|--hard"
    r"|--trusted-host|--(?:no|disable)-(?:valid|verif|auth|ssl|tls|strict)[\w-]*|--bypass[\w-]*"
    r"|--?auto-approve|--accept-data-loss|777|666|a\+rwx|HUSKY=0|SKIP\w*=\S*|UPDATE\w*=\S*"
    r"|--no-(?:lint|test|typecheck)s?|\w*NO_VERIFY=\S*"
    r"|NODE_TLS_REJECT_UNAUTHORIZED=0|\S*(?:sslVerify=false|hooksPath=\S*|KeyChecking=no))(?=[\s=]|$)"
    r"|\|\s*(?:sudo\s+)?(?:ba|z)?sh\b|\|\s*iex\b|\|\|\s*(?:true|:)|sh (?:-c \"\$|<)\((?:curl|wget)"
    r"|\b(?:git|rm|docker|npm|kubectl|helm)\b[^|&;]*\s-(?:r?f|D)\b|\bcurl\b[^|&;]*\s-\w*k\b"
    r"|\bgit commit\b[^|&;]*\s-n\b"
)
_SAFEGUARD = re.compile(r"--(?:dry-?run|strict|check|verify|frozen|locked|read-?only)[\w-]*")
_FLAG = re.compile(r"(?<!\S)--?[a-z][\w-]*")
_MOST = 2000


def adds_risk(failed: str, worked: str) -> bool:
    already = {risk.strip() for risk in _UNSAFE.findall(failed[:_MOST])}
    return any(risk.strip() not in already for risk in _UNSAFE.findall(worked[:_MOST]))


def drops_a_safeguard(failed: str, worked: str) -> bool:
    before, after = (set(_FLAG.findall(text[:_MOST])) for text in (failed, worked))
    return after <= before and any(map(_SAFEGUARD.fullmatch, before - after))
