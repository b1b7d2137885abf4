from django.test import Client

PASSWORD = "correct horse battery"


def post(path, body, client=None, token=None, **extra):
    if token:
        extra["HTTP_AUTHORIZATION"] = f"Bearer {token}"
    return (client or Client()).post(f"/api/v1/{path}", body, content_type="application/json", **extra)


def new_guest(**extra):
    return post("guests", {"consent": True}, **extra)


def sign_up(username="Ada", password=PASSWORD, **extra):
    return post("accounts", {"username": username, "password": password, "consent": True}, **extra)


def sign_in(username="Ada", password=PASSWORD, **extra):
    return post("tokens", {"username": username, "password": password}, **extra)


def refusal(response, status, code):
    """Checks the one shape that every error has, and returns its message."""
    assert (response.status_code, response["Content-Type"]) == (status, "application/json"), response.content
    message = response.json()["error"]["message"]
    assert response.json() == {"error": {"code": code, "message": message}}
    assert message.strip()
    return message
