"""The scripts that are written without spaces, as ranges for a regular expression's class."""

HAN = r"\u3005\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
HIRAGANA = r"\u3041-\u3096"
KATAKANA = r"\u30a1-\u30fa\u30fc\uff66-\uff9f"
# Thai, Lao, Burmese and Khmer, without their digits and punctuation.
SOUTH_EAST_ASIAN = (
    r"\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ece\u0edc-\u0edf\u1000-\u103f\u1050-\u108f\u1780-\u17d3"
)
UNSPACED = HAN + HIRAGANA + KATAKANA + SOUTH_EAST_ASIAN
