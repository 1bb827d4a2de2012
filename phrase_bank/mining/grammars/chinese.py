"""Chinese with no tagger: each word's usual class from the dictionary, and runs of them."""

import re
from collections.abc import Sequence
from functools import lru_cache

from keyphrase_toolkit.text.language import word_set
from keyphrase_toolkit.text.languages.chinese import CHINESE, HAN
from keyphrase_toolkit.text.languages.segmentation import entry_of, simplified
from phrase_bank.mining.grammars.base import Extents, Grammar
from phrase_bank.mining.grammars.shapes import OPEN, VAGUE, shape_of
from phrase_bank.mining.patterns import Extent

# "G" is a verb that may be a noun, as most of two characters may: 识别 is "recognise" and
# "recognition". "s" is one character that the dictionary does not know as a word of its own.
_BY_TAG = {
    **dict.fromkeys(["n", "ng", "vn", "an", "j", "l", "k", "nz", "s"], "N"),
    **dict.fromkeys(["nr", "nrt", "nrfg", "ns", "nt"], "P"),
    **dict.fromkeys(["a", "ad", "ag", "b", "h"], "A"),
    **dict.fromkeys(["v", "vd", "vi"], "G"),
    **dict.fromkeys(["g", "vg", "zg", "x"], "s"),
}
_PLAIN_VERBS = word_set(
    """
    提出 进行 采用 利用 使用 运用 实现 具有 得到 获得 取得 表明 显示 说明 证明 发现 认为 表示
    成为 包括 提供 提高 提升 降低 减少 增加 达到 导致 造成 引起 需要 存在 出现 用于 结合 介绍
    探讨 讨论 给出 解决 建立 构建 开展 加强 推动 促进 帮助 属于 位于 面临 开始 继续 发生
    产生 形成 受到 带来 优于 高于 低于 超过 宣布 希望 知道 觉得 看到 遇到 收到 尝试 依赖 考虑
    结果表明 研究表明
    """
)
_BEFORE_A_VERB = word_set(
    "不 未 没有 已 已经 正在 将 会 能 能够 可 可以 要 应 应该 必须 无法 被 来 并 也 都"
)
# The dictionary has them as measure words or verbs, but they end many terms: 数据集, 神经元.
_SUFFIXES = word_set("集 元 层 包 类 点 量 度 化 学 组 块 端 流 链 栈 表 式 型")
_AFTER_A_VERB = word_set("了 着 过")
_RUN = re.compile("[AGNPs]+")
_RUN_WITHOUT_VERBS = re.compile("[ANPs]*[NP]s?")
_PLAIN_RUN = re.compile("[AvNP]*[NP]")
_MOST_WORDS = 4


class ChineseGrammar(Grammar):
    language = CHINESE
    longest = _MOST_WORDS

    def classes(self, forms: Sequence[str], tagged: str) -> str:
        classes = list(map(_by_form, forms))
        words = ["", *map(simplified, forms), ""]
        for row, own in enumerate(classes):
            if tagged and own in "AGNPVs":
                classes[row] = "G" if own == "G" and tagged[row] == "V" else tagged[row]
            is_inflected = words[row] in _BEFORE_A_VERB or words[row + 2] in _AFTER_A_VERB
            if classes[row] in "AG" and is_inflected:
                classes[row] = "V"
        return "".join(classes)

    def extents(self, classes: str) -> Extents:
        parts = {
            (start, end)
            for run in _RUN.finditer(classes)
            for start in range(*run.span())
            for end in range(start + 1, min(start + _MOST_WORDS, run.end()) + 1)
            if classes[end - 1] != "A" and classes[start:end] != "G"
        }
        # Where a run has a verb, any stretch may be the term, and use must show which.
        with_verbs = {(start, end) for start, end in parts if "G" in classes[start:end]}
        return Extents(
            with_verbs | _spans(_RUN_WITHOUT_VERBS, classes), parts, _spans(_PLAIN_RUN, classes)
        )

    def firmness(self, classes: str) -> float:
        """图像识别 is likelier a term than 识别图像, and either than a verb between two nouns."""
        if "G" not in classes:
            return 0.5 if "s" in classes else 1.0
        return 0.5 if classes.index("G") == len(classes) - 1 else 0.1


def _spans(pattern: re.Pattern[str], classes: str) -> set[Extent]:
    """Matched inside short runs only, so that a long one takes no more than linear time."""
    return {
        match.span()
        for run in re.finditer("[AvNPs]+", classes)
        if run.end() - run.start() <= 3 * _MOST_WORDS
        for match in pattern.finditer(classes, *run.span())
        if len(match[0]) <= _MOST_WORDS
    }


@lru_cache(maxsize=1 << 17)
def _by_form(form: str) -> str:
    word = simplified(form).lower()
    if not CHINESE.word_key(form):
        return "x"
    if word in CHINESE.function_words and not (len(form) > 1 and form.isupper()):
        return "x"
    if not HAN.match(form):
        is_a_word = shape_of(form, CHINESE) in (OPEN, "P") or (form.isupper() and form.isalpha())
        return ("N" if form.islower() else "P") if is_a_word else "x"
    if word in CHINESE.vague_modifiers:
        return VAGUE
    entry = None if word in _SUFFIXES else entry_of(word)
    own = _BY_TAG.get(entry.tag, "x") if entry else "s"
    return "V" if word in _PLAIN_VERBS or (own == "G" and len(word) == 1) else own
