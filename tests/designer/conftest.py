from tests.consensus.conftest import toy

__all__ = ["toy"]
