"""German: its closed classes of words."""

from typing import ClassVar

from keyphrase_toolkit.text.language import word_set
from keyphrase_toolkit.text.languages.european import European


def _declined(stems: str) -> frozenset[str]:
    endings = ("", "e", "em", "en", "er", "es")
    return frozenset(stem + ending for stem in stems.split() for ending in endings)


DETERMINERS = word_set("der die das den dem des im am ans ins vom zum zur beim") | _declined(
    """
    ein kein mein dein sein ihr unser euer eur dies jen jed jeglich all manch solch welch einig
    mehrer viel wenig beid ander sämtlich derselb dieselb
    """
)
_OTHERS = word_set(
    """
    ich du er sie es wir mich dich sich uns euch mir dir ihm ihn ihnen man wer wen wem wessen was
    dessen deren denen jemand niemand etwas nichts selbst einander
    ab an auf aus außer außerhalb bei bis durch entlang für gegen gegenüber gemäß hinter in infolge
    innerhalb mit mittels mithilfe anhand aufgrund nach neben ohne pro per seit statt anstatt trotz
    über um unter von vor während wegen zu zwischen bezüglich hinsichtlich via versus vs
    und oder aber sondern denn doch sowie sowohl weder noch entweder dass daß ob weil da wenn falls
    als wie obwohl indem nachdem bevor sodass damit sobald solange je desto bzw beziehungsweise
    bin bist ist sind seid war waren wäre wären sei seien gewesen habe hast hat haben habt hatte
    hatten hätte hätten gehabt werde wirst wird werden werdet wurde wurden würde würden worden
    geworden kann kannst können könnt konnte konnten könnte könnten muss muß müssen musste mussten
    müsste soll sollen sollte sollten will wollen wollte wollten darf dürfen durfte dürfte mag
    möchte möchten lässt lassen gibt
    nicht nur auch schon bereits sehr mehr meist meisten oft immer nie wieder hier dort dann nun
    jetzt heute gestern bisher bislang zuerst zunächst zuletzt danach anschließend schließlich
    außerdem zudem ferner jedoch allerdings dennoch trotzdem deshalb daher deswegen somit also so
    dabei dadurch dafür dagegen daran darauf daraus darin darüber darum davon dazu hierbei hierfür
    hierzu wobei wodurch womit wo wann warum wieso weshalb etwa fast kaum eher ganz gar sogar zwar
    ja nein leider vielleicht besonders insbesondere ebenfalls ebenso jeweils stets zusammen
    zwei drei vier fünf sechs sieben acht neun zehn elf zwölf zwanzig hundert tausend
    usw etc vgl ca z.b d.h u.a et al bitte danke hallo
    """
)
_VAGUE = _declined(
    """
    neu neuartig verschieden unterschiedlich bestimmt gewiss möglich bisherig vorherig bestehend
    vorgeschlagen vorgestellt vorliegend folgend genannt sogenannt entsprechend jeweilig zahlreich
    weiter zusätzlich letzt nächst erst zweit dritt wichtig wichtigst interessant vielversprechend
    besser üblich typisch geeignet gesamt ganz eigen aktuell verwendet untersucht geehrt
    """
) | word_set("gute gutem guten guter gutes beste bestem besten bester bestes")


class German(European):
    code = "de"
    function_words = DETERMINERS | _OTHERS
    vague_modifiers = _VAGUE
    asking_words = word_set("ich mich mir mein meine meinem meinen meiner ?")
    capitals_mark_names = False
    fixed_keys: ClassVar = {"der": "der", "des": "der", "von": "von"}


GERMAN = German()
