"""An agent's token names a world, a user and scopes. It is signed, not stored, so it costs no rows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache

from django.conf import settings
from django.core import signing

from worlds.errors import BadToken, Refusal
from worlds.models import World
from worlds.seeding.fields import suggestion

PREFIX = "wwt_"
MAX_REVOKED = 1000  # They are in the world's row, which every call reads.

SCOPE_NAMES: list[Callable[[], Iterable[str]]] = []  # Each API adds a function that lists its scopes.


@dataclass(frozen=True)
class TokenClaims:
    world_id: str
    generation: int
    user: str
    scopes: list[str] | None = None  # None stands for all of them.
    any_user: bool = False  # The world's own token, with which a tool may name any mailbox.
    grant: str = ""  # Tells the sign-ins of one user apart, so that each is revoked by itself.

    @property
    def grant_name(self) -> str:
        return f"grant {self.user} {self.grant}"


def claims_for(
    world: World, user: str, scopes: list[str] | None = None, *, any_user: bool = False
) -> TokenClaims:
    return TokenClaims(world.id, world.token_generation, user, scopes, any_user)


def sign(claims: TokenClaims) -> str:
    return sign_for("", claims)


def sign_for(purpose: str, claims: TokenClaims) -> str:
    """With a purpose, the result is no token: only `verify_for` takes it, and for that same purpose."""
    fields = (claims.world_id, claims.generation, claims.user, claims.scopes, claims.any_user, claims.grant)
    return PREFIX + _signer(purpose).sign_object(fields if claims.grant else fields[:-1])


def verify_for(purpose: str, signed: str) -> TokenClaims:
    return _verify(signed, settings.SECRET_KEY, purpose)


def verify(token: str) -> TokenClaims:
    """Whether its world still takes the token is for `require_current` to say."""
    return _verify(token, settings.SECRET_KEY, "")


def sign_upload_id(key: str, claims: TokenClaims) -> str:
    return f"{key}~{sign_for(f' upload {key}', claims)}"


def verify_upload_id(upload_id: str) -> TokenClaims:
    """An upload's id is its key and a token that is good for that upload alone."""
    key, _, token = upload_id.partition("~")
    try:
        return _verify(token, settings.SECRET_KEY, f" upload {key}")
    except BadToken:
        return verify(token)  # An address from release 1 holds the caller's own token.


def require_current(claims: TokenClaims, world: World) -> None:
    if claims.generation != world.token_generation:
        raise BadToken("This token was replaced when its world was reset.")
    if is_revoked(world, claims.grant_name):
        raise BadToken("This token was revoked.")


def is_current(claims: TokenClaims, world: World) -> bool:
    return claims.generation == world.token_generation and not is_revoked(world, claims.grant_name)


def is_revoked(world: World, name: str) -> bool:
    return f"{world.episode} {name}" in world.revoked


def revoke(world: World, name: str) -> None:
    """End a grant or an authorization code until the next reset. The caller holds the world's lock."""
    kept = [entry for entry in world.revoked if entry.startswith(f"{world.episode} ")]
    if len(kept) >= MAX_REVOKED:
        raise Refusal(f"A world takes {MAX_REVOKED:,} sign-ins and revocations between two resets.")
    world.revoked = [*kept, f"{world.episode} {name}"]
    World.objects.filter(pk=world.pk).update(revoked=world.revoked)


def require_known_scopes(scopes: list[str]) -> None:
    known = {name for names in SCOPE_NAMES for name in names()}
    for scope in scopes:
        if scope not in known:
            raise Refusal(f"{scope!r} is not one of Google's scopes.{suggestion(scope, known)}")


@lru_cache(maxsize=16_384)
def _verify(token: str, secret: str, purpose: str) -> TokenClaims:
    try:
        if token.startswith(PREFIX) and token.isascii():
            return TokenClaims(*_signer(purpose, secret).unsign_object(token.removeprefix(PREFIX)))
    except signing.BadSignature:
        pass
    raise BadToken("This is not the token of a world.")


def _signer(purpose: str = "", secret: str | None = None) -> signing.Signer:
    return signing.Signer(key=secret, salt=f"worlds.tokens{purpose}", sep=".")
