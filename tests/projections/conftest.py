from tests.domain.conftest import a, b, ogre, sheet, table

__all__ = ["a", "b", "ogre", "sheet", "table"]
