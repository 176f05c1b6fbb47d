from tests.online import sit

__all__ = ["sit"]
