"""How well each judge does on sources that it never saw."""
