class Doubt(Exception):
    """Why a draft cannot be trusted, in words that both a model and a user can act on."""
