class Doubt(Exception):
    """Why a draft cannot be trusted. A person may read the reason; the advice is for the model's second try."""

    def __init__(self, reason: str, advice: str = "") -> None:
        super().__init__(reason)
        self.advice = advice
