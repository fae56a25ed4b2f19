"""Runs the long work behind an edit in one go."""


def finished(steps):
    try:
        while True:
            if work := next(steps):
                work()
    except StopIteration as end:
        return end.value


def no_readers(path):
    yield
    return []
