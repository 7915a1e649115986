"""What an index with no files does about upkeep and closing."""

from graphmem._index.follower import Work


class InMemoryOnly:
    answers_many = True

    def backlog(self) -> float:
        return 0

    def upkeep(self) -> Work:
        return lambda: lambda: None

    def close(self, *, keep: bool) -> bool:
        return False
