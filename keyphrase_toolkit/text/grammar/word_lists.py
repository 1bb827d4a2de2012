"""The closed sets of English words that the grammar's rules name. All are in lower case."""

from keyphrase_toolkit.text.lexicon import FUNCTION_WORDS, word_set


def _with_plurals(nouns: str) -> frozenset[str]:
    def plural(noun: str) -> str:
        if noun.endswith("y") and noun[-2] not in "aeou":
            return f"{noun[:-1]}ies"
        return f"{noun}es" if noun.endswith(("s", "ch")) else f"{noun}s"

    return word_set(nouns) | frozenset(map(plural, nouns.split()))


def _also_without_apostrophes(words: str) -> frozenset[str]:
    return word_set(words) | word_set(words.replace("'", ""))


DETERMINERS = word_set("a an the its their your our my his her each every no")
COMMONEST_WORDS = word_set("the of and in for to with from by is are The")
FOREIGN_WORDS = word_set(
    """
    le la les de des du un une et en à au aux dans sur pour par chez avec entre
    der das den und für von zur zum im mit el los las del y para
    """
)

AUXILIARIES = word_set("is are was were has have had can could will would may must should does")
NEGATED_DO = _also_without_apostrophes(
    "can't cannot couldn't won't wouldn't don't doesn't didn't shouldn't"
)
NEGATED_BE = _also_without_apostrophes("isn't aren't wasn't weren't ain't hasn't haven't hadn't")
NEGATIONS = word_set("no not non without neither nor") | _also_without_apostrophes(
    "isn't aren't wasn't weren't"
)
INFORMAL_WORDS = word_set(
    """
    im ive youre youve youll theyre theyve weve hes shes thats theres whats heres whos itll
    gonna wanna gotta kinda sorta dunno lemme yeah yep yup nope nah okay ok alright oh wow oops hey
    yes bye goodbye pls plz thx ty asap lol omg btw fyi imo imho tbh idk anyway anyways
    gotcha gosh whoa ooh yay ugh meh
    """
)
NEVER_IN_A_PHRASE = (
    FUNCTION_WORDS
    | NEGATED_DO
    | NEGATED_BE
    | INFORMAL_WORDS
    | _with_plurals("thing stuff guy lot bunch")
    | word_set(
        """
        yesterday today tomorrow tonight ago a.m p.m mph kph km/h tsp tbsp oz lb lbs pp fig figs
        inaudible unintelligible crosstalk twice hereby herein hereof hereto hereunder hereinafter
        indoors outdoors upstairs downstairs overseas abroad afterwards nowadays sometimes perhaps
        instead together elsewhere everywhere anywhere somewhere meanwhile otherwise anymore
        thereof therein thereto whereof pursuant ibid hundreds thousands millions billions dozens
        """
    )
)

GENERIC_NOUNS = _with_plurals(
    """
    way kind sort type part piece bit couple number amount range variety series set rest total
    example instance case fact idea issue problem question answer reason point matter aspect
    detail need use term purpose goal aim objective basis order place end side front
    approach method technique tool solution scheme procedure result finding conclusion outcome
    paper article study work chapter section overview introduction contribution discussion
    effect impact role importance advantage benefit difference change increase decrease lack
    presence absence possibility ability opportunity challenge situation context level factor
    person one official spokesman spokeswoman time moment help advice suggestion doubt
    """
) | word_set("people top right thesis dissertation evidence percent addition")

AMOUNTS = _with_plurals(
    """
    kind sort type part piece bit couple number amount range variety series set rest total example
    case use effect impact role importance level presence absence lack percent one term
    """
)
"""Nouns that only count, sort or introduce what follows their "of"."""
LIGHT_ADJECTIVES = word_set(
    """
    simple easy hard difficult big large small little wide broad high higher low lower key major
    minor significant strong clear common general specific similar single only right wrong bad
    quick short long first second third last final next future current present preliminary initial
    experimental effective efficient successful potential serious essential basic limited relevant
    """
)
"""Those that are vague before a generic noun, though not before every noun."""
DEGREES = word_set(
    """
    substantially considerably remarkably sufficiently comparatively exceptionally moderately
    surprisingly inherently markedly drastically dramatically intrinsically purely vastly hugely
    """
)
LINKING_WORDS = word_set("of and for in on to with")

DAYS = _with_plurals("monday tuesday wednesday thursday friday saturday sunday")
MONTHS_AND_WORDS = word_set("march may april june august jan mar sept sep dec")
"""Those that are also verbs, names or acronyms."""
MONTHS = MONTHS_AND_WORDS | word_set(
    "january february july september october november december feb aug oct nov"
)
PERIODS = _with_plurals(
    """
    second minute min hour hr day week weekend fortnight month quarter year decade century time
    morning afternoon evening night season spring summer autumn fall winter
    """
)
BEFORE_A_PERIOD = word_set(
    """
    last next past this that every each early late earlier later previous recent coming few
    several many first second third
    """
)
BEFORE_A_HOLIDAY = word_set("black cyber good easter palm ash bloody super shrove")
UNITS = _with_plurals(
    """
    cup teaspoon tablespoon ounce pound gram kilogram ton tonne litre liter gallon pint barrel
    inch yard mile metre meter kilometre kilometer acre hectare degree dollar euro cent buck star
    """
) | word_set("feet percent g mg kg ml mm cm km kb mb gb tb ms tsp tbsp oz lb lbs")

LETTERED_NOUNS = word_set(
    """
    vitamin hepatitis influenza kinase haemophilia hemophilia immunoglobulin cyclosporin
    cyclosporine bisphenol coenzyme lipoprotein apolipoprotein concanavalin
    """
)
"""Those after which even a small "a" is a label."""
RANKS = word_set("type class phase stage grade group level tier category version model step")
LABELLED_NOUNS = (
    LETTERED_NOUNS
    | RANKS
    | word_set(
        "factor complex collagen photosystem polymerase troponin"
        " plan series title schedule war error code"
    )
)
PARTS_OF_A_TEXT = _with_plurals(
    "page figure table section clause chapter appendix paragraph equation volume vol line part item"
)

HEADINGS = _with_plurals(
    "background summary abstract subject description note edit pro con keyword ingredient step"
)

HONORIFICS = word_set(
    """
    mr mrs ms miss dr prof professor sir president minister chancellor secretary senator sen rep
    gov governor mayor judge justice gen capt lt sgt col rev chairman chairwoman
    """
)
BEFORE_AN_HONORIFIC = word_set("Prime Vice Chief Foreign Former former")
INSTITUTIONS = word_set(
    """
    academy act administration agency association authority bank battle bay bill board bureau
    center centre chamber church city college commission committee commonwealth conference
    congress corps council court declaration department federation foundation gulf house institute
    isle kingdom league library ministry museum office organisation organization republic school
    sea secretary service society state states statue strait treaty union university
    """
)

VERBS_AFTER_I = word_set(
    """
    am was have had do did can could will would should must may might just also never always still
    really already don't didn't can't won't haven't need want think know like use get see take
    """
)
INSTRUCTIONS = word_set(
    """
    bake beat blend boil brush chill chop coat cook cover crush cut dice drain drizzle fold fry
    garnish grate grease grill heat knead marinate mash melt microwave mince mix peel place pour
    preheat rinse roast roll sauté saute season serve shred sift simmer slice soak spoon spread
    sprinkle steam stir strain top toast toss trim whip whisk
    check click install open press restart see select tap update
    """
)
"""Verbs that open the steps of recipes and manuals, and that are nouns elsewhere."""
PLAIN_VERBS = word_set(
    """
    keeps seems says gets goes becomes begins appears continues comes gives tells knows wants
    brings sends loses grows
    """
)
"""Those that the tagger may take for plurals, and that hardly ever are."""
IRREGULAR_PASTS = word_set(
    """
    began became broke brought bought came chose drew drove fell fled flew forgot gave got grew
    kept knew made paid ran said sank sent sold spoke stood swept taught threw told took went
    withdrew wrote had did
    """
)
AFTER_A_MODIFYING_NOUN = word_set("based related oriented induced driven aided assisted mediated")
