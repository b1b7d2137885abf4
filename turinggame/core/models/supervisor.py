"""Keeps one model process running for a data folder."""


class ModelSupervisor:
    def start(self) -> None:
        pass

    def stop(self) -> None:
        pass
