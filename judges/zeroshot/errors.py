"""The ways in which a zero-shot judge fails. Those that time may mend are NotNow."""


class NoVerdict(Exception):
    """Asking again would be no use. The message is a plain sentence, with no key or address in it."""


class TooLong(NoVerdict):
    pass
