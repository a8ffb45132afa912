"""The letters of Chinese, Japanese and Korean, as ranges for a character class. No space marks where a word ends."""

CJK = r"\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003134f"
