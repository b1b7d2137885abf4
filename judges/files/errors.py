from turinggame.core.errors import Invalid


class NothingToJudge(Invalid):
    """The file was read, and speaker B says nothing in it."""

    code = "nothing_to_judge"
