"""SQL that is compiled once for all tests. Compiling it for each takes a third of their time."""


class _ByDialectName(dict):
    """SQLAlchemy's keys begin with the dialect, of which each engine has an instance of its own."""

    def get(self, key):
        return super().get((key[0].name, *key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)


_statements = _ByDialectName()


def share_statements(db):
    db.engine.update_execution_options(compiled_cache=_statements)
