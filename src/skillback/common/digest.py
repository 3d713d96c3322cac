"""Short, stable names for things that should not be stored themselves."""

from hashlib import sha256


def digest(*parts: str, length: int = 12) -> str:
    return sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:length]


def words_digest(text: str) -> str:
    """Recognises one prompt in a transcript and in recorded feedback, without keeping it."""
    return digest(" ".join(text.lower().split())[:120], length=8)
