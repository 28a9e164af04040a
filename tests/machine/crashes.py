"""A process that dies just before one of its commits, or just after."""

from contextlib import contextmanager, suppress

from sqlalchemy import event


class _Death(BaseException):
    """No `except Exception` sees it, just as none sees a kill."""


class Crashes:
    """Points 0 and 1 are before and after the first commit that writes, 2 and 3 the second's."""

    def __init__(self, db):
        self._write, db.write = db.write, self._mortal_write
        self._points_left = None
        self.count = 0
        if not event.contains(db.engine, "before_cursor_execute", _notice_a_write):
            event.listen(db.engine, "before_cursor_execute", _notice_a_write)

    @contextmanager
    def at(self, point):
        """Nothing happens with `None`, or if the block ends first."""
        self._points_left = point
        with suppress(_Death):
            yield
        self.count += self._dead
        self._points_left = None

    @property
    def _dead(self):
        return self._points_left is not None and self._points_left < 0

    @contextmanager
    def _mortal_write(self):
        if self._dead:  # Its other threads and its `finally` blocks are dead too.
            raise _Death
        with self._write() as tx:
            tx.connection.info["wrote"] = False
            yield tx
            if wrote := tx.connection.info["wrote"]:
                self._pass_point()
        if wrote:
            self._pass_point()

    def _pass_point(self):
        if self._points_left is not None:
            self._points_left -= 1
            if self._dead:
                raise _Death


def _notice_a_write(connection, _cursor, statement, *_):
    if statement.lstrip().startswith(("INSERT", "UPDATE", "DELETE", "WITH")):
        connection.info["wrote"] = True
