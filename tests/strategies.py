from hypothesis import strategies as st

_PARTS = [
    *["Crisp", "screen", "flimsy", "stand", "zipper", "isn’t", "LOUD", "fan", "İ", "ß", "好"],
    *[" ", " ", " ", ".", ",", "…", "\r\n", "\t", "\u00a0", "\u200b", "\u00ad", "\ufe0f"],
    *["e\u0301", "👍🏽", "<br />", "<b>", "&amp;", "&hellip;", "&#39;", "[SEP]", "</s>", "\0"],
]

messy_text = st.lists(st.sampled_from(_PARTS) | st.text(max_size=3), max_size=25).map("".join)
