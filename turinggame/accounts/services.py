"""Everything that makes or changes an account."""

from django.contrib.auth import authenticate, password_validation
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from turinggame.accounts import consent
from turinggame.accounts.models import MAX_NAME_CHARS, OperatorLink, Purpose, Token, User, handle_of
from turinggame.accounts.names import guest_name
from turinggame.core import secrets
from turinggame.core.errors import Conflict, Invalid, NotFound
from turinggame.core.limits import Limit
from turinggame.core.screening import screen

MAX_PASSWORD_CHARS = 200

# Wide enough for a school or a conference behind one address.
NEW_PLAYERS = Limit("new players from this address", tries=300, seconds=600)
SIGN_INS_BY_ADDRESS = Limit("sign-ins from this address", tries=300, seconds=600)
SIGN_INS_BY_NAME = Limit("sign-ins to this account", tries=10, seconds=300)


def create_guest(address: str) -> User:
    """The caller has shown the wording for play, and had a yes."""
    NEW_PLAYERS.spend(address)
    user = User(name=guest_name())
    user.set_unusable_password()
    with transaction.atomic():
        user.save()
        consent.give(user, Purpose.PLAY)
    return user


def sign_up(username: str, password: str, address: str, guest: User | None = None) -> User:
    """Makes an account, out of the guest if there is one, so that their history stays theirs."""
    NEW_PLAYERS.spend(address)
    user = _with_credentials(_guest_or_new(guest), username, password)
    with transaction.atomic():
        _save_account(user)
        consent.give(user, Purpose.PLAY)
    return user


def create_account(username: str, password: str, *, operator: bool) -> User:
    """For the command line. Its holder gives their own consent, when they first play."""
    user = _with_credentials(User(is_operator=operator), username, password)
    _save_account(user)
    return user


def sign_in(username: str, password: str, address: str) -> User:
    SIGN_INS_BY_ADDRESS.spend(address)
    SIGN_INS_BY_NAME.spend(f"{handle_of(username)} {address}")
    user = authenticate(handle=handle_of(username), password=password)
    if not isinstance(user, User):
        raise Invalid("That username and password do not match.", "wrong_password")
    return user


def account_named(username: str) -> User:
    user = User.objects.filter(handle=handle_of(username)).first()
    if user is None:
        raise NotFound(f"There is no account named {username!r}.")
    return user


def check_username_is_free(username: str) -> None:
    """For a caller that would rather know before it asks for a password."""
    if User.objects.filter(handle=handle_of(username)).exists():
        raise _taken()


def promote(user: User) -> None:
    user.is_operator = True
    user.save(update_fields=["is_operator"])


def reset_password(user: User, password: str) -> None:
    """Also signs the account out everywhere: sessions are tied to the password, and tokens are removed."""
    _set_password(user, password)
    with transaction.atomic():
        user.save(update_fields=["password"])
        user.tokens.all().delete()


def issue_token(user: User) -> str:
    token = secrets.new_token()
    Token.objects.create(user=user, digest=secrets.digest(token))
    return token


def user_with_token(token: str) -> User | None:
    return User.objects.filter(tokens__digest=secrets.digest(token)).first()


def issue_operator_link() -> str | None:
    """A secret that makes the first operator, or None once there is one."""
    if User.objects.filter(is_operator=True).exists():
        return None
    secret = secrets.new_token()
    OperatorLink.objects.create(digest=secrets.digest(secret))
    return secret


def operator_link_works(secret: str) -> bool:
    return (
        OperatorLink.objects.filter(digest=secrets.digest(secret)).exists()
        and not User.objects.filter(is_operator=True).exists()
    )


def claim_operator(secret: str, username: str, password: str, guest: User | None = None) -> User:
    user = _with_credentials(_guest_or_new(guest), username, password)
    user.is_operator = True
    with transaction.atomic():
        # Of two claims at once, the second finds nothing left to delete.
        if not operator_link_works(secret) or not OperatorLink.objects.all().delete()[0]:
            raise NotFound("This link has been used, or the site already has an operator.")
        _save_account(user)
    return user


def _guest_or_new(guest: User | None) -> User:
    user = User.objects.get(pk=guest.pk) if guest else User()
    if not user.is_guest:
        raise Conflict(f"You have already signed up, as {user.name}.", "signed_up")
    return user


def _with_credentials(user: User, username: str, password: str) -> User:
    try:
        user.name = screen(username, MAX_NAME_CHARS)
    except Invalid as error:
        message = (
            "Choose a username." if error.code == "empty" else f"Choose another username. {error.message}"
        )
        raise Invalid(message, "bad_username") from error
    user.handle = handle_of(user.name)
    _set_password(user, password)
    return user


def _set_password(user: User, password: str) -> None:
    if len(password) > MAX_PASSWORD_CHARS:
        raise Invalid(f"A password may be {MAX_PASSWORD_CHARS} characters long at most.", "bad_password")
    if "\0" in password:
        # No sign-in form accepts one, so the account would be locked for good.
        raise Invalid("A password may not hold a null character.", "bad_password")
    try:
        password_validation.validate_password(password, user)
    except ValidationError as error:
        raise Invalid(" ".join(error.messages), "bad_password") from error
    user.set_password(password)


def _save_account(user: User) -> None:
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError as error:
        raise _taken() from error


def _taken() -> Conflict:
    return Conflict("That username is taken.", "username_taken")
