"""Chinese in either script: words cut by a dictionary, which also gives their usual classes."""

import re
import unicodedata
from array import array
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain

from keyphrase_toolkit.text.grammar.base import Extent, Extents, Grammar
from keyphrase_toolkit.text.grammar.shapes import OPEN, VAGUE, shape_of
from keyphrase_toolkit.text.languages.base import Language
from keyphrase_toolkit.text.languages.segmentation import entry_of, simplified, word_ends
from keyphrase_toolkit.text.lexicon import FUNCTION_WORDS, stem, word_frequency, word_set
from keyphrase_toolkit.text.words import BREAK, Word, split_unescaped, split_words

_HAN = "[〇\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af]"
HAN = re.compile(_HAN)
# A line of twenty characters may have been wrapped, even in the middle of a word.
_HAN_RUN = re.compile(rf"{_HAN}+(?:(?<=[^\n]{{20}})\r?\n{_HAN}+)*")
_SPACE_INSIDE = re.compile(rf"(?<={_HAN})\s+(?={_HAN})")
# Full-width Latin, and the radicals and duplicates that PDFs put in place of usual characters.
_LOOK_ALIKES = (0x2F00, 0x2FD6), (0xF900, 0xFADA), (0xFF01, 0xFF5F), (0x2F800, 0x2FA1E)
_PLAIN = {
    code: unicodedata.normalize("NFKC", chr(code))
    for code in chain.from_iterable(range(*bounds) for bounds in _LOOK_ALIKES)
}

_FUNCTION_WORDS = word_set(
    """
    的 地 得 了 着 著 过 過 之 所 等 等等 吗 嗎 呢 吧 啊 们 們
    我 你 您 他 她 它 我们 我們 你们 你們 他们 他們 她们 它们 它們 自己 大家 其 其中 其他 其它
    这 這 那 该 該 此 本 各 每 某 这个 這個 那个 那個 这些 這些 那些 这种 這種 这样 這樣 这里 這裡
    一 一个 一個 一种 一種 一些 个 個 种 種 些 所有 任何 许多 許多 各种 各種 本文 什么 什麼 怎么
    怎麼 如何 为什么 為什麼 哪 哪些 是否
    在 于 於 从 從 向 对 對 把 被 给 給 让 讓 由 以 为 為 与 與 和 及 或 跟 同 比 到 至 将 將
    对于 對於 关于 關於 由于 由於 基于 基於 通过 通過 根据 根據 按照 随着 隨著 针对 針對 为了 為了
    作为 作為 以及 或者 并 並 并且 並且 而 而且 但 但是 然而 因为 因為 所以 因此 如果 虽然 雖然 则
    則 即 从而 從而 此外 同时 同時 然后 然後 最后 最後 首先 其次
    是 有 没有 沒有 没 沒 不 未 也 都 就 还 還 又 再 才 只 很 更 最 较 較 非常 已 已经 已經 正在
    会 會 能 能够 能夠 可 可以 可能 要 应 應 应该 應該 必须 必須 无法 無法 不能
    上 下 中 里 裡 内 內 前 后 後 时 時 之间 之間 来 來 去 请 請 请问 請問 你好 您好 谢谢 謝謝
    """
)
_VAGUE = word_set(
    """
    新 新型 不同 一定 相关 相關 有关 有關 相应 相應 现有 現有 已有 上述 以上 以下 重要 主要 良好
    大量 有效 显著 顯著 明显 明顯 具体 具體 当前 當前 整个 整個 进一步 進一步
    """
)


class Chinese(Language):
    code, name, other_names = "zh", "Chinese", "zho chi 中文 mandarin"
    function_words = _FUNCTION_WORDS | FUNCTION_WORDS
    vague_modifiers = _VAGUE
    asking_words = word_set("我 请问 請問 ?")
    spaced = False
    capitals_mark_names = False

    @cached_property
    def grammar(self) -> "ChineseGrammar":
        return ChineseGrammar(self)

    def stem(self, word: str) -> str:
        return simplified(word) if HAN.match(word) else stem(word)

    def frequency(self, word: str) -> float:
        if not HAN.match(word):
            return word_frequency(word)
        entry = entry_of(word)
        return entry.frequency if entry else 0.0

    def split(self, text: str) -> list[Word]:
        return split_unescaped(text, self._split_with_spaces)

    def _split_with_spaces(self, text: str) -> list[Word]:
        """Writes in the spaces that Chinese leaves out, and then cuts as any language does."""
        spaced, offsets = _with_spaces(text.translate(_PLAIN))
        words: list[Word] = []
        for form, start, end in split_words(spaced):
            word = Word(form, offsets[start], offsets[end])
            if words and _stand_apart(words[-1], word, text):
                words.append(Word(BREAK, words[-1].end, word.start))
            words.append(word)
        return words

    def touches(self, before: str, form: str) -> bool:
        return bool(HAN.match(before[-1]) or HAN.match(form))

    def words_of(self, phrase: str) -> list[str]:
        return super().words_of(_closed_up(phrase))

    def phrase_key(self, text: str) -> str:
        return super().phrase_key(_closed_up(text))

    def for_scoring(self, text: str) -> str:
        """Annotators and tools cut words differently, so exact match goes by characters."""
        return HAN.sub(r" \g<0> ", text.translate(_PLAIN))

    def is_marked(self, word: str) -> bool:
        return word != word.lower() or any(map(str.isdigit, word))


def _closed_up(phrase: str) -> str:
    """Some tools write a phrase with spaces between its words."""
    return _SPACE_INSIDE.sub("", phrase.translate(_PLAIN))


def _with_spaces(text: str) -> tuple[str, "array[int]"]:
    """The text with spaces around its words, and for each place in that, the one in `text`."""
    pieces: list[str] = []
    offsets = array("l")
    done = 0

    def add_space(place: int) -> None:
        pieces.append(" ")
        offsets.append(place)

    for run in _HAN_RUN.finditer(text):
        pieces.append(text[done : run.start()])
        offsets.extend(range(done, run.start()))
        if text[run.start() - 1 : run.start()].strip():
            add_space(run.start())
        for places in _words_in(text, *run.span()):
            pieces.extend(text[place] for place in places)
            offsets.extend(places)
            add_space(places[-1] + 1)
        done = run.end()
    offsets.extend(range(done, len(text) + 1))
    return "".join(pieces) + text[done:], offsets


def _words_in(text: str, first: int, last: int) -> Iterator[list[int]]:
    """Yield each word as the places of its characters."""
    places = [place for place in range(first, last) if text[place] not in "\r\n"]
    start = 0
    for end in word_ends("".join(text[place] for place in places)):
        yield places[start:end]
        start = end


def _stand_apart(before: Word, word: Word, text: str) -> bool:
    """A space between characters sets off a heading or the items of a list."""
    if before.end == word.start or not (HAN.match(before.form) and HAN.match(word.form)):
        return False
    is_a_wrap = text[before.end : word.start] in ("\n", "\r\n")
    return not is_a_wrap or before.end < 20 or "\n" in text[before.end - 20 : before.end]


CHINESE = Chinese()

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
    longest = _MOST_WORDS

    def classes(self, forms: Sequence[str], tagged: str) -> str:
        classes = list(map(_by_form, forms))
        words = ["", *map(simplified, forms), ""]
        for row, kind in enumerate(classes):
            if tagged and kind in "AGNPVs":
                classes[row] = "G" if kind == "G" and tagged[row] == "V" else tagged[row]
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
    """Return the matches inside short runs only, so that a long run takes linear time."""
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
    kind = _BY_TAG.get(entry.tag, "x") if entry else "s"
    return "V" if word in _PLAIN_VERBS or (kind == "G" and len(word) == 1) else kind
